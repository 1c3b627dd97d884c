// Package azure signs xpazure in, and reads Azure through the providers' reconciler.
// It can't write.
package azure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"

	"github.com/spf13/pflag"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/azure/arm"
	"github.com/providerazure/provider-azure/internal/azure/budget"
	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/xpazure/cluster"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// SupplyCredentials is the next step for a user whose ProviderConfig can't be used from here.
const SupplyCredentials = "pass --credentials with a JSON file of clientId, clientSecret, tenantId and, except for Entra, subscriptionId; " +
	"`az ad sp create-for-rbac --json-auth` writes one"

// Flags say how to sign in where a ProviderConfig doesn't, or can't.
type Flags struct {
	// Credentials is the path of a credentials document.
	Credentials string
	// Spec is used with it in place of a configuration that the cluster lacks.
	Spec    providerconfig.Spec
	Tenants credentials.Options
}

// AddTo binds the flags.
func (f *Flags) AddTo(flags *pflag.FlagSet) {
	flags.StringVar(&f.Credentials, "credentials", "", "A JSON file, as in a credentials Secret, to sign in with in place of the ProviderConfigs' own sources.")
	flags.StringVar(&f.Spec.SubscriptionID, "subscription", "", "With --credentials and no ProviderConfig: the subscription, in place of the file's.")
	flags.StringVar(&f.Spec.Environment, "environment", "", "With --credentials and no ProviderConfig: public, usgovernment or china.")
	flags.StringVar(&f.Spec.MetadataHost, "metadata-host", "", "With --credentials and no ProviderConfig: the host:port of a custom cloud.")
	flags.BoolVar(&f.Tenants.AllowTenantEndpoints, credentials.FlagAllowTenantEndpoints, false, "Pass this if the providers run with it.")
	flags.BoolVar(&f.Tenants.AllowTenantFiles, credentials.FlagAllowTenantFiles, false, "Pass this if the providers run with it.")
}

// Azure is the way to every subscription and directory. It is safe for concurrent use.
type Azure struct {
	flags     Flags
	document  []byte
	cluster   *cluster.Cluster
	base      *readOnly
	transport func(principal string) http.RoundTripper

	resourceManager, graph api

	connections sync.Map // configuration.Ref to func() (*Connection, error)
}

// An api is what the kinds of Resource Manager, or of Graph, sign in and are assessed with.
type api struct {
	audience credentials.Audience
	// resolver is nil if --credentials takes its place.
	resolver   *credentials.Resolver
	reconciler *reconcile.Reconciler
}

// Open makes no request. Without credentials, it needs a cluster that is not cluster.None.
func (f Flags) Open(c *cluster.Cluster, set kinds.Set) (*Azure, error) {
	a := &Azure{flags: f, cluster: c, base: &readOnly{next: budget.NewBase()}}
	a.transport = budget.New(a.base, nil).Transport
	a.resourceManager, a.graph = a.newAPI(credentials.ResourceManager, set.Driver(family.Root)), a.newAPI(credentials.Graph, set.Driver(family.Entra))
	if f.Credentials != "" {
		var err error
		if a.document, err = os.ReadFile(f.Credentials); err != nil {
			return nil, fmt.Errorf("cannot read --credentials: %w", err)
		}
		return a, nil
	}
	if cmp.Or(f.Spec.SubscriptionID, f.Spec.Environment, f.Spec.MetadataHost) != "" {
		return nil, errors.New("--subscription, --environment and --metadata-host need --credentials")
	}
	return a, nil
}

func (a *Azure) newAPI(audience credentials.Audience, d driver.Driver) api {
	options := a.flags.Tenants
	options.Audience, options.OutsidePod = audience, true
	to := api{audience: audience, reconciler: &reconcile.Reconciler{Driver: d, AllowTenantFiles: options.AllowTenantFiles}}
	if a.flags.Credentials == "" {
		to.resolver = credentials.NewResolver(a.cluster, a.cluster.Secrets, nil, a.base, options)
	}
	return to
}

