package plugin

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// attr writes an attribute as the protocol does.
func attr(name, ctyType string, flags ...string) string {
	text := fmt.Sprintf(`{"name": %q, "type": %q`, name, base64.StdEncoding.EncodeToString([]byte(ctyType)))
	for _, flag := range flags {
		text += fmt.Sprintf(`, %q: true`, flag)
	}
	return text + "}"
}

func nestedAttr(name, nesting string, members ...string) string {
	return fmt.Sprintf(`{"name": %q, "optional": true, "nested_type": {"nesting": %q, "attributes": [%s]}}`, name, nesting, strings.Join(members, ","))
}

var (
	computedID = attr("id", `"string"`, "optional", "computed")
	member     = attr("member", `"string"`, "optional")
)

// build makes a kind from stored schemas, so it starts no process.
func build(attributes []string, options ...declare.Option) (*Driver, *kind.Kind, error) {
	stored := `{"resource_schemas": {"thing": {"block": {"attributes": [` + strings.Join(attributes, ",") + `], "block_types": [
		{"type_name": "timeouts", "nesting": "SINGLE", "block": {"attributes": [` + member + `]}},
		{"type_name": "one", "nesting": "LIST", "max_items": "1", "block": {"attributes": [` + member + `]}},
		{"type_name": "several", "nesting": "SET", "block": {"attributes": [` + member + `]}}]}}}}`
	d := New(Plugin{Name: "acme", Schemas: []byte(stored), Hooks: []string{"known"}}, logr.Discard())
	k, err := kind.Build(declare.Resource("thing", append(options, declare.AssignedID())...), &kind.Family{}, d)
	return d, k, err
}

func TestValuesSurviveTheProtocol(t *testing.T) {
	d, k, err := build([]string{
		computedID, attr("number", `"number"`, "optional"), attr("tags", `["map", "string"]`, "optional"), attr("grid", `["list", ["list", "bool"]]`, "optional"),
		attr("object", `["object", {"a": "string"}]`, "optional"), attr("objects", `["set", ["object", {"a": ["set", "number"]}]]`, "optional"),
		nestedAttr("single", "SINGLE", member, nestedAttr("list", "LIST", member)), attr("once", `"string"`, "optional", "write_only"),
	}, declare.Hooked("known"))
	if err != nil {
		t.Fatal(err)
	}
	if k.Fields.Find("timeouts") != nil || k.Fields.Find("once") != nil || k.Fields.Find("id").Argument {
		t.Error("it offers what only Terraform's users can set")
	}
	rapid.Check(t, func(t *rapid.T) {
		want := kindtest.Values(k.Fields, func(*kind.Field) bool { return true }).Draw(t, "values")
		got, err := d.RoundTrip(k, want)
		if diff := cmp.Diff(kindtest.Sorted(k.Fields, want), kindtest.Sorted(k.Fields, got)); diff != "" || err != nil {
			t.Fatal(diff, err)
		}
	})
}

func TestAnObjectCanBeShownAsAList(t *testing.T) {
	d, k, err := build([]string{computedID, nestedAttr("single", "SINGLE", member)}, declare.Shaped(declare.List, "single"))
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"single":[{"member":"a"}]}`
	if got, err := d.RoundTrip(k, kindtest.JSON(want)); values.Format(got) != want {
		t.Errorf("got %v and %v", got, err)
	}
}

func TestTypesThatTheModelLacksAreRefused(t *testing.T) {
	for reason, tc := range map[string]struct {
		attributes []string
		want       string
	}{
		"any type":            {[]string{computedID, attr("odd", `"dynamic"`)}, `its field "odd"`},
		"a tuple":             {[]string{computedID, attr("odd", `["tuple", ["string"]]`)}, `its field "odd"`},
		"a map of objects":    {[]string{computedID, attr("odd", `["map", ["object", {}]]`)}, `its field "odd"`},
		"a nested map":        {[]string{computedID, nestedAttr("odd", "MAP", member)}, `its field "odd"`},
		"one deep down":       {[]string{computedID, nestedAttr("outer", "LIST", attr("odd", `["list", "dynamic"]`))}, `its field "outer.odd"`},
		"no ID":               {[]string{member}, `no text "id"`},
		"a number as its ID":  {[]string{attr("id", `"number"`, "computed")}, `no text "id"`},
		"an ID that is given": {[]string{attr("id", `"string"`, "required")}, `no text "id"`},
	} {
		if _, _, err := build(tc.attributes); err == nil || !strings.Contains(err.Error(), tc.want) || !strings.Contains(err.Error(), "remove the declaration") {
			t.Errorf("%s: got %v", reason, err)
		}
	}
}

func TestDeclarationsThatNeedAzurermAreRefused(t *testing.T) {
	for want, option := range map[string]declare.Option{
		"a hook": declare.Hooked("unknown"), "Rotates": declare.Rotates(declare.Rotation{}), "HoldsResources": declare.HoldsResources(),
		"Resubmit": declare.Resubmit(), "IfOmitted": declare.IfOmitted("a", 1), "a sort": declare.OfSort("kind", "a"), "Carries": declare.Carries("a"),
		"ExistsWith": declare.ExistsWith("a"), "DeniedIfMissing": declare.DeniedIfMissing(), "FoundBy": declare.FoundBy(nil),
		"a data plane": declare.InDataPlaneOf("shelves", "1"), "a soft-deleted lookup": declare.SoftDeletesTo(declare.Tombstone{}),
	} {
		_, _, err := build([]string{computedID}, option)
		if err == nil || !strings.Contains(err.Error(), "it declares "+want+", which the plugin acme can't honour; remove that") {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

func TestWhatAPluginFillsInIsFoundAtAnyDepth(t *testing.T) {
	members := []string{member, attr("mode", `"string"`, "optional", "computed"), attr("label", `"string"`, "computed")}
	_, k, err := build([]string{computedID, nestedAttr("single", "SINGLE", members...), nestedAttr("set", "SET", members...)})
	if err != nil {
		t.Fatal(err)
	}
	config := kindtest.JSON(`{"single": {}, "set": [{"member": "new"}, {"member": "b"}]}`)
	prior := kindtest.JSON(`{"id": "i", "single": {"label": "s"}, "set": [{"member": "a", "label": "a"}, {"member": "b", "label": "b"}]}`)
	if got := values.Format(expected(k.Fields, config, prior)); got != `{"id":"i","set":[{"member":"new"},{"label":"b","member":"b"}],"single":{"label":"s"}}` {
		t.Errorf("it expects %s", got)
	}
	if got := values.Format(proposed(k.Fields, config, prior)); got != `{"id":"i","set":[{"member":"new"},{"member":"b"}],"single":{"label":"s"}}` {
		t.Errorf("it proposes %s", got)
	}
	planned := kindtest.JSON(`{"single": {"mode": "on"}, "set": [{"member": "b", "mode": "on"}, {"member": "new", "mode": "on"}]}`)
	const want = `{"id":"i","set":[{"label":"a","member":"a"},{"label":"b","member":"b","mode":"on"}],"single":{"label":"s","mode":"on"}}`
	if !addDefaults(k.Fields, prior, config, planned) || values.Format(prior) != want {
		t.Errorf("with the defaults, it starts from %s", values.Format(prior))
	}
}
