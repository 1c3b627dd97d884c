package azure

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// SupplyCredentials is the next step for a user whose ProviderConfig can't be used from here.
const SupplyCredentials = "pass --credentials with a JSON file of clientId, clientSecret, tenantId and, except for Entra, subscriptionId; " +
	"or --federated in a pipeline; or --azure-cli after `az login`"

// Flags say how to sign in where a ProviderConfig doesn't, or can't.
type Flags struct {
	// Credentials is the path of a credentials document. It, Federated and AzureCLI each choose an identity of the user's own.
	Credentials         string
	Federated, AzureCLI bool
	// Spec goes with that identity, in place of a configuration that the cluster lacks.
	Spec    providerconfig.Spec
	Tenants credentials.Options
}

// AddTo binds the flags to a command.
func (f *Flags) AddTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Credentials, "credentials", "", "A JSON file, as in a credentials Secret, to sign in with in place of the ProviderConfigs' own sources.")
	flags.BoolVar(&f.Federated, "federated", false, "Sign in with the pipeline's federated token, as $AZURE_CLIENT_ID of $AZURE_TENANT_ID. By default that serves only where a ProviderConfig can't.")
	flags.BoolVar(&f.AzureCLI, "azure-cli", false, "Sign in as whoever has run az login.")
	cmd.MarkFlagsMutuallyExclusive("credentials", "federated", "azure-cli")
	flags.StringVar(&f.Spec.SubscriptionID, "subscription", "", "With your own identity: the subscription, where no ProviderConfig has spec.subscriptionID.")
	flags.StringVar(&f.Spec.Environment, "environment", "", "With your own identity and no ProviderConfig: public, usgovernment or china.")
	flags.StringVar(&f.Spec.MetadataHost, "metadata-host", "", "With your own identity and no ProviderConfig: the host:port of a custom cloud.")
	flags.BoolVar(&f.Tenants.AllowTenantEndpoints, credentials.FlagAllowTenantEndpoints, false, "Pass this if the providers run with it.")
	flags.BoolVar(&f.Tenants.AllowTenantFiles, credentials.FlagAllowTenantFiles, false, "Pass this if the providers run with it.")
}

// HasIdentity reports whether there is a way to sign in that needs no ProviderConfig.
func (f Flags) HasIdentity() bool { return f.asksForIdentity() || credentials.InPipeline() }

func (f Flags) asksForIdentity() bool { return f.Credentials != "" || f.Federated || f.AzureCLI }

// signIn uses the identity that the flags ask for, else the configuration's, else the pipeline's. It notes which in the connection.
func (a *Azure) signIn(ctx context.Context, to api, ref configuration.Ref, c *Connection) (*credentials.Identity, error) {
	if to.resolver != nil {
		id, outOfReach, err := a.asConfigured(ctx, to, ref)
		switch {
		case !outOfReach:
			return id, err
		case !a.flags.HasIdentity():
			return nil, fmt.Errorf("%w; %s", err, SupplyCredentials)
		}
	}
	spec, found, err := a.spec(ctx, ref)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", ref, err)
	}
	unnamed := found && spec.SubscriptionID == "" && to.audience == credentials.ResourceManager
	spec.SubscriptionID = cmp.Or(spec.SubscriptionID, a.flags.Spec.SubscriptionID)
	// These know the configuration's own application, and no read needs them.
	spec.AuxiliaryTenantIDs = nil
	id, err := a.asUser(ctx, spec, to.audience)
	if c.Onlooker = true; err == nil && unnamed {
		c.Assumption = fmt.Sprintf("%s has no spec.subscriptionID, so its subscription is taken to be %s.", ref, id.SubscriptionID)
	}
	return id, err
}

// asConfigured signs in as the provider would. Out of reach is a configuration that may well work there, but can't here.
func (a *Azure) asConfigured(ctx context.Context, to api, ref configuration.Ref) (_ *credentials.Identity, outOfReach bool, _ error) {
	if !a.cluster.Serves(kinds.KeyOfConfig(ref).GroupKind()) {
		cause := "the cluster does not serve its kind"
		for _, substitute := range ref.Candidates()[1:] {
			cause += ", and has no " + substitute.String() + " of the family's"
		}
		return nil, true, fmt.Errorf("cannot use %s: %s", ref, cause)
	}
	id, err := to.resolver.Resolve(ctx, ref)
	return id, errors.Is(err, credentials.ErrPodIdentity) || apierrors.IsForbidden(err) || apierrors.IsNotFound(err), err
}

func (a *Azure) asUser(ctx context.Context, spec providerconfig.Spec, audience credentials.Audience) (id *credentials.Identity, err error) {
	var way string
	switch {
	case a.flags.Credentials != "":
		way = "--credentials " + a.flags.Credentials
		id, err = credentials.FromJSON(ctx, a.document, spec, audience, a.base)
	case a.flags.AzureCLI:
		way = "the Azure CLI"
		id, err = credentials.FromAzureCLI(ctx, spec, audience, a.base)
	default:
		way = "the pipeline's federated token"
		id, err = credentials.FromPipeline(ctx, spec, audience, a.base)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", way, err)
	}
	return id, nil
}

// spec returns the settings that go with the user's own identity, and whether they are a configuration's.
func (a *Azure) spec(ctx context.Context, ref configuration.Ref) (_ providerconfig.Spec, found bool, _ error) {
	config, err := ref.NewConfig()
	if err != nil || !a.cluster.Serves(kinds.KeyOfConfig(ref).GroupKind()) {
		return a.flags.Spec, false, err
	}
	switch err := a.cluster.Get(ctx, ref.Key(), config); {
	case apierrors.IsNotFound(err):
		return a.flags.Spec, false, nil
	case err != nil:
		return providerconfig.Spec{}, false, err
	case config.GetNamespace() != "" && config.GetSpec().MetadataHost != "" && !a.flags.Tenants.AllowTenantEndpoints:
		// Whoever wrote it would be sent the user's own credentials.
		return providerconfig.Spec{}, false, fmt.Errorf("spec.metadataHost is %w without --%s", credentials.ErrNotAllowed, credentials.FlagAllowTenantEndpoints)
	}
	return *config.GetSpec(), true, nil
}
