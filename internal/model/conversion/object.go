package conversion

import (
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/kind"
)

// To converts an object of the kind, in place, to a version that the kind serves.
func To(k *kind.Kind, object *unstructured.Unstructured, version string) {
	gvk := object.GroupVersionKind()
	switch version {
	case gvk.Version:
		return
	case kind.V1Beta1:
		toLists(k, object)
	default:
		toObjects(k, object)
	}
	object.SetGroupVersionKind(gvk.GroupKind().WithVersion(version))
}

// Surplus returns the paths at which a v1beta2 object was given a list of several items, and shows only the first.
func Surplus(object *unstructured.Unstructured) []string {
	var rest remainders
	if json.Unmarshal([]byte(object.GetAnnotations()[Annotation]), &rest) != nil {
		return nil // Absent, or edited by hand.
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(rest)), func(path string) bool { return len(rest[path]) == 0 })
}
