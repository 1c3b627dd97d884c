// Package schema tests every shipped kind against a real kube-apiserver and
// azurerm's own schemas. It runs no provider.
package schema

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-provider-azurerm/crossplane/members"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/driver/bridge"
	"github.com/providerazure/provider-azure/internal/driver/sdk"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

// seeds is how many random specs each kind gets, and stored how many of those
// go through the API server in each scope.
const seeds, stored = 25, 2

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var azurerm = sdk.New(bridge.Provider(members.Resources))

// shipped returns the kinds of every member.
func shipped(t *testing.T) (all []*kind.Kind) {
	t.Helper()
	for _, member := range catalog.Members {
		kinds, err := member().Build(azurerm)
		must(t, err)
		all = append(all, kinds...)
	}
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

func TestCRDsInstallAndKeepEveryField(t *testing.T) {
	t.Parallel()
	var names []string
	for member := range catalog.Members {
		names = append(names, member)
	}
	s, err := sandbox.Start(t.Context(), sandbox.Options{Members: names, NoProviders: true})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	checkEveryFileIsListed(t, s.Repository)

	for _, k := range shipped(t) {
		t.Run(k.Member+"/"+k.Name, func(t *testing.T) {
			for seed := range stored {
				for _, namespaced := range []bool{true, false} {
					store(t, s.Client, k, namespaced, seed)
				}
			}
		})
	}
}

func checkEveryFileIsListed(t *testing.T, repository string) {
	t.Helper()
	listed, err := family.Load(repository)
	must(t, err)
	files, err := os.ReadDir(filepath.Join(repository, family.CRDDir))
	must(t, err)
	for _, file := range files {
		if !slices.ContainsFunc(listed, func(m family.Member) bool { return slices.Contains(m.CRDs, file.Name()) }) {
			t.Errorf("no member installs %s", file.Name())
		}
	}
}

// store checks that the API server neither refuses nor prunes a random spec and status.
func store(t *testing.T, kube client.Client, k *kind.Kind, namespaced bool, seed int) {
	t.Helper()
	secrets := vault{}
	spec := secrets.spec(k, kindtest.Values(k.Fields, (*kind.Field).InSpec).Example(seed))
	status := k.ToStatus(kindtest.Values(k.Fields, (*kind.Field).InStatus).Example(seed))
	keyItems(k.Fields, spec)
	u := &unstructured.Unstructured{}
	u.SetGroupVersionKind(k.GVK(namespaced))
	u.SetName("seed-" + strconv.Itoa(seed))
	if namespaced {
		u.SetNamespace("default")
	} else {
		nameNamespaces(k.Fields, spec)
	}
	u.Object["spec"] = map[string]any{"managementPolicies": []any{"Observe"}, "forProvider": spec}
	must(t, kube.Create(t.Context(), u, client.FieldValidation("Strict")))
	u.Object["status"] = map[string]any{"atProvider": status}
	must(t, kube.Status().Update(t.Context(), u, client.FieldValidation("Strict")))

	want := values.Copy([]any{spec, status})
	got := values.Copy([]any{values.Get(u.Object, kind.ForProvider), values.Get(u.Object, "status.atProvider")})
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("seed %d in %s: -want +got:\n%s", seed, u.GetAPIVersion(), diff)
	}
}

// keyItems gives each item of a keyed list a key of its own, as a user must.
func keyItems(fields kind.Fields, spec map[string]any) {
	for _, f := range fields {
		for i, item := range values.Blocks(spec[f.JSON]) {
			if f.Shape == declare.Keyed {
				item[declare.MergeKey] = strconv.Itoa(i)
			}
			keyItems(f.Fields, item)
		}
	}
}
