package crd_test

import (
	"testing"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
)

func TestMeaningsJoinTheFacts(t *testing.T) {
	k := kindtest.Sample(declare.Renamed("old_ratio", "ratio"))
	k.TwoVersions = true
	meanings := crd.Meanings{
		k.Fields.Find("location"):      {Sentences: []string{"Its place.", "Pick one."}, Notes: []string{"Some are full."}},
		k.Fields.Find("endpoint"):      {Sentences: []string{"Its address.", "It may move."}},
		k.Fields.Find("tier"):          {Sentences: []string{"`Hot` is dear and `Cool` slow."}, TellsValues: true},
		k.Fields.Find("version"):       {Sentences: []string{"The latest by default."}, TellsDefault: true},
		k.Fields.Find("network.token"): {Sentences: []string{"A pass."}},
	}
	for path, want := range map[string]string{
		"spec.forProvider.location":               "Its place. Pick one.\n\nRequired. Can't change once the resource exists.\n\nSome are full.",
		"spec.initProvider.location":              "Its place.",
		"status.atProvider.location":              "Its place.",
		"status.atProvider.endpoint":              "Its address. It may move.",
		"spec.forProvider.tier":                   "`Hot` is dear and `Cool` slow.\n\nOptional. A new resource defaults to \"Hot\".",
		"spec.forProvider.version":                "The latest by default.\n\nOptional.",
		"spec.forProvider.note":                   "Optional.",
		"spec.forProvider.oldRatio":               "Deprecated: use ratio.",
		"spec.forProvider.network":                "Holds `defaultAction`, `ipRules` and `tokenSecretRef`.\n\nOptional.",
		"status.atProvider.network":               "Holds `defaultAction` and `ipRules`.",
		"status.atProvider.peer":                  "Each item holds `name`.",
		"spec.forProvider.network.tokenSecretRef": "A pass.\n\nOptional. Read from a Secret.",
	} {
		if got := at(crd.Explained(k, true, meanings).Spec.Versions[0], path).Description; got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	for _, version := range crd.Explained(k, false, meanings).Spec.Versions {
		if got := at(version, "status.atProvider.location").Description; got != "Its place." {
			t.Errorf("the cluster scope's %s: got %q", version.Name, got)
		}
	}
}
