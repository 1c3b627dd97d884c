package kinds

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/providerazure/provider-azure/internal/model/values"
)

// Reads says what the link takes from its target: declare.ReadID, declare.ReadName, an attribute or
// its own fieldPath. It is empty for a list, whose value no single link gives.
func (l Link) Reads() string {
	if l.field.IsList() {
		return ""
	}
	if l.ownPath {
		_, name := values.Split(l.Path)
		return values.String(l.block, name+".fieldPath")
	}
	return l.field.Ref.Reads
}

// Labels returns those that a selector asks for.
func (l Link) Labels() labels.Set { return l.labels }

// Destination is equal for links that lead to the same object, whichever that is.
func (l Link) Destination() string {
	controller := ""
	if l.controller != nil {
		if owner := metav1.GetControllerOfNoCopy(l.controller); owner != nil {
			controller = owner.Kind + " " + owner.Name
		}
	}
	return fmt.Sprintf("%#v %q %q", l.Targets, l.labels.String(), controller)
}
