package conversion

import (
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
