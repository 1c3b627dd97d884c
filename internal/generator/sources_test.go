package generator

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/providerazure/provider-azure/internal/generator/derive/derivetest"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// wellWith gives the well one more argument.
func wellWith(name string, s *schema.Schema, sources ...Source) Input {
	in := input()
	in.Resources[well].Schema[name], in.Family.Sources = s, sources
	return in
}

func anyID() *schema.Schema {
	s := derivetest.Fixed()
	s.ValidateFunc = func(v any, key string) ([]string, []error) {
		if strings.HasPrefix(v.(string), "/") {
			return nil, nil
		}
		return derivetest.IDOf("/").ValidateFunc(v, key)
	}
	return s
}

func TestOtherIDsGetIncidentalReferences(t *testing.T) {
	text := derivetest.Fixed
	for name, c := range map[string]struct {
		field   string
		schema  *schema.Schema
		sources []Source
		want    string
	}{
		"a name that ends in a resource's": {"upper_farm_barn_id", text(), nil, `Resource: "azurerm_farm_barn", Reads: "id"`},
		"a validator that takes any ID":    {"target_id", anyID(), nil, `Resource: "", Reads: "id"`},
		"a declared source":                {"owner_id", text(), []Source{IDOf(farm, "well:own*")}, `Resource: "azurerm_farm", Reads: "id"`},
		"one for a field that is no ID":    {"label", text(), []Source{ValueOf(farm, "acres", "label")}, `Resource: "azurerm_farm", Reads: "acres"`},
		"a reason against what is derived": {"upper_farm_id", text(), []Source{NoSource("It is a number.", "upper_farm_id")}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			files := generate(t, wellWith(c.field, c.schema, c.sources...))
			catalog, path := string(files["config/catalog/water/zz_member.go"]), `{Path: "`+c.field+`", `
			if offered := strings.Contains(catalog, path+c.want); offered != (c.want != "") {
				t.Errorf("want %q in:\n%s", c.want, catalog)
			}
			if example := string(files["examples/generated/water/well.yaml"]); strings.Count(example, "Ref:") != 1 {
				t.Errorf("the example follows more than its group:\n%s", example)
			}
			if crd := string(files["package/crds/water.azure.m.upbound.io_wells.yaml"]); strings.Count(crd, "is a required parameter") != 1 {
				t.Errorf("admission does not demand the field:\n%s", crd)
			}
		})
	}
}

func TestEveryIDHasAReferenceOrAReason(t *testing.T) {
	text := derivetest.Fixed
	for want, in := range map[string]Input{
		`"owner_id" holds an ID, but no reference`: wellWith("owner_id", text()),
		`nothing uses "ownr_id"`:                   wellWith("note", text(), AnyID("ownr_id")),
		`nothing uses "upper_farm_id"`:             wellWith("upper_farm_id", text(), IDOf(farm, "upper_farm_id")),
		"the family does not ship it":              wellWith("owner_id", text(), IDOf(trough, "owner_id")),
		"validator refuses its IDs":                wellWith("owner_id", derivetest.IDOf(derivetest.Well+"/pumps/mypump"), IDOf(farm, "owner_id")),
		`its status has no "token"`:                wellWith("owner_id", text(), ValueOf(farm, "token", "owner_id")),
	} {
		if _, err := Generate(in); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
