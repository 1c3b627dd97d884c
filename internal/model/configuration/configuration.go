// Package configuration names the family's configurations: their kinds, and which one an object uses.
package configuration

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterentra "github.com/providerazure/provider-azure/apis/cluster/azuread/v1beta1"
	clusterv1beta1 "github.com/providerazure/provider-azure/apis/cluster/v1beta1"
	namespacedentra "github.com/providerazure/provider-azure/apis/namespaced/azuread/v1beta1"
	namespacedv1beta1 "github.com/providerazure/provider-azure/apis/namespaced/v1beta1"
	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/family"
)

// FlagAllowTenantFiles lets what is written in a namespace name files of the provider's pod.
const FlagAllowTenantFiles = "allow-tenant-files"

// A Config is a configuration of any of the three kinds.
type Config interface {
	client.Object
	GetSpec() *providerconfig.Spec
	GetStatus() *providerconfig.Status
}

// A Ref names a configuration.
type Ref struct {
	// Domain is that of the API group. It is empty for the family's.
	Domain string
	// Namespaced selects the API group of namespaced resources.
	Namespaced bool
	// Kind is ProviderConfig or, in that group, ClusterProviderConfig.
	Kind string
	// Namespace is ignored for the cluster-scoped kinds.
	Namespace string
	Name      string
}

// Kinds returns a Ref with no name for each kind of configuration under a domain.
func Kinds(domain string) []Ref {
	return []Ref{
		Ref{Kind: providerconfig.KindProviderConfig}.In(domain),
		Ref{Kind: providerconfig.KindProviderConfig, Namespaced: true}.In(domain),
		Ref{Kind: providerconfig.KindClusterProviderConfig, Namespaced: true}.In(domain),
	}
}

// Default returns the configuration of an object that names none.
func Default(namespaced bool) Ref {
	return Ref{Namespaced: namespaced, Kind: providerconfig.KindClusterProviderConfig, Name: "default"}.Canonical()
}

// In returns the Ref of the same kind and name under a domain of API groups.
func (r Ref) In(domain string) Ref {
	if r.Domain = domain; domain == family.Domain {
		r.Domain = ""
	}
	return r
}

// Candidates lists the configurations that an object which names r may use, in order. So
// that one identity can serve both, the family's stands in for a missing one of Entra's.
func (r Ref) Candidates() []Ref {
	if r.Domain == family.EntraDomain {
		return []Ref{r, r.In(family.Domain)}
	}
	return []Ref{r}
}

// Effective returns the first of the Candidates that exists, or else r.
func (r Ref) Effective(ctx context.Context, kube client.Reader) (Ref, error) {
	candidates := r.Candidates()
	if len(candidates) == 1 {
		return r, nil
	}
	for _, candidate := range candidates {
		config, err := candidate.NewConfig()
		if err != nil {
			return r, err
		}
		switch err := kube.Get(ctx, candidate.Key(), config); {
		case err == nil:
			return candidate, nil
		case !apierrors.IsNotFound(err) && !apimeta.IsNoMatchError(err):
			return r, fmt.Errorf("cannot read %s: %w", candidate, err)
		}
	}
	return r, nil
}

// UsageKind returns the kind that records the use of configurations of r's API group.
func (r Ref) UsageKind() schema.GroupVersionKind {
	return r.version().WithKind(providerconfig.KindUsage)
}

func (r Ref) version() schema.GroupVersion {
	return schema.GroupVersion{Group: family.InScope(cmp.Or(r.Domain, family.Domain), r.Namespaced), Version: clusterv1beta1.SchemeGroupVersion.Version}
}

// GVK returns the configuration's kind.
func (r Ref) GVK() schema.GroupVersionKind { return r.version().WithKind(r.Canonical().Kind) }

// AddToScheme registers the family's configuration kinds, and those of a domain. A scheme has room for one such.
func AddToScheme(s *runtime.Scheme, domain string) error {
	err := errors.Join(clusterv1beta1.AddToScheme(s), namespacedv1beta1.AddToScheme(s))
	if domain == family.Domain {
		return err
	}
	return errors.Join(err, clusterentra.AddToSchemeAs(s, Ref{Domain: domain}.version()), namespacedentra.AddToSchemeAs(s, Ref{Domain: domain, Namespaced: true}.version()))
}

// Named returns the Ref of an object of r's kind.
func (r Ref) Named(config client.Object) Ref {
	r.Namespace, r.Name = config.GetNamespace(), config.GetName()
	return r
}

// String names the configuration as messages do.
func (r Ref) String() string {
	if r = r.Canonical(); r.Domain != "" {
		r.Kind = r.GVK().GroupKind().String()
	}
	if r.Namespace != "" {
		return fmt.Sprintf("%s %q", r.Kind, r.Namespace+"/"+r.Name)
	}
	return fmt.Sprintf("%s %q", r.Kind, r.Name)
}

// Either is String for whichever of the Candidates exists.
func (r Ref) Either() string { return r.In(family.Domain).String() }

// Canonical returns the one Ref that all Refs to a configuration share.
func (r Ref) Canonical() Ref {
	if !r.Namespaced {
		r.Kind = providerconfig.KindProviderConfig
	}
	if !r.IsTenant() {
		r.Namespace = ""
	}
	return r
}

// Key returns the configuration's key in the API server.
func (r Ref) Key() types.NamespacedName {
	return types.NamespacedName{Namespace: r.Canonical().Namespace, Name: r.Name}
}

// NewConfig returns an empty object of the configuration's kind.
func (r Ref) NewConfig() (Config, error) {
	either := func(ofFamily, other Config) (Config, error) {
		if r.Domain == "" {
			return ofFamily, nil
		}
		return other, nil
	}
	switch {
	case !r.Namespaced:
		return either(&clusterv1beta1.ProviderConfig{}, &clusterentra.ProviderConfig{})
	case r.Kind == providerconfig.KindProviderConfig:
		return either(&namespacedv1beta1.ProviderConfig{}, &namespacedentra.ProviderConfig{})
	case r.Kind == providerconfig.KindClusterProviderConfig:
		return either(&namespacedv1beta1.ClusterProviderConfig{}, &namespacedentra.ClusterProviderConfig{})
	}
	return nil, fmt.Errorf("spec.providerConfigRef.kind must be %s or %s, not %q",
		providerconfig.KindProviderConfig, providerconfig.KindClusterProviderConfig, r.Kind)
}

// IsTenant reports whether the configuration lives in a namespace, and so is
// written by someone other than the cluster's owner.
func (r Ref) IsTenant() bool {
	return r.Namespaced && r.Kind == providerconfig.KindProviderConfig
}
