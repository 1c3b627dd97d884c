// Package methods holds the bodies of methods that every kind has. They take no
// type parameter, as a copy of each for every kind makes the kinds slow to compile.
package methods

import (
	"reflect"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/providerazure/provider-azure/apis/managed"
)

// DeepCopyObject copies what a pointer leads to. For a nil pointer it returns a nil interface.
func DeepCopyObject(in runtime.Object) runtime.Object {
	if reflect.ValueOf(in).IsNil() {
		return nil
	}
	return managed.DeepCopy(in)
}

// GetItems returns a pointer to each item in a slice of a managed kind.
func GetItems(items any) []resource.Managed {
	v := reflect.ValueOf(items)
	pointers := make([]resource.Managed, v.Len())
	for i := range pointers {
		pointers[i] = v.Index(i).Addr().Interface().(resource.Managed)
	}
	return pointers
}
