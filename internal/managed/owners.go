package managed

import (
	"bytes"
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerazure/provider-azure/internal/values"
)

// WrittenByProvider returns the part of spec.forProvider that no user is known
// to have written. The provider is the field manager that added the finalizer.
func (o Object) WrittenByProvider() map[string]any {
	rest := values.CopyBlock(o.ForProvider())
	for _, entry := range o.GetManagedFields() {
		if entry.FieldsV1 == nil || bytes.Contains(entry.FieldsV1.Raw, []byte(Finalizer)) {
			continue
		}
		var owned map[string]any
		if json.Unmarshal(entry.FieldsV1.Raw, &owned) == nil {
			inSpec, _ := values.Get(owned, "f:spec.f:forProvider").(map[string]any)
			removeOwned(rest, inSpec)
		}
	}
	return rest
}

// WrittenAsLists reports whether someone writes the object in its other version,
// where a nested object is a list that every apply replaces whole.
func (o Object) WrittenAsLists() bool {
	return slices.ContainsFunc(o.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.APIVersion != o.GetAPIVersion()
	})
}

func removeOwned(fields, owned map[string]any) {
	for name, v := range fields {
		members, isOwned := owned["f:"+name].(map[string]any)
		if !isOwned {
			continue
		}
		// An object that is owned without members was a list in the version that wrote it.
		if inner, ok := v.(map[string]any); ok && len(members) > 0 {
			if removeOwned(inner, members); len(inner) > 0 {
				continue
			}
		}
		delete(fields, name)
	}
}
