package diff_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/diff"
	"github.com/providerazure/provider-azure/internal/kind"
	"github.com/providerazure/provider-azure/internal/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/values"
)

var sample = kindtest.Sample()

// A scene is an intent and Azure's values, as the insides of JSON objects.
type scene struct {
	spec, init, azure, elsewhere string
	wasSet                       []string
}

func block(members string) values.Block { return kindtest.JSON("{" + members + "}") }

func (s scene) intent(t *testing.T) diff.Intent {
	t.Helper()
	elsewhere, err := diff.ParseElsewhere(sample, s.elsewhere)
	if err != nil {
		t.Fatal(err)
	}
	return diff.Intent{Kind: sample, Spec: block(s.spec), Init: block(s.init), WasSet: s.wasSet, Known: s.wasSet != nil, Elsewhere: elsewhere}
}

func arguments() *rapid.Generator[values.Block] {
	return kindtest.Values(sample.Fields, func(f *kind.Field) bool { return f.Argument })
}

// planned is what Terraform makes of a configuration: Azure's value stays where
// a computed field is left out.
func planned(config, observed values.Block) values.Block {
	out := values.CopyBlock(config)
	for f := range sample.Fields.Arguments() {
		if f.Schema.Computed && out[f.Name] == nil {
			out[f.Name] = observed[f.Name]
		}
	}
	return out
}

func TestMerge(t *testing.T) {
	for reason, tc := range map[string]struct {
		scene
		want        string
		reset, kept []string
	}{
		"an unset field keeps Azure's value, not the default": {scene: scene{azure: `"tier": "Cool"`}, want: `"tier": "Cool"`},
		"a computed field is left to azurerm":                 {scene: scene{azure: `"version": "1"`}},
		"Azure's spelling stays":                              {scene: scene{spec: `"location": "West US"`, azure: `"location": "westus"`}, want: `"location": "westus"`},
		"a block is merged by member": {
			scene: scene{spec: `"network": {"ip_rules": ["b"]}`, azure: `"network": {"default_action": "Deny", "ip_rules": ["a"]}`},
			want:  `"network": {"default_action": "Deny", "ip_rules": ["b"]}`,
		},
		"initProvider plays no part": {scene: scene{init: `"note": "first"`, azure: `"note": "later"`}, want: `"note": "later"`},

		"a removed field is reset":       {scene: scene{azure: `"tier": "Cool"`, wasSet: []string{"tier"}}, reset: []string{"tier"}},
		"unless Azure computes it":       {scene: scene{azure: `"version": "1"`, wasSet: []string{"version"}}, kept: []string{"version"}},
		"or it moved to initProvider":    {scene: scene{init: `"note": "n"`, azure: `"note": "n"`, wasSet: []string{"note"}}, want: `"note": "n"`},
		"a link between resources stays": {scene: scene{spec: `"tags": {"a": "1"}`, azure: `"tags": {"b": "2", "hidden-link:/x": "Resource"}`}, want: `"tags": {"a": "1", "hidden-link:/x": "Resource"}`},
		"removed tags spare others' own": {scene: scene{azure: `"tags": {"a": "1", "b": "2"}`, elsewhere: "tags.b", wasSet: []string{"tags"}}, want: `"tags": {"b": "2"}`, reset: []string{"tags"}},

		"the autoscaler owns the count": {
			scene: scene{spec: `"auto_scaling": true, "node_count": 1`, azure: `"auto_scaling": true, "node_count": 4`}, want: `"auto_scaling": true, "node_count": 4`,
		},
		"until it is switched off": {
			scene: scene{spec: `"auto_scaling": false, "node_count": 1`, azure: `"auto_scaling": true, "node_count": 4`}, want: `"auto_scaling": false, "node_count": 1`,
		},
		"or its switch is removed": {
			scene: scene{spec: `"node_count": 1`, azure: `"auto_scaling": true, "node_count": 4`, wasSet: []string{"auto_scaling"}},
			want:  `"node_count": 1`, reset: []string{"auto_scaling"},
		},
		"but not while something else keeps it on": {
			scene: scene{spec: `"auto_scaling": false, "node_count": 1`, azure: `"auto_scaling": true, "node_count": 4`, elsewhere: "autoScaling"},
			want:  `"auto_scaling": true, "node_count": 4`,
		},
		"something else may own a field": {scene: scene{spec: `"note": "mine"`, azure: `"note": "theirs"`, elsewhere: "note"}, want: `"note": "theirs"`},
		"the spec owns a map, but for keys of others and of initProvider": {
			scene: scene{
				spec: `"tags": {"Team": "a", "owner": "me"}`, init: `"tags": {"born": "1"}`, elsewhere: "tags.owner, tags.hidden-*",
				azure: `"tags": {"team": "b", "owner": "them", "born": "2", "Hidden-link": "x", "stray": "y"}`,
			},
			want: `"tags": {"team": "a", "owner": "them", "born": "2", "Hidden-link": "x"}`,
		},

		"an empty block is satisfied by none":    {scene: scene{spec: `"retention": {}`}},
		"so is one with what Azure implies":      {scene: scene{spec: `"network": {"default_action": "Allow", "ip_rules": []}`}},
		"but a newly added one is sent once":     {scene: scene{spec: `"network": {}`, wasSet: []string{}}, want: `"network": {}`},
		"and one that says something, each time": {scene: scene{spec: `"retention": {"days": 7}`}, want: `"retention": {"days": 7}`},

		"an item inherits from its namesake, not from its place": {
			scene: scene{spec: `"rule": [{"name": "new"}, {"name": "a", "action": "x"}]`, azure: `"rule": [{"name": "a", "action": "y", "priority": 5}]`},
			want:  `"rule": [{"name": "new"}, {"name": "a", "action": "x", "priority": 5}]`,
		},
		"an item that says less leaves another its match": {
			scene: scene{spec: `"grant": [{"role": "a"}, {"role": "a", "scope": "1"}]`, azure: `"grant": [{"role": "a", "scope": "1"}, {"role": "a"}]`},
			want:  `"grant": [{"role": "a"}, {"role": "a", "scope": "1"}]`,
		},
		"a new item of a set inherits nothing": {
			scene: scene{spec: `"grant": [{"role": "c"}, {"role": "a"}]`, azure: `"grant": [{"role": "a", "scope": "1"}, {"role": "b", "scope": "2"}]`},
			want:  `"grant": [{"role": "c"}, {"role": "a", "scope": "1"}]`,
		},
	} {
		got := tc.intent(t).Merge(block(tc.azure))
		if d := cmp.Diff(diff.Merged{Config: block(tc.want), Reset: tc.reset, Kept: tc.kept}, got); d != "" {
			t.Errorf("%s: -want +got:\n%s", reason, d)
		}
	}
}

func TestAnEmptySpecChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		observed := arguments().Draw(t, "observed")
		config := diff.Intent{Kind: sample}.Merge(observed).Config
		if changes := diff.Compare(sample.Fields, observed, planned(config, observed), kind.ForProvider); changes != nil {
			t.Fatal(changes)
		}
	})
}

func TestOneUpdateConverges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := diff.Intent{Kind: sample, Spec: arguments().Draw(t, "spec"), Known: true, WasSet: diff.Paths(sample.Fields, arguments().Draw(t, "earlier spec"))}
		before := arguments().Draw(t, "observed")
		after := kindtest.Sorted(sample.Fields, planned(in.Merge(before).Config, before))
		in.WasSet = in.UserPaths()
		if changes := diff.Compare(sample.Fields, after, planned(in.Merge(after).Config, after), kind.ForProvider); changes != nil {
			t.Fatal(changes)
		}
	})
}

func TestMergeLeavesItsInputsAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec, observed := arguments().Draw(t, "spec"), arguments().Draw(t, "observed")
		before := values.Format([]any{spec, observed})
		diff.Intent{Kind: sample, Spec: spec}.Merge(observed)
		if after := values.Format([]any{spec, observed}); after != before {
			t.Fatal(after)
		}
	})
}

func TestOnlyTheUsersValuesInsistOnAReplacement(t *testing.T) {
	replaces := []diff.Change{{Field: sample.Fields.Find("disk_type"), Replaces: true}}
	observed := block(`"disk_type": "old"`)
	late := scene{spec: `"disk_type": "new"`}.intent(t)
	late.Late = diff.LateOf(sample.Fields, late.Spec)
	for reason, tc := range map[string]struct {
		in   diff.Intent
		want string
	}{
		"a set field":              {scene{spec: `"disk_type": "new"`}.intent(t), "new"},
		"a removed field":          {scene{wasSet: []string{"disk_type"}}.intent(t), "old"},
		"a late-initialised field": {late, "old"},
	} {
		in, yielded := tc.in.Yield(tc.in.Merge(observed), replaces)
		merged := in.Merge(observed)
		if _, again := in.Yield(merged, replaces); merged.Config["disk_type"] != tc.want || yielded != (tc.want == "old") || again {
			t.Errorf("%s: got %v, yielded %t and again %t", reason, merged.Config, yielded, again)
		}
	}
}
