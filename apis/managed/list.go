package managed

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// List has the fields of each kind's list type.
type List[Kind any] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Kind `json:"items"`
}

// Items returns a pointer to each item of a list.
func Items[Kind any, Pointer interface {
	*Kind
	resource.Managed
}](items []Kind) []resource.Managed {
	pointers := make([]resource.Managed, len(items))
	for i := range items {
		pointers[i] = Pointer(&items[i])
	}
	return pointers
}
