package convert_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-provider-azurerm/crossplane/members"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/driver/bridge"
	"github.com/providerazure/provider-azure/internal/model/conversion"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/converting"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

const examples = "../../../examples"

var family = converting.New(bridge.Provider(members.Resources))

// inClusterScope gives one of our examples, which are namespaced, the cluster scope and a version of it.
func inClusterScope(k *kind.Kind, example *unstructured.Unstructured, version string) *unstructured.Unstructured {
	o := example.DeepCopy()
	o.SetGroupVersionKind(k.GVK(false))
	o.SetNamespace("")
	var visit func(name string, v any)
	visit = func(name string, v any) {
		for _, b := range values.Blocks(v) {
			switch {
			case name == "providerConfigRef":
				delete(b, "kind")
			case strings.HasSuffix(name, "SecretRef") || name == "writeConnectionSecretToRef" || name == "configMap":
				b["namespace"] = converting.Namespace
			case b["apiVersion"] != nil:
				b["apiVersion"] = strings.Replace(values.String(b, "apiVersion"), ".m.", ".", 1)
			}
			for key, member := range b {
				visit(key, member)
			}
		}
	}
	visit("spec", o.Object["spec"])
	conversion.To(k, o, version)
	return o
}

// commented writes an object with a comment on each line that can have one.
func commented(t converting.T, o *unstructured.Unstructured) string {
	text, err := yaml.Marshal(o.Object)
	if err != nil {
		t.Fatalf("%v", err)
	}
	if regexp.MustCompile(`(?m)[|>][-+\d]*$|.{70}`).Match(text) { // A scalar may have several lines.
		return "# head\n" + string(text) + "# foot\n"
	}
	var out strings.Builder
	for i, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		fmt.Fprintf(&out, "%s # line %d\n", line, i)
	}
	return out.String()
}

type example struct {
	kind   *kind.Kind
	object *unstructured.Unstructured
}

// ourExamples returns the last object of each kind in the examples.
func ourExamples(t *testing.T) (all []example) {
	t.Helper()
	objects, err := manifest.Read(nil, examples)
	if err != nil {
		t.Fatal(err)
	}
	byKind := map[string]example{}
	for _, o := range objects {
		if _, namespaced, shipped := catalog.Find(o.GroupVersionKind().GroupKind()); shipped && namespaced {
			k, _ := family.Kinds.Find(o.GroupVersionKind().GroupKind())
			byKind[k.Resource] = example{k, o.Unstructured}
		}
	}
	for _, resource := range slices.Sorted(maps.Keys(byKind)) {
		all = append(all, byKind[resource])
	}
	return all
}

func TestOurWrittenExamplesKeepTheirMeaning(t *testing.T) {
	files, _ := filepath.Glob(examples + "/*.yaml")
	if moved, _ := family.VerifyFiles(t, func(text string) string { return text }, files...); moved == 0 {
		t.Error("no example is cluster-scoped")
	}
}

func TestEachKindsExampleComesBackFromTheClusterScope(t *testing.T) {
	for _, e := range ourExamples(t) {
		old := inClusterScope(e.kind, e.object, kind.V1Beta1)
		options := family.Options()
		options.ConfigKind = managed.Object{Unstructured: e.object}.Config().Kind
		out, _ := converting.Text(t, commented(t, old), options)
		var got map[string]any
		if err := yaml.Unmarshal([]byte(out), &got); err != nil {
			t.Fatal(err)
		}
		current, _ := converting.Text(t, values.Format(e.object.Object), family.Options())
		want, _ := manifest.Decode([]byte(current))
		if got, want := values.Format(got["spec"]), values.Format(want.(map[string]any)["spec"]); got != want {
			t.Errorf("%s:\n got %s\nwant %s", e.kind.Resource, got, want)
		}
	}
}

