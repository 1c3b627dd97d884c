package reconcile

import (
	"maps"

	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// late returns the values in the spec that a provider, not the user, put there.
func (a *Assessment) late() diff.Late {
	if a.lateValues == nil {
		a.lateValues = ownership.StillLate(a.Kind, a.Object, a.Record.Late, a.spec)
	}
	return a.lateValues
}

// lateInit copies Azure's values into the spec of an object that may not update.
// It has one turn, so that a field that the user removes stays removed.
func (a *Assessment) lateInit() {
	if a.Record.LateDone || !a.Policy.ShouldLateInitialize() || a.Policy.ShouldUpdate() || a.inputErr != nil {
		return
	}
	late := a.intent().LateInit(a.Observed)
	if a.Object.WrittenAsLists() {
		// One added member would take the whole list from its field manager.
		maps.DeleteFunc(late, func(name string, _ any) bool { return a.Kind.Fields.Find(name).IsBlock() })
	}
	a.LateInit, a.Record.LateDone = a.Kind.ToSpec(late), true
	all := diff.Late{}
	maps.Copy(all, a.Record.Late)
	maps.Copy(all, diff.LateOf(a.Kind.Fields, late))
	a.Record.Late = all
}

// noteStale explains why the spec has values that Azure lacks and won't be given.
func (a *Assessment) noteStale(intent diff.Intent) {
	for _, path := range intent.Stale(a.Observed) {
		a.Ignored = append(a.Ignored, a.Kind.ManifestPath(path)+" is not enforced: a provider copied it into the spec, and Azure has another value now. "+
			"To enforce it, put it in your manifest")
	}
}
