package diff_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

func TestLateInit(t *testing.T) {
	for reason, tc := range map[string]struct {
		scene
		want string
	}{
		"unset scalars":                {scene{spec: `"note": "mine"`, azure: `"note": "n", "tier": "Cool", "version": "1"`}, `"tier": "Cool", "version": "1"`},
		"inside a block that is set":   {scene{spec: `"network": {"ip_rules": []}`, azure: `"network": {"default_action": "Deny"}`}, `"network": {"default_action": "Deny"}`},
		"no collection and no block":   {scene: scene{azure: `"tags": {"a": "b"}, "zones": ["1"], "network": {"default_action": "Deny"}`}},
		"no secret, name or attribute": {scene: scene{azure: `"password": "p", "name": "n", "endpoint": "e"`}},
		"nothing that Azure owns":      {scene: scene{azure: `"node_count": 4, "zone": "1"`}},
		"nothing that others own":      {scene: scene{azure: `"note": "n"`, elsewhere: "note"}},
		"nothing from initProvider":    {scene: scene{init: `"note": "n"`, azure: `"note": "n"`}},
		"nothing that was removed":     {scene: scene{azure: `"note": "n"`, wasSet: []string{"note"}}},
		"nothing that can conflict":    {scene: scene{azure: `"dns_prefix": "a", "dns_name": "b"`}},
		"nothing that azurerm refuses": {scene: scene{azure: `"tier": "Archive"`}},
	} {
		if d := cmp.Diff(block(tc.want), tc.intent(t).LateInit(block(tc.azure))); d != "" {
			t.Errorf("%s: -want +got:\n%s", reason, d)
		}
	}
}

func TestLateInitCausesNoUpdate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in, observed := diff.Intent{Kind: sample, Spec: arguments().Draw(t, "spec")}, arguments().Draw(t, "observed")
		before := planned(in.Merge(observed).Config, observed)
		in.Spec = values.Overlay(in.Spec, in.LateInit(observed))
		if changes := diff.Compare(sample.Fields, before, planned(in.Merge(observed).Config, observed), kind.ForProvider); changes != nil {
			t.Fatal(changes)
		}
	})
}

func TestAnEditMakesALateValueTheUsers(t *testing.T) {
	late := diff.LateOf(sample.Fields, block(`"tier": "Hot", "note": "n", "network": {"default_action": "Deny"}`))
	spec := block(`"tier": "Cool", "note": "n", "network": {"default_action": "Deny"}, "rule": [{"name": "a"}, {"action": "x"}]`)
	got := diff.Intent{Kind: sample, Spec: spec, Late: late.Still(spec)}.UserPaths()
	if d := cmp.Diff([]string{"rule", "rule[#1].action", "rule[a].name", "tier"}, got); d != "" {
		t.Error(d)
	}
}
