package admission

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// ResourceName is the annotation that holds a composed object's name within its Composition.
const ResourceName = "crossplane.io/composition-resource-name"

// isRendered reports whether an object may come from `crossplane render`. Its composite
// has then never been stored, and so has no UID for the owner reference.
func isRendered(o *unstructured.Unstructured) bool {
	return o.GetAnnotations()[ResourceName] != "" || o.GetLabels()["crossplane.io/composite"] != "" || o.GetGenerateName() != ""
}
