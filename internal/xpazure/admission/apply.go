package admission

import (
	"bytes"
	"encoding/json"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured/unstructuredscheme"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/providerazure/provider-azure/internal/model/conversion"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// Apply returns a live managed resource, without its status, as it would be
// once a manifest is applied, in the manifest's version. A field manager asks
// for a server-side apply that forces conflicts. With none, the manifest is
// applied in the way that the object last was.
func (s *Server) Apply(live, written *unstructured.Unstructured, fieldManager string) (*unstructured.Unstructured, error) {
	gvk := written.GroupVersionKind()
	a, err := s.api(gvk.GroupKind())
	if err != nil {
		return nil, err
	}
	if _, err := a.version(gvk); err != nil {
		return nil, err
	}
	live, written = live.DeepCopy(), written.DeepCopy()
	delete(live.Object, "status")
	delete(written.Object, "status")
	written.SetManagedFields(nil)
	conversion.To(a.kind, live, gvk.Version)
	if fieldManager == "" {
		fieldManager = lastApplier(live)
	}
	if fieldManager == "" {
		return applyClientSide(live, written)
	}
	return a.applyServerSide(live, written, fieldManager)
}

// lastApplier returns who last applied spec.forProvider server-side, or "" if
// kubectl's client-side apply keeps the object or nobody did.
func lastApplier(live *unstructured.Unstructured) string {
	var last metav1.ManagedFieldsEntry
	for _, entry := range live.GetManagedFields() {
		applies := entry.Operation == metav1.ManagedFieldsOperationApply && entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.Raw, []byte(`"f:forProvider"`))
		if applies && !entry.Time.Before(last.Time) {
			last = entry
		}
	}
	if live.GetAnnotations()[corev1.LastAppliedConfigAnnotation] != "" {
		return ""
	}
	return last.Manager
}

func applyClientSide(live, written *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	// kubectl always writes an annotation, so the map is never removed whole.
	annotations := map[string]any{}
	if own, ok, _ := unstructured.NestedMap(written.Object, "metadata", "annotations"); ok {
		annotations = own
	}
	err := unstructured.SetNestedMap(written.Object, annotations, "metadata", "annotations")
	if err != nil {
		return nil, err
	}
	current, _ := json.Marshal(live.Object) // Both were read from JSON.
	modified, _ := json.Marshal(written.Object)
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch([]byte(live.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), modified, current)
	if err != nil {
		return nil, fmt.Errorf("cannot merge with the annotation %s: %w", corev1.LastAppliedConfigAnnotation, err)
	}
	if current, err = jsonpatch.MergePatch(current, patch); err != nil {
		return nil, err
	}
	merged := &unstructured.Unstructured{}
	if err := merged.UnmarshalJSON(current); err != nil {
		return nil, err
	}
	// It tells a provider which of the values that were there already are now the user's.
	return merged, unstructured.SetNestedField(merged.Object, string(modified), "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
}

func (a *api) applyServerSide(live, written *unstructured.Unstructured, fieldManager string) (*unstructured.Unstructured, error) {
	gvk := written.GroupVersionKind()
	models := map[string]*spec.Schema{}
	for name, build := range a.versions {
		v, err := build()
		if err != nil {
			return nil, err
		}
		models[name] = v.structure.ToKubeOpenAPI()
		models[name].AddExtension("x-kubernetes-group-version-kind", []any{map[string]any{"group": gvk.Group, "version": name, "kind": gvk.Kind}})
	}
	types, err := managedfields.NewTypeConverter(models, false)
	if err != nil {
		return nil, err
	}
	manager, err := managedfields.NewDefaultCRDFieldManager(types, converter{kind: a.kind}, defaulter{a}, unstructuredscheme.NewUnstructuredCreator(), gvk, gvk.GroupVersion(), "", nil)
	if err != nil {
		return nil, err
	}
	merged, err := manager.Apply(live, written, fieldManager, true)
	if err != nil {
		return nil, err
	}
	return merged.(*unstructured.Unstructured), nil
}

// A converter offers only what the field manager calls.
type converter struct {
	runtime.ObjectConvertor

	kind *kind.Kind
}

func (c converter) ConvertToVersion(in runtime.Object, to runtime.GroupVersioner) (runtime.Object, error) {
	out := in.(*unstructured.Unstructured).DeepCopy()
	gvk, _ := to.KindForGroupVersionKinds([]schema.GroupVersionKind{out.GroupVersionKind()})
	conversion.To(c.kind, out, gvk.Version)
	return out, nil
}

type defaulter struct{ *api }

func (d defaulter) Default(in runtime.Object) {
	o := in.(*unstructured.Unstructured)
	if v, err := d.version(o.GroupVersionKind()); err == nil {
		defaulting.Default(o.Object, v.structure)
	}
}
