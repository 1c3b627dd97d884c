// Package gotypes tests the module apis as its users meet it, and holds each
// kind's Go type against its CRD. It needs neither azurerm nor a cluster.
package gotypes

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	storage "github.com/providerazure/provider-azure/apis/cluster/storage/v1beta2"
	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/testkit/apischeme"
)

const repository = "../.."

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A typedKind is a shipped kind in one scope.
type typedKind struct {
	gvk        schema.GroupVersionKind
	namespaced bool
	crdFile    string
}

var scheme = sync.OnceValues(func() (*runtime.Scheme, error) {
	s := runtime.NewScheme()
	return s, apischeme.Builder.AddToScheme(s)
})

func eachKind(t *testing.T, test func(*testing.T, typedKind)) {
	t.Helper()
	for _, entry := range catalog.Entries() {
		for _, k := range inBothScopes(entry) {
			t.Run(k.gvk.GroupKind().String(), func(t *testing.T) { test(t, k) })
		}
	}
}

func inBothScopes(entry kind.Entry) (kinds []typedKind) {
	for _, namespaced := range []bool{false, true} {
		gvk := entry.GVK(namespaced)
		kinds = append(kinds, typedKind{gvk, namespaced, crd.FileName(gvk.Group, entry.Plural)})
	}
	return kinds
}

// blank returns an empty object of the kind, or with the suffix "List" an empty list.
func (k typedKind) blank(t *testing.T, suffix string) runtime.Object {
	t.Helper()
	s, err := scheme()
	must(t, err)
	object, err := s.New(k.gvk.GroupVersion().WithKind(k.gvk.Kind + suffix))
	must(t, err)
	return object
}

func (k typedKind) filled(t *testing.T, suffix string) runtime.Object {
	t.Helper()
	object := k.blank(t, suffix)
	fill(t, reflect.ValueOf(object).Elem())
	return object
}

// stored returns the schema of the CRD's stored version, which must be the typed one.
func (k typedKind) stored(t *testing.T) *extv1.JSONSchemaProps {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repository, family.CRDDir, k.crdFile))
	must(t, err)
	var definition extv1.CustomResourceDefinition
	must(t, yaml.Unmarshal(text, &definition))
	i := slices.IndexFunc(definition.Spec.Versions, func(v extv1.CustomResourceDefinitionVersion) bool { return v.Storage && v.Name == k.gvk.Version })
	if i < 0 {
		t.Fatalf("%s does not store %s", k.crdFile, k.gvk.Version)
	}
	return definition.Spec.Versions[i].Schema.OpenAPIV3Schema
}

func encode(t *testing.T, v any) []byte {
	t.Helper()
	text, err := json.Marshal(v)
	must(t, err)
	return text
}

func wantSameJSON(t *testing.T, what string, want, got any) {
	t.Helper()
	var plainWant, plainGot any
	must(t, json.Unmarshal(encode(t, want), &plainWant))
	must(t, json.Unmarshal(encode(t, got), &plainGot))
	if !reflect.DeepEqual(plainWant, plainGot) {
		t.Errorf("%s: -CRD +Go:\n%s", what, cmp.Diff(plainWant, plainGot))
	}
}

func TestTypesAndCRDsAgree(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, k typedKind) {
		stored := k.stored(t)
		for _, f := range fillings {
			want, typed := f.object(stored), k.blank(t, "")
			must(t, kjson.Unmarshal(encode(t, want), typed))
			wantSameJSON(t, f.name, want, typed.DeepCopyObject())
		}

		fullest := k.filled(t, "")
		reflect.ValueOf(fullest).Elem().FieldByName("ObjectMeta").Set(reflect.ValueOf(metav1.ObjectMeta{Name: "x"}))
		wantSameJSON(t, "with every Go field set", full.object(stored), fullest)

		wantSameJSON(t, "with no Go field set", json.RawMessage(`{"spec": {"forProvider": {}}}`), k.blank(t, ""))
	})
}

// Each new field copies the converter's cache of all earlier ones, so one large kind stands for the rest.
func TestUnstructuredObjectsConvertWithoutLoss(t *testing.T) {
	t.Parallel()
	entry, _ := catalog.Entries().Of("azurerm_kubernetes_cluster")
	for _, k := range inBothScopes(entry) {
		for _, f := range fillings {
			want, typed := f.object(k.stored(t)), k.blank(t, "")
			must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(want, typed))
			got, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
			must(t, err)
			wantSameJSON(t, k.gvk.Group+", "+f.name, want, got)
		}
	}
}

