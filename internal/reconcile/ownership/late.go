package ownership

import (
	"errors"
	"maps"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

// StillLate returns those of a record's late values that the user has not made
// their own, by editing them or by applying a manifest that has them.
func StillLate(k *kind.Kind, o managed.Object, late diff.Late, spec values.Block) diff.Late {
	late = late.Still(spec)
	if applied := o.Applied(); len(late) > 0 && len(applied) > 0 {
		rest := upgraded(k, applied.Rest(o.ForProvider()))
		maps.DeleteFunc(late, func(path, _ string) bool { return values.Get(rest, path) == nil })
	}
	return late
}

// lateOf finds the values that another provider has copied into a spec.
func lateOf(k *kind.Kind, o managed.Object) diff.Late {
	rest := o.Written().Rest(o.ForProvider())
	dropReferenced(k.Fields, rest, o.ForProvider())
	return diff.LateOf(k.Fields, upgraded(k, rest))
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

// upgraded converts a part of a spec. What can't be converted is reported for the spec as a whole.
func upgraded(k *kind.Kind, forProvider map[string]any) values.Block {
	spec, _ := k.FromSpec(forProvider, kind.ForProvider, nil)
	out, _ := k.Upgrade(spec, offline{})
	return out.Values
}

// offline is a cloud of which nothing is known.
type offline struct{}

func (offline) StorageAccountID(string) (string, error) { return "", errors.ErrUnsupported }
func (offline) Subscription() string                    { return "" }
func (offline) StorageSuffix() string                   { return "" }
