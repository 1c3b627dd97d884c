package crash

import (
	"fmt"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
)

// Refuse fails for an object that is set aside, and for which no driver may be called. One
// that has been deleted since gets one try at that. A nil File goes by the annotation alone.
func (f *File) Refuse(o managed.Object) error {
	cause, aside := f.unmarked(o)
	if !aside {
		cause, aside = o.GetAnnotations()[managed.SetAside]
	}
	if !aside || (meta.WasDeleted(o) && !strings.HasPrefix(cause, deletion+":")) {
		return nil
	}
	next := "To try again, remove the annotation " + managed.SetAside
	if meta.WasDeleted(o) {
		next += fmt.Sprintf(". To let the object go and leave its resource in Azure, set the annotation %s to %s", managed.OnDelete, providerconfig.OnDeleteKeep)
	}
	return failure.New(failure.SetAside, "%s %q crashed the provider (%s), so its resource is neither read nor written. %s", o.GetKind(), o.GetName(), cause, next)
}
