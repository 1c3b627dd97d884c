package access_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/access"
)

const (
	guid         = "0a000000-0000-0000-0000-00000000000a"
	subscription = "/subscriptions/" + guid
	whole        = "/subscriptions/0b000000-0000-0000-0000-00000000000b"
	own          = subscription + "/resourceGroups/shop"
	foreign      = subscription + "/resourceGroups/platform"
	thing        = "/providers/A.B/things/t"
	hub          = foreign + "/providers/A.B/networks/hub"
	division     = "/providers/Microsoft.Management/managementGroups/retail"
	grant        = "/providers/Microsoft.Authorization/roleAssignments/g"
	role         = subscription + "/providers/Microsoft.Authorization/roleDefinitions/r"
)

func objectIn(namespace string) managed.Object {
	o := managed.Object{Unstructured: &unstructured.Unstructured{}}
	o.SetGroupVersionKind(kindtest.Sample().GVK(namespace != ""))
	o.SetNamespace(namespace)
	return o
}

func scopes(options ...declare.Option) access.Scopes {
	return access.Scopes{Kind: kindtest.Sample(options...), Object: objectIn("team"), Allowed: []string{own + "/", whole, hub, division}}
}

func check(t *testing.T, reason string, err error, allowed bool) {
	t.Helper()
	if (err == nil) != allowed || (err != nil && failure.From(err).Reason != failure.NotAllowed) {
		t.Errorf("%s: got %v, want allowed to be %t", reason, err, allowed)
	}
}

func TestNamespaces(t *testing.T) {
	for reason, tc := range map[string]struct {
		namespace string
		list      providerconfig.Namespaces
		allowed   bool
	}{
		"no list allows all":                {"shop", nil, true},
		"an empty one allows none":          {"shop", providerconfig.Namespaces{}, false},
		"a name":                            {"shop", providerconfig.Namespaces{"ops", "shop"}, true},
		"is no prefix":                      {"shop-evil", providerconfig.Namespaces{"shop"}, false},
		"a pattern":                         {"shop-eu-prod", providerconfig.Namespaces{"shop-*-prod"}, true},
		"matches the whole name":            {"my-shop-eu", providerconfig.Namespaces{"shop-*"}, false},
		"a cluster-scoped object is exempt": {"", providerconfig.Namespaces{}, true},
	} {
		err := access.VetNamespace(objectIn(tc.namespace), tc.list)
		if check(t, reason, err, tc.allowed); err != nil && len(tc.list) > 0 && strings.Contains(err.Error(), `"`+tc.list[0]+`"`) {
			t.Errorf("%s: the refusal tells who is allowed: %v", reason, err)
		}
	}
}

func TestWhatMayBeManaged(t *testing.T) {
	for id, allowed := range map[string]bool{
		own: true, own + thing: true, strings.ToUpper(own + thing): true, whole: true, whole + "/resourceGroups/any" + thing: true,
		own + "-2": false, foreign + thing: false, subscription: false, hub: false, hub + "/subnets/s": false,
		"": false, "/applications/a": false, "https://elsewhere.example/item": false,
		// Grants.
		own + grant: true, division + grant: true, subscription + grant: false, hub + grant: false, grant: false, division + "2" + grant: false,
		// Roles lie at their scope.
		role + "|" + own: true, role + "|" + subscription: false, role: false, role + "|" + role: false, own + "|" + role + "|principal": true,
		// Links.
		own + thing + "|" + hub + "/subnets/s": true, own + thing + "|name": true, own + thing + "|" + foreign + thing: false, hub + "|" + own + thing: false,
		division + whole: true, division + subscription: false,
		// IDs that lead elsewhere than they begin.
		own + "/../platform" + thing: false, own + "/%2e%2e/platform": false, own + "/resourceGroups/platform" + thing: false,
	} {
		check(t, id, scopes().VetResource(id), allowed)
	}
	unlimited, none := scopes(), scopes()
	unlimited.Allowed, none.Allowed = nil, []string{}
	check(t, "no list", unlimited.VetResource("/applications/a"), true)
	check(t, "an empty list", none.VetResource(own), false)
}

func TestWhatMayBeNamed(t *testing.T) {
	for text, allowed := range map[string]bool{
		own + thing: true, hub: true, hub + "/subnets/s": true, role: true, division: true, "/providers/Microsoft.Authorization/policyDefinitions/p": true,
		"/subscriptions/*": true, "https://shop.example/subscriptions/new": true, "see " + foreign: true,
		foreign + thing: false, hub + "2": false, subscription: false, division + "2": false, role + "/../../../resourceGroups/platform": false,
		strings.TrimPrefix(foreign, "/"): false, " /" + foreign: false, "https://management.azure.com" + foreign: false,
	} {
		check(t, text, scopes().VetArguments(values.Block{"note": text}), allowed)
		check(t, "in a list: "+text, scopes().VetArguments(values.Block{"zones": []any{"1", text}}), allowed)
		check(t, "in a block: "+text, scopes().VetArguments(values.Block{"grant": []any{values.Block{"scope": text}}}), allowed)
	}
	check(t, "tags and secrets name nothing", scopes().VetArguments(values.Block{"tags": values.Block{"of": foreign}, "password": foreign}), true)
	check(t, "what a group gathers is a subscription", scopes(declare.Gathers("zones")).VetArguments(values.Block{"zones": []any{guid}}), false)
	check(t, "a role that holds elsewhere too", scopes().VetObserved(role+"|"+own, values.Block{"zones": []any{own, foreign}}), false)
	check(t, "what Azure has added to any other", scopes().VetObserved(own+thing, values.Block{"note": foreign}), true)
	check(t, "a template", scopes(declare.Deploys()).VetWrites(), false)
}

func TestNoIDOfAnotherGroupIsAllowed(t *testing.T) {
	segment := rapid.SampledFrom([]string{"shop", "SHOP", "providers", "resourceGroups", "subscriptions", guid, "..", ".", "", "x", "x|" + own})
	s := scopes()
	rapid.Check(t, func(r *rapid.T) {
		group := rapid.StringMatching(`(platform|shop.|.shop|sho)`).Filter(func(name string) bool { return !strings.ContainsAny(name, "/| \t") }).Draw(r, "group")
		id := strings.Join(append([]string{subscription, "resourceGroups", group, "providers"}, rapid.SliceOf(segment).Draw(r, "rest")...), "/")
		if s.VetResource(id) == nil || s.VetArguments(values.Block{"note": id}) == nil {
			r.Fatalf("%s is allowed", id)
		}
	})
}
