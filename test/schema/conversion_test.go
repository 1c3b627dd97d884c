package schema

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/conversion"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/test/schema/offline"
)

// TestConversionLosesNothing draws objects from the shipped CRDs, which the
// converter never sees, and takes them from each version to each and back.
func TestConversionLosesNothing(t *testing.T) {
	t.Parallel()
	for _, k := range shipped(t) {
		t.Run(k.Member+"/"+k.Name, func(t *testing.T) {
			definition, err := offline.ReadCRD(repository, k.Entry, false)
			must(t, err)
			for _, from := range definition.Spec.Versions {
				for _, to := range definition.Spec.Versions {
					if from.Name != to.Name {
						roundTrips(t, k, from, to)
					}
				}
			}
		})
	}
}

func roundTrips(t *testing.T, k *kind.Kind, from, to extv1.CustomResourceDefinitionVersion) {
	t.Helper()
	objects := rapid.Custom(func(t *rapid.T) values.Block {
		sections := from.Schema.OpenAPIV3Schema.Properties
		return values.Block{
			"apiVersion": k.GVK(false).Group + "/" + from.Name, "kind": k.Name, "metadata": values.Block{"name": "example"},
			"spec": draw(t, sections["spec"]), "status": draw(t, sections["status"]),
		}
	})
	for seed := range seeds {
		want := objects.Example(seed)
		object := &unstructured.Unstructured{Object: values.CopyBlock(want)}
		conversion.To(k, object, to.Name)
		for _, section := range []string{"spec", "status"} {
			if path := misfit(object.Object[section], to.Schema.OpenAPIV3Schema.Properties[section], section); path != "" {
				t.Fatalf("seed %d: %s does not fit the schema of %s", seed, path, to.Name)
			}
		}
		conversion.To(k, object, from.Name)
		if diff := cmp.Diff(want, object.Object); diff != "" {
			t.Fatalf("seed %d, by way of %s: -want +got:\n%s", seed, to.Name, diff)
		}
	}
}

// draw returns a value of the schema's shape. Like an object that was stored
// before a limit was set, it may have more items than the schema allows.
func draw(t *rapid.T, schema extv1.JSONSchemaProps) any {
	switch schema.Type {
	case "object":
		members := values.Block{}
		for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
			if rapid.IntRange(0, 7).Draw(t, "presence") > 0 {
				members[name] = draw(t, schema.Properties[name])
			}
		}
		return members
	case "array":
		items := make([]any, rapid.IntRange(0, 2).Draw(t, "length"))
		for i := range items {
			items[i] = draw(t, *schema.Items.Schema)
		}
		return items
	case "boolean":
		return rapid.Bool().Draw(t, "flag")
	case "number", "integer":
		return float64(rapid.Int32().Draw(t, "number"))
	}
	return rapid.StringN(0, 3, -1).Draw(t, "text")
}

// misfit returns the path of a value that the API server would prune or refuse for its shape, or "".
func misfit(v any, schema extv1.JSONSchemaProps, path string) string {
	members, isObject := v.(values.Block)
	items, isList := v.([]any)
	if schema.Type == "" || isObject != (schema.Type == "object") || isList != (schema.Type == "array") {
		return path
	}
	for name, member := range members {
		if found := misfit(member, schema.Properties[name], path+"."+name); found != "" {
			return found
		}
	}
	for _, item := range items {
		if found := misfit(item, *schema.Items.Schema, path+"[]"); found != "" {
			return found
		}
	}
	return ""
}
