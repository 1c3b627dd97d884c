// Package schema tests every shipped kind against kube-apiserver and
// azurerm's own schemas. It runs no provider.
package schema

import (
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-provider-azurerm/crossplane/members"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/driver/bridge"
	"github.com/providerazure/provider-azure/internal/driver/sdk"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
)

const repository = "../.."

// seeds is how many random specs each kind gets, and stored how many of those
// are stored in each scope.
const seeds, stored = 25, 2

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var azurerm = sdk.New(bridge.Provider(members.Resources))

var buildKinds = sync.OnceValues(func() (all []*kind.Kind, err error) {
	for _, member := range catalog.Members {
		kinds, err := member().Build(azurerm)
		if err != nil {
			return nil, err
		}
		all = append(all, kinds...)
	}
	return all, nil
})

// shipped returns the kinds of every member.
func shipped(t *testing.T) []*kind.Kind {
	t.Helper()
	all, err := buildKinds()
	must(t, err)
	if len(all) != len(catalog.Entries()) {
		t.Fatalf("the members hold %d kinds, and the catalog %d", len(all), len(catalog.Entries()))
	}
	return all
}

func TestSpecsSurviveTerraformsForm(t *testing.T) {
	t.Parallel()
	for _, k := range shipped(t) {
		t.Run(k.Member+"/"+k.Name, func(t *testing.T) {
			for seed := range seeds {
				want := kindtest.Values(k.Fields, (*kind.Field).InSpec).Example(seed)
				secrets := vault{}
				arguments, err := k.FromSpec(secrets.spec(k, want), kind.ForProvider, secrets.read)
				must(t, err)
				got, err := azurerm.RoundTrip(k, arguments)
				must(t, err)
				if diff := cmp.Diff(kindtest.Sorted(k.Fields, want), kindtest.Sorted(k.Fields, got)); diff != "" {
					t.Fatalf("seed %d: -want +got:\n%s", seed, diff)
				}
			}
		})
	}
}
