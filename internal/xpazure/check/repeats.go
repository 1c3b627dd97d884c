package check

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// noteRepeats adds a warning for each object that repeats an earlier one, or its resource.
func noteRepeats(objects []manifest.Object, results []result) {
	first, writers := map[kinds.Key]manifest.Object{}, map[identity]manifest.Object{}
	resources := newIdentities(objects, results)
	for i, o := range objects {
		key, r := objectKey(o), &results[i]
		if !kinds.InFamily(key.GroupKind()) {
			continue
		}
		if earlier, repeated := first[key]; repeated {
			r.faults = append(r.faults, admission.Fault{
				Path: "metadata.name", Warning: true,
				Message: fmt.Sprintf("the object is also at %s; applied together, the later one wins", manifest.Place(earlier.File, earlier.Line)),
			})
			continue
		}
		if key.Name != "" {
			first[key] = o
		}
		id, known := resources.writtenBy(i)
		if other, taken := writers[id]; taken {
			r.faults = append(r.faults, admission.Fault{Path: "metadata", Warning: true, Message: fmt.Sprintf(
				"%s at %s stands for the same resource. Only one object may write to it, and the other is refused", about(other).subject(), manifest.Place(other.File, other.Line))})
		} else if known {
			writers[id] = o
		}
	}
}

// objectKey tells an object by its name or, if it is yet to get one, by its composite and its name in the Composition.
func objectKey(o manifest.Object) kinds.Key {
	key := kinds.KeyOf(o.Unstructured)
	if key.Name != "" {
		return key
	}
	if owner, name := metav1.GetControllerOfNoCopy(o), o.GetAnnotations()[admission.ResourceName]; owner != nil && name != "" {
		key.Name = owner.Kind + "/" + owner.Name + "/" + name
	}
	return key
}
