package schema

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/hashicorp/go-azure-sdk/sdk/environments"
	"github.com/hashicorp/terraform-provider-azurerm/crossplane/everything"
	"github.com/hashicorp/terraform-provider-azurerm/crossplane/members"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/driver/bridge"
	"github.com/providerazure/provider-azure/internal/driver/sdk"
	"github.com/providerazure/provider-azure/internal/model/conversion"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/judge"
	"github.com/providerazure/provider-azure/internal/reconcile/spec"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
	"github.com/providerazure/provider-azure/test/schema/offline"
)

const (
	subscription = "00000000-0000-4000-8000-000000000001"
	// ownName is that of every object, and of its resource.
	ownName = "example"
)

// failer is what testing and rapid share.
type failer interface {
	Helper()
	Fatal(args ...any)
	Context() context.Context
}

// A rig holds the shipped policies against the controller's assessment, which runs
// azurerm's own validators and plans. Only what Azure has is made up.
type rig struct {
	// kinds are all of azurerm's.
	kinds []*kind.Kind
	// policies are by member.
	policies   map[string][]*offline.Policy
	reconciler *reconcile.Reconciler
	connection driver.Connection
}

var buildRig = sync.OnceValues(func() (*rig, error) {
	log.SetOutput(io.Discard)
	provider := bridge.Provider(members.Resources)
	provider.Connect = func(*credentials.Identity, http.RoundTripper) (sdk.Azurerm, error) {
		clients, err := everything.Offline(subscription, noAzure{})
		return offlineClients{meta: clients}, err
	}
	d := sdk.New(provider)
	connection, err := d.Connect(driver.Access{
		Identity:  &credentials.Identity{SubscriptionID: subscription, Environment: *environments.AzurePublic()},
		Transport: func(string) http.RoundTripper { return noAzure{} },
	})
	if err != nil {
		return nil, err
	}
	r := &rig{policies: map[string][]*offline.Policy{}, reconciler: &reconcile.Reconciler{Driver: d}, connection: connection}
	list, err := family.Load(repository)
	if err != nil {
		return nil, err
	}
	for _, member := range list {
		if r.policies[member.Name], err = compilePolicies(member.Name); err != nil {
			return nil, err
		}
		if member.Name == family.Entra {
			continue
		}
		kinds, err := catalog.Members[member.Name]().Build(d)
		if err != nil {
			return nil, err
		}
		r.kinds = append(r.kinds, kinds...)
	}
	return r, nil
})

func theRig(t *testing.T) *rig {
	t.Helper()
	r, err := buildRig()
	must(t, err)
	return r
}

func compilePolicies(member string) (policies []*offline.Policy, err error) {
	file := filepath.Join(repository, family.PolicyFile(member))
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	objects, err := manifest.Read(nil, file)
	if err != nil {
		return nil, err
	}
	for _, o := range objects {
		if o.GetKind() == "ValidatingAdmissionPolicy" {
			policy, err := offline.Compile(o.Unstructured)
			if err != nil {
				return nil, err
			}
			policies = append(policies, policy)
		}
	}
	return policies, nil
}

// noAzure refuses the few requests that azurerm's plans make.
type noAzure struct{}

func (noAzure) RoundTrip(req *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusForbidden, Header: http.Header{}, Body: http.NoBody, Request: req}, nil
}

type offlineClients struct {
	sdk.Azurerm
	meta func(context.Context) any
}

func (c offlineClients) Meta(ctx context.Context, _ bool, _ string) any { return c.meta(ctx) }

func (offlineClients) Forget(string) {}

// A world is what the controller sees, and a policy does not.
type world struct {
	// resource is the only one in Azure, or nil.
	resource values.Block
	config   providerconfig.Spec
}

// holding is a connection to a world.
type holding struct {
	driver.Connection
	world
}

func (h holding) Config() providerconfig.Spec { return h.config }

func (h holding) Read(_ context.Context, t driver.Target, _ driver.State) (driver.Observation, error) {
	state := values.Overlay(h.resource, values.Block{"id": t.ID})
	return driver.Observation{Exists: h.resource != nil, ID: t.ID, State: driver.State{Values: state}}, nil
}

// A variant is one of the forms in which a kind is served.
type variant struct {
	*kind.Kind
	namespaced bool
	version    string
}

func variantsOf(k *kind.Kind) []variant {
	return slices.Compact([]variant{{k, true, kind.V1Beta1}, {k, false, kind.V1Beta1}, {k, false, k.GVK(false).Version}})
}

// object returns a new one in its stored version, with the defaults that a policy reads.
func (v variant) object(forProvider map[string]any) managed.Object {
	o := managed.Object{Unstructured: &unstructured.Unstructured{Object: values.Block{"spec": values.Block{
		"forProvider": forProvider, "managementPolicies": []any{"*"}, "providerConfigRef": values.Block{"name": "default"},
	}}}}
	o.SetGroupVersionKind(v.GVK(v.namespaced))
	o.SetName(ownName)
	o.SetUID("0b1ec700-0000-4000-8000-000000000001")
	o.SetGeneration(1)
	if v.namespaced {
		o.SetNamespace("default")
	}
	return o.Copy()
}

