package diff_test

import (
	stdcmp "cmp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

var sample = kindtest.Sample()

// A scene is an intent and Azure's values, as the insides of JSON objects.
type scene struct {
	spec, init, azure, elsewhere string
	wasSet                       []string
	// late is the part of the spec that a provider put there.
	late string
	// declared refines the sample kind.
	declared declare.Option
	schemas  kindtest.Schema
}

func block(members string) values.Block { return kindtest.JSON("{" + members + "}") }

func (s scene) intent(t *testing.T) diff.Intent {
	t.Helper()
	k := s.schemas.Sample()
	if s.declared != nil {
		k = s.schemas.Sample(s.declared)
	}
	elsewhere, err := diff.ParseElsewhere(k, s.elsewhere)
	if err != nil {
		t.Fatal(err)
	}
	return diff.Intent{
		Kind: k, Spec: values.Overlay(block(s.late), block(s.spec)), Init: block(s.init), WasSet: s.wasSet, Known: s.wasSet != nil,
		Late: diff.LateOf(k.Fields, block(s.late)), Elsewhere: elsewhere,
	}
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

func TestMerge(t *testing.T) { kindtest.WithAndWithoutFacts(t, testMerge) }

func testMerge(t *testing.T, schemas kindtest.Schema) {
	raised := declare.AzureRaises("ratio", declare.WhenSet("note"), stdcmp.Compare[float64])
	steady := declare.AzureOwns("ratio", declare.WhenSteady("note"))
	for reason, tc := range map[string]struct {
		scene
		want                 string
		reset, kept, gaveWay []string
		// withoutFacts is what is wanted instead where no conflict is known. The driver then refuses it.
		withoutFacts string
	}{
		"an unset field keeps Azure's value, not the default":               {scene: scene{azure: `"tier": "Cool"`}, want: `"tier": "Cool"`},
		"a computed field is left to azurerm, unless it may have a default": {scene: scene{azure: `"version": "1"`}, withoutFacts: `"version": "1"`},
		"Azure's spelling stays":                                            {scene: scene{spec: `"location": "West US"`, azure: `"location": "westus"`}, want: `"location": "westus"`},
		"a block is merged by member": {
			scene: scene{spec: `"network": {"ip_rules": ["b"]}`, azure: `"network": {"default_action": "Deny", "ip_rules": ["a"]}`},
			want:  `"network": {"default_action": "Deny", "ip_rules": ["b"]}`,
		},
		"initProvider plays no part": {scene: scene{init: `"note": "first"`, azure: `"note": "later"`}, want: `"note": "later"`},

		"a removed field is reset":       {scene: scene{azure: `"tier": "Cool"`, wasSet: []string{"tier"}}, reset: []string{"tier"}},
		"unless Azure computes it":       {scene: scene{azure: `"version": "1"`, wasSet: []string{"version"}}, kept: []string{"version"}, withoutFacts: `"version": "1"`},
		"or it moved to initProvider":    {scene: scene{init: `"note": "n"`, azure: `"note": "n"`, wasSet: []string{"note"}}, want: `"note": "n"`},
		"a link between resources stays": {scene: scene{spec: `"tags": {"a": "1"}`, azure: `"tags": {"b": "2", "hidden-link:/x": "Resource"}`}, want: `"tags": {"a": "1", "hidden-link:/x": "Resource"}`},
		"removed tags spare others' own": {scene: scene{azure: `"tags": {"a": "1", "b": "2"}`, elsewhere: "tags.b", wasSet: []string{"tags"}}, want: `"tags": {"b": "2"}`, reset: []string{"tags"}},

		"a removed list is emptied, although azurerm calls it computed": {
			scene: scene{azure: `"addresses": ["a"]`, wasSet: []string{"addresses"}}, want: `"addresses": []`, reset: []string{"addresses"},
		},
		"or gets what Azure implies": {
			scene: scene{azure: `"addresses": ["a"]`, wasSet: []string{"addresses"}, declared: declare.Implied("addresses", []any{"x"})}, want: `"addresses": ["x"]`, reset: []string{"addresses"},
		},
		"unless Azure fills it": {scene: scene{azure: `"addresses": ["a"]`, wasSet: []string{"addresses"}, declared: declare.AzureFills("addresses")}, kept: []string{"addresses"}, withoutFacts: `"addresses": ["a"]`},
		"children that others added to it stay": {
			scene: scene{azure: `"peer": [{"name": "Mine"}, {"name": "theirs"}]`, wasSet: []string{"peer", "peer[mine].name"}}, want: `"peer": [{"name": "theirs"}]`, reset: []string{"peer"},
		},
		"a block that Azure always has loses its members": {
			scene: scene{azure: `"retention": {"days": 7}`, wasSet: []string{"retention", "retention.days"}}, want: `"retention": {}`, reset: []string{"retention.days"},
		},

		"a late value is not enforced": {scene: scene{late: `"tier": "Hot"`, azure: `"tier": "Cool"`}, want: `"tier": "Cool"`},
		"nor does it keep a removed block": {
			scene: scene{late: `"network": {"default_action": "Deny"}`, azure: `"network": {"default_action": "Deny"}`, wasSet: []string{"network", "network.ip_rules"}}, reset: []string{"network"},
		},
		"but it completes a block that Azure lacks": {
			scene: scene{spec: `"network": {"ip_rules": ["a"]}`, late: `"network": {"default_action": "Deny"}`}, want: `"network": {"default_action": "Deny", "ip_rules": ["a"]}`,
		},

		"an unset field gives way to a set one":    {scene: scene{spec: `"dns_prefix": "a"`, azure: `"dns_name": "b"`}, want: `"dns_prefix": "a"`, gaveWay: []string{"dns_name"}, withoutFacts: `"dns_prefix": "a", "dns_name": "b"`},
		"whichever of the two states the conflict": {scene: scene{spec: `"dns_name": "b"`, azure: `"dns_prefix": "a"`}, want: `"dns_name": "b"`, gaveWay: []string{"dns_prefix"}, withoutFacts: `"dns_prefix": "a", "dns_name": "b"`},
		"also inside an item": {
			scene: scene{spec: `"grant": [{"role": "a"}]`, azure: `"grant": [{"scope": "1"}]`, declared: declare.OneOf("grant", "role", "scope")},
			want:  `"grant": [{"role": "a"}]`, gaveWay: []string{"grant[#0].scope"},
		},
		"but not to a late one":            {scene: scene{late: `"dns_prefix": "a"`, azure: `"dns_name": "b"`}, want: `"dns_name": "b"`},
		"nor if something else manages it": {scene: scene{spec: `"dns_prefix": "a"`, azure: `"dns_name": "b"`, elsewhere: "dnsName"}, want: `"dns_name": "b", "dns_prefix": "a"`},

		"what Azure has raised stays":        {scene: scene{spec: `"note": "on", "ratio": 1`, azure: `"ratio": 2`, declared: raised}, want: `"note": "on", "ratio": 2`},
		"the user may raise it further":      {scene: scene{spec: `"note": "on", "ratio": 3`, azure: `"ratio": 2`, declared: raised}, want: `"note": "on", "ratio": 3`},
		"and lower it where Azure would not": {scene: scene{spec: `"ratio": 1`, azure: `"ratio": 2`, declared: raised}, want: `"ratio": 1`},
		"Azure owns a field while another is steady": {
			scene: scene{spec: `"note": "on", "ratio": 1`, azure: `"note": "on", "ratio": 2`, declared: steady}, want: `"note": "on", "ratio": 2`,
		},
		"but not through a change of that": {scene: scene{spec: `"note": "new", "ratio": 1`, azure: `"note": "on", "ratio": 2`, declared: steady}, want: `"note": "new", "ratio": 1`},
		"a block that Azure adds stays": {
			scene: scene{spec: `"rule": [{"name": "a"}]`, azure: `"rule": [{"name": "az", "action": "x"}, {"name": "az2"}]`, declared: declare.AzureAdds("az", "rule")},
			want:  `"rule": [{"name": "a"}, {"name": "az", "action": "x"}]`,
		},
		"items and keys that Azure adds stay": {
			scene: scene{spec: `"zones": ["b"], "labels": {}`, azure: `"zones": ["az/1", "a"], "labels": {"az/1": "x", "a": "y"}`, declared: declare.AzureAdds("az/", "zones", "labels")},
			want:  `"zones": ["az/1", "b"], "labels": {"az/1": "x"}`,
		},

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
		if tc.schemas = schemas; schemas.NoFacts && tc.withoutFacts != "" {
			tc.want, tc.gaveWay = tc.withoutFacts, nil
		}
		got := tc.intent(t).Merge(block(tc.azure))
		if d := cmp.Diff(diff.Merged{Config: block(tc.want), Reset: tc.reset, Kept: tc.kept, GaveWay: tc.gaveWay}, got); d != "" {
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
	for reason, tc := range map[string]struct {
		in   diff.Intent
		want string
	}{
		"a set field":             {scene{spec: `"disk_type": "new"`}.intent(t), "new"},
		"a removed field":         {scene{wasSet: []string{"disk_type"}}.intent(t), "old"},
		"one that would give way": {scene{spec: `"note": "n"`, declared: declare.OneOf("", "note", "disk_type")}.intent(t), "old"},
	} {
		in, yielded := tc.in.Yield(tc.in.Merge(observed), replaces)
		merged := in.Merge(observed)
		if _, again := in.Yield(merged, replaces); merged.Config["disk_type"] != tc.want || yielded != (tc.want == "old") || again {
			t.Errorf("%s: got %v, yielded %t and again %t", reason, merged.Config, yielded, again)
		}
	}
}

func TestLateValuesChangeNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec, observed := arguments().Draw(t, "spec"), arguments().Draw(t, "observed")
		in := diff.Intent{Kind: sample, Spec: spec, Late: diff.LateOf(sample.Fields, spec)}
		for _, c := range diff.Compare(sample.Fields, observed, planned(in.Merge(observed).Config, observed), kind.ForProvider) {
			if in.Late.Covers(c.Field.Path, values.Get(spec, c.Field.Path)) {
				t.Fatal(c)
			}
		}
	})
}

func TestOnlyTheUsersValuesAreConfigured(t *testing.T) {
	const azure = `"location": "x", "tier": "Cool", "version": "1", "zones": ["1"], "network": {"default_action": "Deny"}, "rule": [{"name": "a", "action": "y", "priority": 5}]`
	for reason, tc := range map[string]struct {
		scene
		want string
	}{
		"what azurerm requires, and no more":  {scene{}, `"location": "x"`},
		"not a late value":                    {scene{late: `"tier": "Cool"`}, `"location": "x"`},
		"one from initProvider, as it is now": {scene{init: `"tier": "Hot"`}, `"location": "x", "tier": "Cool"`},
		"the members that are set": {
			scene{spec: `"network": {"ip_rules": ["a"]}, "rule": [{"name": "a"}]`}, `"location": "x", "network": {"ip_rules": ["a"]}, "rule": [{"name": "a"}]`,
		},
		"and what an update would drop": {scene{spec: `"rule": [{"name": "a"}]`, declared: declare.SentIfConfigured("rule.priority")}, `"location": "x", "rule": [{"name": "a", "priority": 5}]`},
		"also if it is computed":        {scene{declared: declare.SentIfConfigured("version")}, `"location": "x", "version": "1"`},
	} {
		in := tc.intent(t)
		if d := cmp.Diff(block(tc.want), in.Configured(in.Merge(block(azure)))); d != "" {
			t.Errorf("%s: -want +got:\n%s", reason, d)
		}
	}
}

func TestARemovalIsRememberedAndChecked(t *testing.T) {
	in := scene{spec: `"note": "n"`, wasSet: []string{"network", "network.ip_rules", "note", "tier"}}.intent(t)
	if got := in.Pending([]string{"network.ip_rules"}); !slices.Equal(got, []string{"network", "network.ip_rules"}) {
		t.Errorf("the pending paths are %q", got)
	}
	in = scene{wasSet: []string{"addresses"}}.intent(t)
	for reason, tc := range map[string]struct {
		azure   string
		changes []diff.Change
		stuck   bool
	}{
		"Azure has it, and azurerm sees no change": {`"addresses": ["a"]`, nil, true},
		"a change is on its way":                   {`"addresses": ["a"]`, []diff.Change{{Field: sample.Fields.Find("addresses")}}, false},
		"it is gone":                               {`"addresses": []`, nil, false},
	} {
		if got := in.InForce(in.Merge(block(tc.azure)), block(tc.azure), tc.changes); (got != nil) != tc.stuck {
			t.Errorf("%s: got %q", reason, got)
		}
	}
}

func TestWhenAnAcceptedRemovalIsDone(t *testing.T) {
	for reason, tc := range map[string]struct {
		field, old  string
		moved, gone bool
	}{
		"Azure has kept the user's value":       {"note", `"v": "mine"`, false, false},
		"it has put its own default there":      {"note", `"v": "theirs"`, true, true},
		"a block is left, and says nothing":     {"network", `"v": {"defaultAction": "", "ipRules": []}`, false, true},
		"a block has changed, and kept an item": {"network", `"v": {"defaultAction": "Allow", "ipRules": ["a"]}`, true, false},
		"a list has lost only some":             {"addresses", `"v": ["a"]`, true, false},
	} {
		if got := diff.Gone(diff.Change{Field: sample.Fields.Find(tc.field), Old: block(tc.old)["v"]}, tc.moved); got != tc.gone {
			t.Errorf("%s: got %t", reason, got)
		}
	}
}

func TestASwitchThatIsOffDoesNotStandBesideItsRival(t *testing.T) {
	fields := kindtest.Members{"key": declare.Text(), "use_identity": declare.Flag()}
	fields["use_identity"].Default, fields["use_identity"].ConflictsWith = false, []string{"key"}
	k, err := kind.Build(declare.Resource("thing", declare.FullID()), &kind.Family{}, fields)
	if err != nil {
		t.Fatal(err)
	}
	for spec, want := range map[string]string{`{"key": "new"}`: `{"key":"new"}`, `{}`: `{"key":"old","use_identity":false}`} {
		got := diff.Intent{Kind: k, Spec: kindtest.JSON(spec)}.Merge(values.Block{"key": "old", "use_identity": false})
		if values.Format(got.Config) != want || got.GaveWay != nil {
			t.Errorf("with the spec %s: got %+v, want %s", spec, got, want)
		}
	}
}
