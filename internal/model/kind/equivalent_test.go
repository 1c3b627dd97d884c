package kind_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
)

func TestEquivalent(t *testing.T) {
	const guid, upperGUID = `"0ab0b1a8-8aac-4efd-b8c2-3ee1fb270be8"`, `"0AB0B1A8-8AAC-4EFD-B8C2-3EE1FB270BE8"`
	for reason, tc := range map[string]struct {
		field, a, b string
		same        bool
	}{
		"a location's display name":      {"location", `"West Europe"`, `"westeurope"`, true},
		"another location":               {"location", `"West US"`, `"westus2"`, false},
		"the case of a group":            {"resource_group_name", `"Prod"`, `"prod"`, true},
		"the case of an enumeration":     {"tier", `"Hot"`, `"hot"`, true},
		"the case of an ID":              {"note", `"/subscriptions/s/resourceGroups/g"`, `"/subscriptions/s/resourcegroups/G"`, true},
		"the case of a GUID":             {"note", guid, upperGUID, true},
		"the case of free text":          {"note", `"Hello"`, `"hello"`, false},
		"the case of a secret":           {"password", guid, upperGUID, false},
		"the layout of JSON":             {"policy", `"{\"a\": 1, \"b\": 2}"`, `"{\"b\":2,\"a\":1}"`, true},
		"other JSON":                     {"policy", `"{\"a\": 1}"`, `"{\"a\": 2}"`, false},
		"text that happens to be JSON":   {"note", `"1.0"`, `"1"`, false},
		"the order of a set":             {"zones", `["1", "2"]`, `["2", "1"]`, true},
		"a subset":                       {"zones", `["1"]`, `["2", "1"]`, false},
		"the order of a list":            {"ports", `[1, 2]`, `[2, 1]`, false},
		"the order of a set of blocks":   {"grant", `[{"role": "a"}, {"role": "b"}]`, `[{"role": "b", "scope": ""}, {"role": "a"}]`, true},
		"an empty list and none":         {"ports", `[]`, `null`, true},
		"false and nothing":              {"auto_scaling", `false`, `null`, true},
		"an empty block and none":        {"network", `{}`, `null`, false},
		"the case of a tag's name":       {"tags", `{"Team": "a"}`, `{"team": "a"}`, true},
		"the case of a tag's value":      {"tags", `{"team": "A"}`, `{"team": "a"}`, false},
		"the case of another map's key":  {"labels", `{"Team": "a"}`, `{"team": "a"}`, false},
		"an empty tag and a missing one": {"tags", `{"a": "1", "b": ""}`, `{"a": "1"}`, false},
	} {
		f, pair := kindtest.Sample().Fields.Find(tc.field), kindtest.JSON(`{"a": `+tc.a+`, "b": `+tc.b+`}`)
		if f.Equivalent(pair["a"], pair["b"]) != tc.same || f.Equivalent(pair["b"], pair["a"]) != tc.same {
			t.Errorf("%s: want %t both ways", reason, tc.same)
		}
	}
}

func TestSpellKeepsTheMeaning(t *testing.T) {
	k := kindtest.Sample()
	rapid.Check(t, func(t *rapid.T) {
		want, have := kindtest.Values(k.Fields, anyField).Draw(t, "want"), kindtest.Values(k.Fields, anyField).Draw(t, "have")
		for f := range k.Fields.Arguments() {
			if !f.IsBlock() && !f.Equivalent(want[f.Name], f.Spell(want[f.Name], have[f.Name])) {
				t.Fatalf("%s changed", f.Name)
			}
		}
	})
}

func TestSpellTakesAzuresItems(t *testing.T) {
	got := kindtest.Sample().Fields.Find("zones").Spell([]any{"/subscriptions/A", "new"}, []any{"old", "/subscriptions/a"})
	if diff := cmp.Diff([]any{"/subscriptions/a", "new"}, got); diff != "" {
		t.Error(diff)
	}
}
