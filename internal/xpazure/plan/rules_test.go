package plan

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

func parse(t *testing.T, members string) *unstructured.Unstructured {
	t.Helper()
	o := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte("{apiVersion: things.azure.m.upbound.io/v1beta1, kind: Thing, "+members+"}"), o); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestWhichLiveObjectIsOfARendersComposite(t *testing.T) {
	owned := func(kind, name, more string) string {
		return "ownerReferences: [{apiVersion: example.org/v1, kind: " + kind + ", name: " + name + ", controller: true}], " + more
	}
	const claim = "labels: {crossplane.io/claim-name: shop, crossplane.io/claim-namespace: a}"
	for reason, tc := range map[string]struct {
		rendered, live string
		want           bool
	}{
		"the same controller":           {owned("Bucket", "shop", ""), owned("Bucket", "shop", ""), true},
		"another name":                  {owned("Bucket", "shop", ""), owned("Bucket", "mall", ""), false},
		"a namesake of another kind":    {owned("Bucket", "shop", ""), owned("Queue", "shop", ""), false},
		"another namespace":             {owned("Bucket", "shop", "namespace: a"), owned("Bucket", "shop", "namespace: b"), false},
		"a claim's composite":           {owned("Bucket", "shop", claim), owned("Bucket", "shop-x7k2p", claim), true},
		"another namespace's claim":     {owned("Bucket", "shop", claim), owned("Bucket", "shop-x7k2p", strings.Replace(claim, ": a", ": b", 1)), false},
		"the label, with no controller": {"labels: {crossplane.io/composite: shop}", owned("Bucket", "shop", "labels: {crossplane.io/composite: shop}"), true},
		"neither":                       {"", "", false},
	} {
		if got := ofOneComposite(parse(t, "metadata: {"+tc.rendered+"}"), parse(t, "metadata: {"+tc.live+"}")); got != tc.want {
			t.Errorf("%s: got %v", reason, got)
		}
	}
}

func TestWhatKeepsAnObjectFromAPrune(t *testing.T) {
	for metadata, kept := range map[string]bool{
		"labels: {kustomize.toolkit.fluxcd.io/prune: disabled}":                         true,
		"annotations: {kustomize.toolkit.fluxcd.io/prune: enabled}":                     false,
		"annotations: {argocd.argoproj.io/sync-options: 'Validate=false, Prune=false'}": true,
		"annotations: {argocd.argoproj.io/sync-options: Prune=confirm}":                 false,
		"annotations: {helm.sh/resource-policy: keep}":                                  true,
	} {
		if got := keptBy(parse(t, "metadata: {"+metadata+"}")); (got != "") != kept {
			t.Errorf("%s: got %q", metadata, got)
		}
	}
}

func TestWhatARefusedListingLeavesInDoubt(t *testing.T) {
	k := kindtest.Sample()
	note := func(old any) diff.Change {
		return diff.Change{Field: k.Fields.Find("note"), Path: "spec.forProvider.note", Old: old, New: "a"}
	}
	for reason, tc := range map[string]struct {
		live    string
		was     Item
		changes []diff.Change
		want    Action
	}{
		"no difference":                  {"a", Item{Action: None}, nil, None},
		"a value that seems missing":     {"a", Item{Action: Update}, []diff.Change{note(nil)}, Unknown},
		"unless the apply asks for it":   {"b", Item{Action: Update}, []diff.Change{note(nil)}, Update},
		"another value is drift":         {"a", Item{Action: Update}, []diff.Change{note("b")}, Update},
		"a secret":                       {"a", Item{Action: Refuse}, []diff.Change{{Field: k.Fields.Find("password")}}, Unknown},
		"a read that fails without keys": {"a", Item{Action: Fail, Reason: failure.ReconcileError}, nil, Unknown},
		"a missing Secret is no doubt":   {"a", Item{Action: Fail, Reason: failure.SecretUnavailable}, nil, Fail},
	} {
		withNote := func(text string) managed.Object {
			return managed.Object{Unstructured: parse(t, "spec: {forProvider: {note: "+text+"}}")}
		}
		s := subject{Item: tc.was, kind: k, live: withNote(tc.live), object: withNote("a")}
		if s.doubtUnlisted(tc.changes); s.Action != tc.want {
			t.Errorf("%s: got %s, want %s", reason, s.Action, tc.want)
		}
	}
}
