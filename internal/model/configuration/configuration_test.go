package configuration

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/providerazure/provider-azure/internal/model/family"
)

func TestOnlyEntraBorrowsTheFamilysConfiguration(t *testing.T) {
	ofFamily := Default(true)
	ofEntra, foreign, otherName := ofFamily.In(family.EntraDomain), ofFamily.In("aws.upbound.io"), ofFamily
	otherName.Name = "other"
	for reason, c := range map[string]struct {
		named, want Ref
		existing    []Ref
	}{
		"its own prevails":                {ofEntra, ofEntra, []Ref{ofEntra, ofFamily}},
		"the family's stands in":          {ofEntra, ofFamily, []Ref{ofFamily}},
		"but only under the same name":    {ofEntra, ofEntra, []Ref{otherName}},
		"and in the same scope":           {ofEntra, ofEntra, []Ref{Default(false)}},
		"the family never borrows":        {ofFamily, ofFamily, []Ref{ofEntra}},
		"nor does another cloud's object": {foreign, foreign, []Ref{ofFamily}},
	} {
		scheme := runtime.NewScheme()
		if err := AddToScheme(scheme, family.EntraDomain); err != nil {
			t.Fatal(err)
		}
		kube := fake.NewClientBuilder().WithScheme(scheme)
		for _, ref := range c.existing {
			config, _ := ref.NewConfig()
			config.SetName(ref.Name)
			kube.WithObjects(config)
		}
		if got, err := c.named.Effective(t.Context(), kube.Build()); got != c.want || err != nil {
			t.Errorf("%s: got %s and %v, want %s", reason, got, err, c.want)
		}
	}
}
