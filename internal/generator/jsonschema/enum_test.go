package jsonschema_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	validator "github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/generator/jsonschema"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/schema"
)

// caseless is the validator of an enumeration that ignores letter case.
type caseless struct{ kindtest.OneOf }

func (c caseless) Complaint(v any) string {
	if slices.ContainsFunc(c.OneOf, func(allowed string) bool { return strings.EqualFold(allowed, v.(string)) }) {
		return ""
	}
	return "not allowed"
}

func TestEnumerationsPassWhatTheProviderDoes(t *testing.T) {
	text := func(facts schema.Facts) *schema.Field {
		return &schema.Field{Type: schema.TypeString, Optional: true, Facts: facts}
	}
	sizes := schema.Facts{Validator: kindtest.OneOf{"S", "L"}}
	k, err := kind.Build(
		declare.Resource("thing", declare.Name("/things/{name}"),
			declare.Renamed("old_size", "size"), declare.Ignored("unused", nil, "nothing reads it"), declare.Respelt(strings.ToUpper, "respelt"),
			declare.Translated("worded", declare.Text(), "size", map[string]string{"Small": "S"})),
		&kind.Family{Index: kind.Index{{Resource: "thing", Member: "things", Name: "Thing", Plural: "things"}}},
		kindtest.Members{
			"name": declare.Text(), "size": text(sizes), "unused": text(sizes), "respelt": text(sizes),
			"defaulted": text(schema.Facts{Validator: sizes.Validator, Default: "S"}),
			"version":   text(schema.Facts{Validator: caseless{kindtest.OneOf{"V1.0", "*"}}}),
			"by_name":   {Type: schema.TypeMap, Optional: true, Item: declare.Text(), Facts: sizes},
		})
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(jsonschema.For(crd.For(k, true), k)[k.GVK(true)].Properties["spec"].Properties["forProvider"])
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := validator.UnmarshalJSON(bytes.NewReader(encoded))
	if err != nil {
		t.Fatal(err)
	}
	compiler := validator.NewCompiler()
	if err := compiler.AddResource("thing.json", decoded); err != nil {
		t.Fatal(err)
	}
	forProvider := compiler.MustCompile("thing.json")
	for spec, want := range map[string]bool{
		`{"size": "S"}`: true, `{"size": "s"}`: false, `{"size": ""}`: true, `{"defaulted": ""}`: false,
		`{"version": "v1.0"}`: true, `{"version": "*"}`: true, `{"version": null}`: true, `{"version": "v1x0"}`: false, `{"version": "v1.0.1"}`: false,
		`{"respelt": "s"}`: true, `{"respelt": "m"}`: false,
		`{"oldSize": "L"}`: true, `{"oldSize": "M"}`: false, `{"worded": "Small"}`: true, `{"unused": "M"}`: true,
		`{"byName": {"a": "S"}}`: true, `{"byName": {"a": "M"}}`: false,
	} {
		if err := forProvider.Validate(kindtest.JSON(spec)); (err == nil) != want {
			t.Errorf("%s: got %v, want it to pass: %t", spec, err, want)
		}
	}
}
