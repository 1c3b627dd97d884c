package unknown_test

import (
	"errors"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/entrakinds"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

var standIn = unknown.Until("Unit default/Sales exists")

// A complaining driver has one fault for any arguments.
type complaining struct {
	driver.Driver

	fault driver.Fault
}

func (c complaining) Validate(*kind.Kind, values.Block) driver.Faults { return driver.Faults{c.fault} }

func TestATolerantDriverReportsOnlyWhatAStandInCannotCause(t *testing.T) {
	arguments := values.Block{
		"id": standIn, "name": "web", "ids": []any{"odd", standIn},
		"rule": []any{values.Block{"id": "strange", "key": "a"}, values.Block{"id": standIn}},
	}
	for reason, tc := range map[string]struct {
		field, text string
		reported    bool
	}{
		"a message may quote the stand-in":         {"id", "spec.forProvider.id: " + standIn + " is no UUID", false},
		"or not":                                   {"id", "spec.forProvider.id: it is no UUID", false},
		"or name its own field again":              {"rule.id", "spec.forProvider.rule[1].id: spec.forProvider.rule.id is no UUID.", false},
		"a set's fault may be of any item":         {"rule", "spec.forProvider.rule: spec.forProvider.rule[0].id has a fault", false},
		"another field's fault counts":             {"name", "spec.forProvider.name: it is too short", true},
		"also beside a stand-in in a block":        {"rule.key", "spec.forProvider.rule[0].key: it is too short", true},
		"and that of another item of a list":       {"ids", `spec.forProvider.ids[0]: "odd" is no UUID`, true},
		"and that of the field in another block":   {"rule.id", `spec.forProvider.rule[0].id: "strange" is no UUID`, true},
		"a conflict holds whatever the value":      {"id", "spec.forProvider.id: conflicts with spec.forProvider.ids", true},
		"a plugin's failure may quote any request": {"", "the plugin has crashed on " + standIn, true},
	} {
		d := unknown.Tolerant(complaining{fault: driver.Fault{Field: tc.field, Err: errors.New(tc.text)}})
		if got := len(d.Validate(nil, arguments)) > 0; got != tc.reported {
			t.Errorf("%s: reported is %t", reason, got)
		}
	}
}

func TestNoValidatorOfThePluginRefusesAStandIn(t *testing.T) {
	set := entrakinds.WithPlugin(t)
	for _, entry := range catalog.Entries() {
		if entry.Member != family.Entra {
			continue
		}
		k, err := set.Find(entry.GVK(true).GroupKind())
		if err != nil {
			t.Fatal(err)
		}
		for f := range k.Fields.All() {
			if !f.Argument || f.IsBlock() || (f.Ref == nil && !f.Sensitive) {
				continue
			}
			for _, fault := range set.Driver(k.Member).Validate(k, onlyStandInAt(k, f)) {
				if fault.Field == "" || fault.Field == f.Path || unknown.In(fault.Err.Error()) {
					t.Errorf("%s with a stand-in for %s: %v", k.Resource, f.Path, fault.Err)
				}
			}
		}
	}
}

func onlyStandInAt(k *kind.Kind, f *kind.Field) values.Block {
	var v any = standIn
	for {
		if f.IsList() {
			v = []any{v}
		}
		parent, _ := values.Split(f.Path)
		if parent == "" {
			return values.Block{f.Name: v}
		}
		v, f = values.Block{f.Name: v}, k.Fields.Find(parent)
	}
}

func TestAKindsOwnFunctionsLeaveAStandInAlone(t *testing.T) {
	set := entrakinds.WithoutPlugin(t)
	find := func(service, name string) *kind.Kind {
		k, err := set.Find(schema.GroupKind{Group: service + "." + family.EntraDomain, Kind: name})
		if err != nil {
			t.Fatal(err)
		}
		return k
	}
	for reason, tc := range map[string]struct {
		spell    func(string) string
		in, want string
	}{
		"a respelling":       {find("administrativeunits", "Member").Fields.Find("administrative_unit_object_id").Respell, "/units/A", "a"},
		"a spelling for IDs": {find("serviceprincipals", "ClaimsMappingPolicyAssignment").Fields.Find("claims_mapping_policy_id").InID, "/policies/a", "a"},
	} {
		if kept, other := tc.spell(standIn), tc.spell(tc.in); kept != standIn || other != tc.want {
			t.Errorf("%s gives %q and %q", reason, kept, other)
		}
	}
	if f := find("applications", "Password").Fields.Find("end_date_relative"); f.Vet(standIn) != nil || f.Vet("soon") == nil {
		t.Errorf("a refusal gives %v for a stand-in, and %v for a wrong value", f.Vet(standIn), f.Vet("soon"))
	}
	for clientID, searches := range map[string]bool{standIn: false, "known": true} {
		var searched bool
		var list declare.Lister = func(string, string, string) ([]values.Block, error) {
			searched = true
			return nil, nil
		}
		if _, err := find("serviceprincipals", "Principal").Declared.Identity.Lookup.Find(list, values.Block{"client_id": clientID}); err != nil || searched != searches {
			t.Errorf("a lookup of %s: searched is %t, with the error %v", clientID, searched, err)
		}
	}
}