// A Connection reads for one configuration.
type Connection struct {
	driver.Connection
	// ARM is nil for Graph.
	ARM        *arm.Client
	reconciler *reconcile.Reconciler
}

// Assess takes the steps of a reconcile up to its first write. It waits out what Persist does.
func (c *Connection) Assess(ctx context.Context, request reconcile.Request) (*reconcile.Assessment, error) {
	return Persist(ctx, func() (*reconcile.Assessment, error) { return c.reconciler.Assess(ctx, c.Connection, request) })
}

// Connect signs in, once, for the objects that name a configuration. Its domain says to which API.
func (a *Azure) Connect(ctx context.Context, ref configuration.Ref) (*Connection, error) {
	connect, _ := a.connections.LoadOrStore(ref.Canonical(), sync.OnceValues(func() (*Connection, error) {
		to := a.resourceManager
		if ref.Domain == family.EntraDomain {
			to = a.graph
		}
		config, err := a.cluster.Effective(ctx, ref.Canonical())
		var id *credentials.Identity
		if err == nil {
			id, err = a.signIn(ctx, to, config)
		}
		if err != nil {
			return nil, failure.New(failure.CredentialsUnavailable, "%v", err)
		}
		c := &Connection{reconciler: to.reconciler}
		if to.audience == credentials.ResourceManager {
			if c.ARM, err = arm.NewClient(id, a.transport); err != nil {
				return nil, err
			}
		}
		c.Connection, err = to.reconciler.Driver.Connect(driver.Access{Config: config, Identity: id, Transport: a.transport})
		return c, err
	}))
	return connect.(func() (*Connection, error))()
}

func (a *Azure) signIn(ctx context.Context, to api, ref configuration.Ref) (*credentials.Identity, error) {
	if to.resolver == nil {
		spec, err := a.spec(ctx, ref)
		if err != nil {
			return nil, fmt.Errorf("cannot use %s: %w", ref, err)
		}
		// These know the configuration's own application, and no read needs them.
		spec.AuxiliaryTenantIDs = nil
		id, err := credentials.FromJSON(ctx, a.document, spec, to.audience, a.base)
		if err != nil {
			return nil, fmt.Errorf("cannot use --credentials %s: %w", a.flags.Credentials, err)
		}
		return id, nil
	}
	if !a.cluster.Serves(kinds.KeyOfConfig(ref).GroupKind()) {
		cause := "the cluster does not serve its kind"
		for _, substitute := range ref.Candidates()[1:] {
			cause += ", and has no " + substitute.String() + " of the family's"
		}
		return nil, fmt.Errorf("cannot use %s: %s; %s", ref, cause, SupplyCredentials)
	}
	id, err := to.resolver.Resolve(ctx, ref)
	if errors.Is(err, credentials.ErrPodIdentity) || apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("%w; %s", err, SupplyCredentials)
	}
	return id, err
}

// spec returns the settings that go with --credentials.
func (a *Azure) spec(ctx context.Context, ref configuration.Ref) (providerconfig.Spec, error) {
	config, err := ref.NewConfig()
	if err != nil || !a.cluster.Serves(kinds.KeyOfConfig(ref).GroupKind()) {
		return a.flags.Spec, err
	}
	switch err := a.cluster.Get(ctx, ref.Key(), config); {
	case apierrors.IsNotFound(err):
		return a.flags.Spec, nil
	case err != nil:
		return providerconfig.Spec{}, err
	case config.GetNamespace() != "" && config.GetSpec().MetadataHost != "" && !a.flags.Tenants.AllowTenantEndpoints:
		// Whoever wrote it would be sent the user's own credentials.
		return providerconfig.Spec{}, fmt.Errorf("spec.metadataHost is %w without --%s", credentials.ErrNotAllowed, credentials.FlagAllowTenantEndpoints)
	}
	return *config.GetSpec(), nil
}
