package inherit

import (
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/spec"
)

// lateOf finds the values that another provider has copied into a spec.
func lateOf(k *kind.Kind, o managed.Object) diff.Late {
	rest := o.Written().Rest(o.ForProvider())
	dropReferenced(k.Fields, rest, o.ForProvider())
	return diff.LateOf(k.Fields, spec.Part(k, rest))
}

// dropReferenced takes out of rest what a provider wrote because the user asked
// for it, by a reference or a selector.
func dropReferenced(fields kind.Fields, rest, spec map[string]any) {
	for _, f := range fields {
		inner, isSingle := rest[f.JSON].(map[string]any)
		if isSingle && f.Single {
			given, _ := spec[f.JSON].(map[string]any)
			dropReferenced(f.Fields, inner, given)
		}
		if (isSingle && f.Single && len(inner) == 0) || (!f.Single && refers(f, spec)) {
			delete(rest, f.JSON)
		}
	}
}

// refers reports whether a field, or any inside it, has a reference, a selector or a Secret.
func refers(f *kind.Field, spec map[string]any) bool {
	if f.Ref != nil {
		if ref, selector := f.RefNames(); spec[ref] != nil || spec[selector] != nil {
			return true
		}
	}
	for _, item := range values.Blocks(spec[f.JSON]) {
		for _, member := range f.Fields {
			if refers(member, item) {
				return true
			}
		}
	}
	return f.FromSecret() && spec[f.SpecName()] != nil
}
