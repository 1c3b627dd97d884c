package plan

import (
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// weighLosses marks what destroys data. No schema says which kinds hold any, so every deletion counts.
// It holds back a deletion that would take a protected resource of the plan along, as the provider does.
func (w *world) weighLosses() {
	for _, s := range w.subjects {
		if s.Action != Delete && s.Action != Replace {
			continue
		}
		held := slices.DeleteFunc(slices.Clone(w.subjects), func(other *subject) bool {
			return other == s || other.Action == Delete || other.kind == nil || other.isNew() || !ownership.Holds(s.addresses, other.object)
		})
		var protectors []string
		for _, other := range held {
			if other.Object.Namespace == s.Object.Namespace && ownership.Protects(other.object, other.object.Policy(true), providerconfig.Spec{}) {
				protectors = append(protectors, other.object.Title())
			}
		}
		if protectors != nil {
			s.Action, s.Reason = Block, failure.DeletionBlocked
			s.Message = "it holds the resource of " + strings.Join(protectors, " and of ") + ", which may not be deleted"
			continue
		}
		for _, other := range held {
			other.Destroys, other.Notes = true, append(other.Notes, "its resource lies in that of "+s.Object.String()+", and is lost with it")
		}
	}
	for _, s := range w.subjects {
		s.Destroys = s.Destroys || slices.Contains([]Action{Delete, Replace, Rebuild}, s.Action)
	}
}
