package ownership

import (
	"maps"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/spec"
)

// StillLate returns those of a record's late values that the user has not made
// their own, by editing them or by applying a manifest that has them.
func StillLate(k *kind.Kind, o managed.Object, late diff.Late, forProvider values.Block) diff.Late {
	late = late.Still(forProvider)
	if applied := o.Applied(); len(late) > 0 && len(applied) > 0 {
		rest := spec.Part(k, applied.Rest(o.ForProvider()))
		maps.DeleteFunc(late, func(path, _ string) bool { return values.Get(rest, path) == nil })
	}
	return late
}
