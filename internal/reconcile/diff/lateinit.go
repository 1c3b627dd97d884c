package diff

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// LateInit returns the values of Azure's that may be copied into the spec.
//
// A create would send them, so only harmless ones qualify: scalars that stand
// alone, at the top or in a single block that the user has set. Lists, maps and
// blocks are often managed through another kind as well.
func (in Intent) LateInit(observed values.Block) values.Block {
	return in.lateInit(in.Kind.Fields, level{spec: in.Spec, init: in.Init, observed: observed})
}

func (in Intent) lateInit(fields kind.Fields, l level) values.Block {
	out := values.Block{}
	for f := range fields.Arguments() {
		have := l.observed[f.Name]
		if spec, ok := l.spec[f.Name].(values.Block); ok && f.Single && len(spec) > 0 && !f.NoLateInit {
			if late := in.lateInit(f.Fields, l.member(f)); len(late) > 0 {
				out[f.Name] = late
			}
		}
		unset := l.spec[f.Name] == nil && l.init[f.Name] == nil && !slices.Contains(in.WasSet, f.Path)
		if unset && !values.IsZero(have) && standsAlone(f, fields) && !in.Elsewhere.Has(f) && f.Accepts(have) {
			out[f.Name] = have
		}
	}
	return out
}

func standsAlone(f *kind.Field, siblings kind.Fields) bool {
	s := f.Schema
	scalar := s.Type != schema.TypeList && s.Type != schema.TypeSet && s.Type != schema.TypeMap
	tied := len(s.ConflictsWith)+len(s.ExactlyOneOf)+len(s.RequiredWith) > 0 || (s.Opaque && f.Excludes != nil) ||
		slices.ContainsFunc(siblings, func(other *kind.Field) bool {
			renamed := other.Former != nil && other.Former.Successor == f.Path
			return renamed || slices.ContainsFunc(other.Schema.ConflictsWith, func(path string) bool {
				_, name := values.Split(path)
				return name == f.Name
			})
		})
	// What Azure computes and can't change says nothing that the status doesn't,
	// and would go stale if the resource had to be created again.
	fixed := s.Computed && (s.ForceNew || s.Opaque)
	return scalar && !tied && !fixed && f.InSpec() && !f.Sensitive && !f.NoLateInit && f.Ref == nil && !s.Deprecated
}

// Stale lists, sorted, the late values in the spec that Azure no longer has.
func (in Intent) Stale(observed values.Block) []string {
	var stale []string
	for path := range in.Late {
		f, have := in.Kind.Fields.Find(path), values.Get(observed, path)
		if f != nil && have != nil && !f.IsBlock() && !f.Sensitive && !in.Elsewhere.Has(f) && f.AzureOwns == nil && !f.Equivalent(values.Get(in.Spec, path), have) {
			stale = append(stale, path)
		}
	}
	slices.Sort(stale)
	return stale
}
