// Package schema tests every shipped kind against kube-apiserver and
// its Terraform provider's own schemas. It runs no provider.
package schema

import (
	"sync"
	"testing"

	"github.com/go-logr/logr"
	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-provider-azurerm/crossplane/members"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/driver/azuread"
	"github.com/providerazure/provider-azure/internal/driver/bridge"
	"github.com/providerazure/provider-azure/internal/driver/sdk"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/values"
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

var (
	azurerm = sdk.New(bridge.Provider(members.Resources))
	entra   = azuread.New(catalog.Members[family.Entra]().Schemas, logr.Discard())
)

// A roundTripper is a driver that shows what Terraform's form leaves of values.
type roundTripper interface {
	kind.SchemaSource
	RoundTrip(k *kind.Kind, b values.Block) (values.Block, error)
}

func driverOf(member string) roundTripper {
	if member == family.Entra {
		return entra
	}
	return azurerm
}

var buildKinds = sync.OnceValues(func() (all []*kind.Kind, err error) {
	for name, member := range catalog.Members {
		kinds, err := member().Build(driverOf(name))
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
				got, err := driverOf(k.Member).RoundTrip(k, arguments)
				must(t, err)
				if diff := cmp.Diff(kindtest.Sorted(k.Fields, want), kindtest.Sorted(k.Fields, got)); diff != "" {
					t.Fatalf("seed %d: -want +got:\n%s", seed, diff)
				}
			}
		})
	}
}
