package managed

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// List has the fields of each kind's list type.
type List[Kind any] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Kind `json:"items"`
}
