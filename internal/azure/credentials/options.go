package credentials

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/family"
)

// The flags that widen what a namespace may use.
const (
	FlagAllowTenantPodIdentity = "allow-tenant-pod-identity"
	FlagAllowTenantFiles       = configuration.FlagAllowTenantFiles
	FlagAllowTenantEndpoints   = "allow-tenant-endpoints"
)

var (
	// ErrNotAllowed marks a namespaced ProviderConfig that asks for something
	// that the operator has not allowed.
	ErrNotAllowed = errors.New("not allowed in a namespaced ProviderConfig")
	// ErrPodIdentity marks a configuration that works only in the provider's
	// pod, met with Options.OutsidePod.
	ErrPodIdentity = errors.New("relies on the identity or files of the provider's pod")
)

// An Audience is the API that a process signs in to.
type Audience int

// The audiences.
const (
	// ResourceManager takes a subscription, and each of a list of credentials in turn.
	ResourceManager Audience = iota
	// Graph takes no subscription, and the first of a list that signs in: who has made an object there owns it.
	Graph
	// Elsewhere is for the provider of another cloud. Nothing signs in, and an identity has only its Document.
	Elsewhere
)

// AudienceOf returns that of the kinds under a domain of API groups.
func AudienceOf(domain string) Audience {
	switch domain {
	case family.Domain:
		return ResourceManager
	case family.EntraDomain:
		return Graph
	}
	return Elsewhere
}

// Options say what a configuration may draw on. A tenant is whoever writes a
// namespaced ProviderConfig.
type Options struct {
	// Audience is whom the identities are for.
	Audience Audience
	// AllowTenantPodIdentity lends tenants the pod's workload identity, its
	// AZURE_* variables and its node's managed identities.
	AllowTenantPodIdentity bool
	// AllowTenantFiles lets tenants name files of the pod.
	AllowTenantFiles bool
	// AllowTenantEndpoints lets tenants name the hosts that the pod calls.
	AllowTenantEndpoints bool
	// OutsidePod is for a command line tool, whose files and identity are not
	// the ones that a configuration means.
	OutsidePod bool
}

// AddFlags binds the tenant options to flags.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&o.AllowTenantPodIdentity, FlagAllowTenantPodIdentity, false,
		"Let a namespaced ProviderConfig sign in with the pod's workload identity or a managed identity.")
	flags.BoolVar(&o.AllowTenantFiles, FlagAllowTenantFiles, false,
		"Let a namespaced ProviderConfig or resource name a file in the provider's pod.")
	flags.BoolVar(&o.AllowTenantEndpoints, FlagAllowTenantEndpoints, false,
		"Let a namespaced ProviderConfig set metadataHost and msiEndpoint.")
}

// permit refuses a configuration before anything that it names is read or
// called. Fields that its source does not use are ignored.
func (o Options) permit(ref configuration.Ref, spec *providerconfig.Spec) error {
	source := spec.Credentials.Source
	if o.OutsidePod && (isFederated(source) || isManaged(source) || source == providerconfig.SourceFilesystem) {
		return fmt.Errorf("%s %w", sourceField(source), ErrPodIdentity)
	}
	if o.OutsidePod && source == providerconfig.SourceServiceAccount {
		return fmt.Errorf("%s %w: the account's tokens are granted to the provider, and this command only reads the cluster", sourceField(source), ErrPodIdentity)
	}
	needs, err := o.Needs(ref, spec)
	if len(needs) > 0 {
		return fmt.Errorf("%s is %w unless the provider runs with --%s", needs[0].Field, ErrNotAllowed, needs[0].Flag)
	}
	return err
}

// A Need is a field that a tenant may use only under a flag.
type Need struct{ Field, Flag string }

// Needs returns what a configuration asks for beyond the options. Its error is for what no flag allows.
func (o Options) Needs(ref configuration.Ref, spec *providerconfig.Spec) (needs []Need, _ error) {
	if !ref.IsTenant() {
		return nil, nil
	}
	source := spec.Credentials.Source
	if source == providerconfig.SourceServiceAccount && spec.MetadataHost != "" {
		return nil, fmt.Errorf("spec.metadataHost is %w with the source ServiceAccount, as that host would choose where the token is sent: use spec.environment", ErrNotAllowed)
	}
	for _, rule := range []struct {
		used, allowed bool
		field, flag   string
	}{
		{isFederated(source) || isManaged(source), o.AllowTenantPodIdentity, sourceField(source), FlagAllowTenantPodIdentity},
		{source == providerconfig.SourceFilesystem, o.AllowTenantFiles, sourceField(source), FlagAllowTenantFiles},
		{source == providerconfig.SourceOIDCTokenFile && spec.OIDCTokenFilePath != "", o.AllowTenantFiles, "spec.oidcTokenFilePath", FlagAllowTenantFiles},
		{isManaged(source) && spec.MSIEndpoint != "", o.AllowTenantEndpoints, "spec.msiEndpoint", FlagAllowTenantEndpoints},
		{spec.MetadataHost != "", o.AllowTenantEndpoints, "spec.metadataHost", FlagAllowTenantEndpoints},
	} {
		if rule.used && !rule.allowed {
			needs = append(needs, Need{Field: rule.field, Flag: rule.flag})
		}
	}
	return needs, nil
}

func sourceField(s providerconfig.Source) string { return "spec.credentials.source " + string(s) }

func isFederated(s providerconfig.Source) bool {
	return s == providerconfig.SourceOIDCTokenFile || s == providerconfig.SourceUpbound
}

func isManaged(s providerconfig.Source) bool {
	return s == providerconfig.SourceSystemAssignedManagedIdentity || s == providerconfig.SourceUserAssignedManagedIdentity
}
