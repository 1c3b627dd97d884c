package desire

import (
	"maps"

	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
)

// LateInit returns the values of Azure's to copy into the spec of an object that may not
// update, and its record after that. It has one turn, so that a field that the user
// removes stays removed.
func LateInit(s locate.Subject, observed values.Block) (map[string]any, record.Record) {
	r := s.Record
	if r.LateDone || !s.Policy.ShouldLateInitialize() || s.Policy.ShouldUpdate() || s.Spec.Err != nil {
		return nil, r
	}
	late := Intent(s, observed).LateInit(observed)
	if s.Object.WrittenAsLists() {
		// One added member would take the whole list from its field manager.
		maps.DeleteFunc(late, func(name string, _ any) bool { return s.Kind.Fields.Find(name).IsBlock() })
	}
	r.Late, r.LateDone = diff.Late{}, true
	maps.Copy(r.Late, s.Record.Late)
	maps.Copy(r.Late, diff.LateOf(s.Kind.Fields, late))
	return s.Kind.ToSpec(late), r
}