// sample returns a value of a field's type.
func sample(t *rapid.T, f *kind.Field) any {
	var one any
	switch {
	case f.FromSecret() && f.Schema.Type == schema.TypeMap:
		return map[string]any{"name": "s", "namespace": converting.Namespace}
	case f.FromSecret():
		one = map[string]any{"name": "s", "key": "k", "namespace": converting.Namespace}
	case f.IsBlock():
		b := map[string]any{}
		for _, member := range f.Fields {
			if member.InSpec() && (member.Schema.Required || rapid.Bool().Draw(t, member.Path)) {
				b[member.SpecName()] = sample(t, member)
			}
		}
		one = b
	case f.ItemType() == schema.TypeBool:
		one = rapid.Bool().Draw(t, f.Path)
	case f.ItemType() != schema.TypeString:
		one = int64(rapid.IntRange(1, 30).Draw(t, f.Path))
	case len(f.Allowed()) > 0:
		one = rapid.SampledFrom(f.Allowed()).Draw(t, f.Path)
	default:
		one = "text"
	}
	switch {
	case f.Schema.Type == schema.TypeMap:
		return map[string]any{"key": one}
	case f.IsList():
		return []any{one}
	}
	return one
}

// put sets the field at a path, or its reference, and makes the blocks on the way.
func put(t *rapid.T, fields kind.Fields, b values.Block, path string) {
	first, rest, nested := strings.Cut(path, ".")
	f := fields.Find(first)
	switch {
	case nested:
		if len(values.Blocks(b[f.JSON])) == 0 {
			b[f.JSON] = sample(t, f)
		}
		put(t, f.Fields, values.Blocks(b[f.JSON])[0], rest)
	case f.Ref != nil && rapid.Bool().Draw(t, "by a selector"):
		_, selector := f.RefNames()
		b[selector] = map[string]any{"matchLabels": map[string]any{"a": "b"}}
	default:
		b[f.SpecName()] = sample(t, f)
	}
}

func TestAnyObjectKeepsItsMeaning(t *testing.T) {
	formersOf := func(k *kind.Kind) []declare.Former {
		return slices.DeleteFunc(slices.Clone(k.Declared.Formers), func(former declare.Former) bool {
			return k.Fields.Find(former.Path) == nil || !k.Fields.Find(former.Path).InSpec()
		})
	}
	all := slices.DeleteFunc(ourExamples(t), func(e example) bool { return len(formersOf(e.kind)) == 0 })
	rapid.Check(t, func(t *rapid.T) {
		e := all[rapid.IntRange(0, 1<<20).Draw(t, "kind")%len(all)]
		o := managed.Object{Unstructured: inClusterScope(e.kind, e.object, e.kind.GVK(false).Version)}
		formers := formersOf(e.kind)
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(formers)-1), 1, 3).Draw(t, "formers") {
			put(t, e.kind.Fields, o.ForProvider(), formers[i].Path)
			if parent, name := values.Split(formers[i].Successor); name != "" && formers[i].Successor != formers[i].Path && parent == "" && rapid.Bool().Draw(t, "alone") {
				delete(o.ForProvider(), e.kind.Fields.Find(name).SpecName())
			}
			if rapid.Bool().Draw(t, "ignored") {
				o.SetAnnotations(map[string]string{managed.IgnoreChanges: strings.TrimPrefix(e.kind.ManifestPath(formers[i].Path), kind.ForProvider+".")})
			}
		}
		if policy := rapid.SampledFrom([]string{"", "Orphan", "Delete"}).Draw(t, "deletionPolicy"); policy != "" {
			values.Set(o.Object, "spec.deletionPolicy", policy)
		}
		// One that may not write passes check with any values.
		if policies := rapid.SampledFrom([][]any{nil, {"*"}, {"Observe"}, {"Observe", "Delete"}, {"Observe", "Create", "Update", "Delete"}}).Draw(t, "policies"); policies != nil {
			values.Set(o.Object, "spec.managementPolicies", policies)
		}
		if rapid.Bool().Draw(t, "with lists") {
			conversion.To(e.kind, o.Unstructured, kind.V1Beta1)
		}
		options := family.Options()
		if rapid.Bool().Draw(t, "fields only") {
			options.Namespace = ""
		}
		family.Verify(t, e.kind.Resource, commented(t, o.Unstructured), options)
	})
}