func TestDeepCopiesShareNoMemory(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, k typedKind) {
		for _, suffix := range []string{"", "List"} {
			original := k.filled(t, suffix)
			in, into := reflect.ValueOf(original), reflect.ValueOf(k.blank(t, suffix))
			if got := reflect.Zero(in.Type()).Interface().(runtime.Object).DeepCopyObject(); got != nil {
				t.Errorf("the copy of a nil %T is %#v", original, got)
			}
			in.MethodByName("DeepCopyInto").Call([]reflect.Value{into})
			for method, out := range map[string]reflect.Value{
				"DeepCopyObject": reflect.ValueOf(original.DeepCopyObject()),
				"DeepCopy":       in.MethodByName("DeepCopy").Call(nil)[0],
				"DeepCopyInto":   into,
			} {
				if !reflect.DeepEqual(original, out.Interface()) {
					t.Fatalf("%T.%s: -original +copy:\n%s", original, method, cmp.Diff(original, out.Interface()))
				}
				wantNothingShared(t, method+": "+k.gvk.Kind+suffix, in, out)
			}
		}
	})
}

// wantNothingShared compares the addresses in two equal values that fill has set.
func wantNothingShared(t *testing.T, path string, a, b reflect.Value) {
	t.Helper()
	if slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, a.Kind()) {
		// All values of no size have one address.
		if a.Pointer() == b.Pointer() && a.Type().Elem().Size() > 0 {
			t.Errorf("%s is shared", path)
		}
	}
	switch a.Kind() {
	case reflect.Pointer:
		wantNothingShared(t, path, a.Elem(), b.Elem())
	case reflect.Slice:
		wantNothingShared(t, path+"[0]", a.Index(0), b.Index(0))
	case reflect.Map:
		for key, item := range a.Seq2() {
			wantNothingShared(t, path+"[key]", item, b.MapIndex(key))
		}
	case reflect.Struct:
		for field, value := range a.Fields() {
			if field.IsExported() {
				wantNothingShared(t, path+"."+field.Name, value, b.FieldByIndex(field.Index))
			}
		}
	}
}

func TestEveryKindIsManaged(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, k typedKind) {
		list, ok := k.filled(t, "List").(resource.ManagedList)
		if !ok {
			t.Fatal("its list is no ManagedList")
		}
		first := reflect.ValueOf(list).Elem().FieldByName("Items").Index(0).Addr().Interface()
		if items := list.GetItems(); len(items) != 1 || items[0] != first {
			t.Fatalf("GetItems returns %v, not a pointer into the list", items)
		}
		_, modern := first.(resource.ModernManaged)
		_, legacy := first.(resource.LegacyManaged) //nolint:staticcheck // Cluster-scoped kinds are of that sort.
		if modern != k.namespaced || legacy == k.namespaced {
			t.Errorf("it is a ModernManaged: %t, and a LegacyManaged: %t", modern, legacy)
		}
	})
}

func TestAccessorsReachTheirFields(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, k typedKind) {
		object := reflect.ValueOf(k.blank(t, ""))
		for field, value := range reflect.ValueOf(k.filled(t, "")).Elem().FieldByName("Spec").Fields() {
			if field.Name == "ForProvider" || field.Name == "InitProvider" {
				continue
			}
			object.MethodByName("Set" + field.Name).Call([]reflect.Value{value})
			for _, got := range []reflect.Value{object.Elem().FieldByName(field.Name), object.MethodByName("Get" + field.Name).Call(nil)[0]} {
				if !reflect.DeepEqual(got.Interface(), value.Interface()) {
					t.Errorf("%s: got %v, want %v", field.Name, got, value)
				}
			}
		}
	})

	var account storage.Account
	account.SetConditions(xpv2.Creating(), xpv2.ReconcileSuccess())
	account.SetConditions(xpv2.Available())
	if got := account.Conditions; len(got) != 2 || !account.GetCondition(xpv2.TypeReady).Equal(xpv2.Available()) {
		t.Errorf("the conditions are %v", got)
	}
}

func TestKindConstants(t *testing.T) {
	t.Parallel()
	gvk := schema.GroupVersionKind{Group: "storage.azure.upbound.io", Version: "v1beta2", Kind: "Account"}
	want := []any{gvk, "Account", "Account.storage.azure.upbound.io", "Account.storage.azure.upbound.io/v1beta2"}
	got := []any{storage.Account_GroupVersionKind, storage.Account_Kind, storage.Account_GroupKind, storage.Account_KindAPIVersion}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
