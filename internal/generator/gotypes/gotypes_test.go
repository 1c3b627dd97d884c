package gotypes_test

import (
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/generator/gotypes"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
)

// declared has each alias's target, and each field's type under "Struct.Field".
func declared(types gotypes.Types) map[string]string {
	all := map[string]string{}
	for _, a := range types.Aliases {
		all[a.Name] = a.Of
	}
	for _, s := range types.Structs {
		for _, f := range s.Fields {
			all[s.Name+"."+f.Name] = f.Type
		}
	}
	return all
}

func TestTypesFollowTheFields(t *testing.T) {
	k := kindtest.Sample(declare.OutsideRef("note", "storage", "Account"), declare.OutsideRef("zones", "network", "Zone"), declare.Sensitive("dns_name"))
	var got [2]map[string]string
	for i, namespaced := range []bool{true, false} {
		types, err := gotypes.For(k, namespaced)
		if err != nil {
			t.Fatal(err)
		}
		got[i] = declared(types)
	}
	// Each row has the namespaced type, then the cluster-scoped one.
	for name, want := range map[string][2]string{
		"ThingParameters.NodeCount":         {"*float64", "*float64"},
		"ThingParameters.Ports":             {"[]float64", "[]float64"},
		"ThingParameters.Tags":              {"map[string]string", "map[string]string"},
		"ThingParameters.Network":           {"*ThingParameters_Network", "*ThingParameters_Network"},
		"ThingParameters.Rule":              {"[]ThingParameters_Rule", "[]ThingParameters_Rule"},
		"ThingParameters.NoteRef":           {"*reference.NamespacedReference", "*reference.Reference"},
		"ThingParameters.ZonesRefs":         {"[]reference.NamespacedReference", "[]reference.Reference"},
		"ThingParameters.ZonesSelector":     {"*reference.NamespacedSelector", "*reference.Selector"},
		"ThingParameters.DNSName":           {"*string", "*string"},
		"ThingParameters.DNSNameSecretRef":  {"*xpv2.LocalSecretKeySelector", "*xpv2.SecretKeySelector"},
		"ThingParameters.SettingsSecretRef": {"*xpv2.LocalSecretReference", "*xpv2.SecretReference"},
		"ThingObservation.Endpoint":         {"*string", ""},

		// What a section leaves out.
		"ThingParameters.Name":                  {},
		"ThingParameters.Endpoint":              {},
		"ThingInitParameters.ResourceGroupName": {},
		"ThingObservation.NoteRef":              {},
		"ThingObservation.PrimaryKeySecretRef":  {},

		// What is shared, and what can't be.
		"ThingObservation":                       {"", "shared.ThingObservation"},
		"ThingParameters_Rule":                   {"", "shared.ThingParameters_Rule"},
		"ThingInitParameters_Rule":               {"ThingParameters_Rule", "shared.ThingInitParameters_Rule"},
		"ThingInitParameters_Network":            {"ThingParameters_Network", "ThingParameters_Network"},
		"ThingParameters_Network.TokenSecretRef": {"*xpv2.LocalSecretKeySelector", "*xpv2.SecretKeySelector"},
		"ThingInitParameters.Network":            {"*ThingInitParameters_Network", "*ThingInitParameters_Network"},
	} {
		if got := [2]string{got[0][name], got[1][name]}; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestTwoFieldsCannotShareAName(t *testing.T) {
	k := kindtest.Sample(declare.OutsideRef("note", "storage", "Account"), declare.Renamed("note_ref", "version"))
	if _, err := gotypes.For(k, true); err == nil || !strings.Contains(err.Error(), "would both be ThingParameters.NoteRef") {
		t.Errorf("got %v", err)
	}
}
