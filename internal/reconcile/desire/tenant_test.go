package desire

import (
	"testing"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
)

// withTenants has a tenant of each sort.
func withTenants(t *testing.T) *kind.Kind {
	t.Helper()
	required := func() *schema.Field { return &schema.Field{Type: schema.TypeString, Required: true} }
	optional := func(facts schema.Facts) *schema.Field {
		return &schema.Field{Type: schema.TypeString, Optional: true, Facts: facts}
	}
	block := func(single bool, tenant, other *schema.Field) *schema.Field {
		return &schema.Field{Type: schema.TypeList, Optional: true, Single: single, Members: schema.Members{"tenant_id": tenant, "name": other, "note": optional(schema.Facts{})}}
	}
	choice := optional(schema.Facts{AtLeastOneOf: []string{"rbac.tenant_id", "rbac.name"}})
	choice.Computed = true
	members := kindtest.Members{
		"tenant_id": required(), "note": optional(schema.Facts{}),
		"policy": block(false, required(), required()),
		"peer":   block(true, required(), optional(schema.Facts{})),
		"admin":  block(true, optional(schema.Facts{}), optional(schema.Facts{})),
		"login":  block(true, optional(schema.Facts{}), optional(schema.Facts{RequiredWith: []string{"login.tenant_id"}})),
		"rbac":   block(true, choice, optional(schema.Facts{})),
		"auth":   block(true, optional(schema.Facts{}), optional(schema.Facts{})),
	}
	d := declare.Resource("thing", declare.FullID(), declare.ForeignTenant("peer.tenant_id"), declare.TenantWhen("auth.tenant_id", declare.WhenOneOf("auth.name", "entra")))
	conventions := declare.Conventions{Fields: []declare.Convention{{Names: []string{"tenant_id"}, Habit: declare.Habit{Tenant: true}}}}
	k, err := kind.Build(d, &kind.Family{Conventions: conventions}, members)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func object(members string) values.Block { return kindtest.JSON("{" + members + "}") }

func TestACreateGetsTheTenantsThatItNeeds(t *testing.T) {
	k := withTenants(t)
	if k.Fields.Find("tenant_id").Required {
		t.Error("admission demands the tenant")
	}
	for name, c := range map[string]struct{ spec, added string }{
		"each item":                     {`"policy": [{"name": "a"}, {"name": "b", "tenant_id": "given"}]`, `"policy": [{"tenant_id": "own"}, {}]`},
		"not a foreign one":             {`"peer": {}`, ``},
		"nor one that is just optional": {`"admin": {"name": "a"}`, ``},
		"one that another field needs":  {`"login": {"name": "a"}`, `"login": {"tenant_id": "own"}`},
		"but not without that":          {`"login": {}`, ``},
		"the last of several choices":   {`"rbac": {}`, `"rbac": {"tenant_id": "own"}`},
		"but not beside another":        {`"rbac": {"name": "a"}`, ``},
		"one whose condition holds":     {`"auth": {"name": "entra"}`, `"auth": {"tenant_id": "own"}`},
		"but not otherwise":             {`"auth": {"name": "password"}`, ``},
	} {
		got := object(c.spec)
		k.FillTenant(got, "own")
		if want := values.Overlay(values.Overlay(object(c.spec), object(`"tenant_id": "own"`)), object(c.added)); values.Format(got) != values.Format(want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestAnUpdateKeepsAzuresTenants(t *testing.T) {
	k := withTenants(t)
	for name, c := range map[string]struct {
		spec, azure, want string
		wasSet            []string
	}{
		"the resource's stays":            {spec: `"note": "new"`, azure: `"tenant_id": "old"`, want: `"note": "new", "tenant_id": "old"`},
		"one that Azure doesn't tell too": {spec: `"note": "new"`, azure: `"tenant_id": ""`, want: `"note": "new", "tenant_id": ""`},
		"a new item gets the configuration's": {
			spec: `"policy": [{"name": "b"}, {"name": "a", "note": "new"}]`, azure: `"policy": [{"name": "a", "tenant_id": "old"}]`,
			want: `"policy": [{"name": "b", "tenant_id": "own"}, {"name": "a", "note": "new", "tenant_id": "old"}]`,
		},
		"so does a new block":                {spec: `"rbac": {"note": "new"}`, want: `"rbac": {"note": "new", "tenant_id": "own"}`},
		"an edited one keeps what it has":    {spec: `"rbac": {"note": "new"}`, azure: `"rbac": {"tenant_id": "old"}`, want: `"rbac": {"note": "new", "tenant_id": "old"}`},
		"one that Azure has without is left": {spec: `"auth": {"name": "entra"}`, azure: `"auth": {"name": "entra"}`, want: `"auth": {"name": "entra"}`},
		"an edit that calls for one":         {spec: `"auth": {"name": "entra"}`, azure: `"auth": {"name": "password"}`, want: `"auth": {"name": "entra", "tenant_id": "own"}`},
		"an edit that ends the need":         {spec: `"auth": {"name": "password"}`, azure: `"auth": {"name": "entra", "tenant_id": "old"}`, want: `"auth": {"name": "password"}`},
		"one that is removed from the spec": {
			spec: `"auth": {"name": "entra"}`, azure: `"auth": {"name": "entra", "tenant_id": "old"}`, wasSet: []string{"auth", "auth.name", "auth.tenant_id"},
			want: `"auth": {"name": "entra", "tenant_id": "old"}`,
		},
	} {
		s, observed := locate.Subject{Kind: k, Ambient: declare.Ambient{OwnTenant: "own"}}, object(c.azure)
		s.Spec.ForProvider = object(c.spec)
		got := diff.Intent{Kind: k, Spec: s.Spec.ForProvider, WasSet: c.wasSet}.Merge(observed).Config
		if completeTenants(s, got, observed); values.Format(got) != values.Format(object(c.want)) {
			t.Errorf("%s: got %v, want %v", name, got, object(c.want))
		}
	}
}