// refusals returns what the policies say to a write. Stored is nil for a create.
func (r *rig) refusals(t failer, v variant, sent managed.Object, stored *managed.Object) (messages []string) {
	t.Helper()
	served := func(o *managed.Object) *unstructured.Unstructured {
		if o == nil {
			return nil
		}
		u := o.DeepCopy()
		conversion.To(v.Kind, u, v.version)
		return u
	}
	for _, policy := range r.policies[v.Member] {
		more, err := policy.Refusals(t.Context(), v.Plural, served(&sent), served(stored))
		if err != nil {
			t.Fatal(v.Resource, "fails an expression:", err)
		}
		messages = append(messages, more...)
	}
	return messages
}

func (r *rig) assess(t failer, k *kind.Kind, o managed.Object, w world) (*reconcile.Assessment, error) {
	return r.reconciler.Assess(t.Context(), holding{r.connection, w}, reconcile.Request{Kind: k, Object: o, Policy: o.Policy(true)})
}

// store makes an object the owner of a resource, and leaves in it what a reconcile does.
func (r *rig) store(t failer, k *kind.Kind, o managed.Object, w world) (synced bool) {
	owns := record.Record{Name: ownName, ID: "/subscriptions/" + subscription + "/resourceGroups/example/providers/A.B/things/example", Tenure: record.Owned}
	if k.NamedByID() {
		owns.Name = owns.ID
	}
	meta.SetExternalName(o, owns.Name)
	owns.Put(o)
	return r.reconcile(t, k, o, w)
}

func (r *rig) reconcile(t failer, k *kind.Kind, o managed.Object, w world) (synced bool) {
	a, err := r.assess(t, k, o, w)
	a.Remember(o)
	a.Show(o)
	if ignored := diff.WholeFields(k, w.config.IgnoreChanges); ignored != nil {
		o.SetConditions(xpv2.Condition{Type: managed.TypeChangesIgnored, Status: "True", Reason: "ByConfiguration", Message: strings.Join(ignored, ", ")})
	}
	if err != nil || a.Action != judge.None {
		o.SetConditions(xpv2.ReconcileError(errors.New("not in order")))
		return false
	}
	o.SetConditions(xpv2.ReconcileSuccess())
	return true
}

// edited returns an object's next generation.
func edited(o managed.Object, forProvider map[string]any) managed.Object {
	next := o.Copy()
	values.Set(next.Object, kind.ForProvider, forProvider)
	next.SetGeneration(o.GetGeneration() + 1)
	return next
}

// exampleOf returns the arguments of a kind's generated example, without its references and secrets.
func exampleOf(t failer, k *kind.Kind) values.Block {
	t.Helper()
	objects, err := manifest.Read(nil, filepath.Join(repository, "examples/generated", k.Member, k.FileName()+".yaml"))
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range slices.Backward(objects) {
		if o.GroupVersionKind() == k.GVK(true) {
			arguments := spec.Part(k, managed.Object{Unstructured: o.Unstructured}.ForProvider())
			if k.Fields.Find("resource_group_name") != nil {
				arguments["resource_group_name"] = "example"
			}
			return arguments
		}
	}
	t.Fatal("the example lacks a", k.Name)
	return nil
}

// createdFrom returns what Azure has after a create with some arguments.
func createdFrom(k *kind.Kind, arguments values.Block) values.Block {
	resource := values.CopyBlock(arguments)
	if name := k.Declared.Identity.Argument; name != "" {
		values.Set(resource, name, ownName)
	}
	for f := range k.Fields.All() {
		parent, _ := values.Split(f.Path)
		for _, b := range values.BlocksAt(resource, parent) {
			if b[f.Name] == nil && f.Schema.Default != nil {
				b[f.Name] = f.Default()
			}
		}
	}
	return resource
}

// with returns a copy of arguments in which a field has one scalar, or with nil
// none. The field of a list's items is that of the first.
func with(k *kind.Kind, arguments values.Block, f *kind.Field, scalar any) values.Block {
	out := values.CopyBlock(arguments)
	b := blockOf(k, out, f)
	switch {
	case scalar == nil:
		delete(b, f.Name)
	case f.IsList():
		b[f.Name] = []any{scalar}
	default:
		b[f.Name] = scalar
	}
	return out
}

// blockOf returns the first block that holds a field, and adds it if need be.
func blockOf(k *kind.Kind, arguments values.Block, f *kind.Field) values.Block {
	path, _ := values.Split(f.Path)
	if path == "" {
		return arguments
	}
	parent := k.Fields.Find(path)
	around := blockOf(k, arguments, parent)
	if len(values.Blocks(around[parent.Name])) == 0 {
		if around[parent.Name] = (values.Block{}); !parent.Single {
			around[parent.Name] = []any{values.Block{}}
		}
	}
	return values.Blocks(around[parent.Name])[0]
}
