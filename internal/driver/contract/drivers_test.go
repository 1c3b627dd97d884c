package contract

import (
	"context"
	"net/http"
	"testing"

	"github.com/go-logr/logr"
	"github.com/hashicorp/go-azure-sdk/sdk/environments"

	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/driver/plugin"
	"github.com/providerazure/provider-azure/internal/driver/plugin/plugintest"
	"github.com/providerazure/provider-azure/internal/driver/sdk"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const resourceName = "acme_widget"

func TestMain(m *testing.M) {
	plugintest.Main(m, map[string]func(){"sdk": serveSDK, "framework": serveFramework})
}

var drivers = map[string]func(*testing.T) driver.Driver{
	"in process": inProcess,
	"protocol 5": func(t *testing.T) driver.Driver { return asPlugin(t, "sdk") },
	"protocol 6": func(t *testing.T) driver.Driver { return asPlugin(t, "framework") },
}

func endpointOf(id *credentials.Identity) string {
	endpoint, _ := id.Environment.ResourceManager.Endpoint()
	return *endpoint
}

func inProcess(*testing.T) driver.Driver {
	return sdk.New(sdk.Provider{
		Resources: func(string) (sdk.Resources, error) { return sdk.Resources{resourceName: sdkWidget()}, nil },
		Connect: func(id *credentials.Identity, rt http.RoundTripper) (sdk.Azurerm, error) {
			return clients{api: api{endpoint: endpointOf(id), transport: rt}}, nil
		},
	})
}

type clients struct {
	sdk.Azurerm
	api api
}

func (c clients) Meta(context.Context, bool, string) any { return c.api }
func (clients) ResourceProviders() []string              { return nil }

func asPlugin(t *testing.T, role string) driver.Driver {
	p := plugintest.Self(role)
	p.Configure = func(a driver.Access) (plugin.Setup, error) {
		return plugin.Setup{Arguments: values.Block{"endpoint": endpointOf(a.Identity)}}, nil
	}
	d := plugin.New(p, logr.Discard())
	t.Cleanup(d.Close)
	return d
}

// A rig is one driver, connected to a cloud of its own.
type rig struct {
	*testing.T
	driver driver.Driver
	kind   *kind.Kind
	conn   driver.Connection
	cloud  *cloud
}

func newRig(t *testing.T, d driver.Driver, k *kind.Kind) rig {
	r := rig{T: t, driver: d, kind: k, cloud: startCloud(t)}
	identity := &credentials.Identity{Key: t.Name(), Environment: environments.Environment{ResourceManager: environments.ResourceManagerAPI(r.cloud.URL)}}
	var err error
	if r.conn, err = d.Connect(driver.Access{Identity: identity, Transport: func(string) http.RoundTripper { return r.cloud.Client().Transport }}); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestContract(t *testing.T) {
	for name, newDriver := range drivers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDriver(t)
			k, err := kind.Build(declare.Resource(resourceName, declare.FullID("/widgets/{name}")), &kind.Family{}, d)
			if err != nil {
				t.Fatal(err)
			}
			for clause, test := range clauses {
				t.Run(clause, func(t *testing.T) { test(newRig(t, d, k)) })
			}
		})
	}
}

// The tests are about one widget.
const (
	name = "one"
	id   = "/widgets/" + name
)

func (r rig) target(arguments values.Block) driver.Target {
	return driver.Target{Kind: r.kind, ID: id, Arguments: arguments}
}

// tryRead starts from what is known, as a first read does from the spec.
func (r rig) tryRead(known string) (driver.Observation, error) {
	prior := values.Overlay(kindtest.JSON(known), values.Block{"id": id})
	// The reconciler gives a read the defaults that it knows.
	for f := range r.kind.Fields.Arguments() {
		if prior[f.Name] == nil && f.Default() != nil {
			prior[f.Name] = f.Default()
		}
	}
	return r.conn.Read(r.Context(), r.target(kindtest.JSON(known)), driver.State{Values: prior})
}

func (r rig) read(known string) driver.State {
	r.Helper()
	o, err := r.tryRead(known)
	if err != nil || !o.Exists {
		r.Fatalf("the read gives %+v and %v", o, err)
	}
	return o.State
}

func (r rig) plan(prior driver.State, config string) driver.Plan {
	r.Helper()
	arguments := kindtest.JSON(config)
	plan, err := r.conn.Plan(r.Context(), driver.Proposal{Target: r.target(arguments), Prior: prior, Config: arguments, Configured: arguments})
	if err != nil {
		r.Fatal(err)
	}
	return plan
}

func (r rig) apply(w driver.Write) driver.Result {
	return w.Apply(r.Context(), func(driver.Progress) {})
}

func (r rig) create(config string) driver.Result {
	r.Helper()
	return r.apply(r.plan(driver.State{}, config).Write)
}
