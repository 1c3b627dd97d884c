package reconcile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/desire"
	"github.com/providerazure/provider-azure/internal/reconcile/judge"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// An Assessment is the verdict on an object's resource, and the case that led to it.
type Assessment struct {
	judge.Verdict
	Case       judge.Case
	Connection driver.Connection
	// Status is for status.atProvider. It is nil unless the whole resource was read.
	Status map[string]any
	// Repointed says that the object has left its former resource for another.
	Repointed bool
	// NewPassword must be stored in its Secret before the work is applied.
	NewPassword *desire.Password

	// outranked says that another object has the better claim to the resource.
	outranked bool
}

// Refused reports whether the object has found a resource that is none of its business.
func (a *Assessment) Refused() bool { return judge.Refused(a.Case.Subject, a.Verdict) }

// Usable reports whether the resource was read whole, and Azure has finished making it.
func (a *Assessment) Usable() bool {
	p := a.Case.Seen.Provisioning
	return a.Case.Seen.Observed() != nil && !p.Down && p.Phase != driver.Failed && (!p.Phase.Busy() || p.Phase == driver.Changing)
}

// GiveWay takes back all that the assessment would gain or write, as a rival's
// claim prevails. It returns the object's failure.
func (a *Assessment) GiveWay(to ownership.Claim) (err error) {
	a.outranked = true
	a.Verdict, err = judge.GiveWay(a.Case.Subject, a.Verdict, to)
	return a.finished(err)
}

// Unsent explains which of the manifest's values Azure may lack, or is empty.
func (a *Assessment) Unsent() string {
	if !a.Case.Writes() || a.Refused() {
		return ""
	}
	var found, others, notes []string
	for _, path := range slices.Sorted(maps.Keys(a.Record.Unsent)) {
		name := a.Case.Spec.Reword(a.Case.Kind.ManifestPath(path))
		if f := a.Case.Kind.Fields.Find(path); f != nil && a.Case.Spec.AsFound.Has(f) {
			found = append(found, name)
		} else {
			others = append(others, name)
		}
	}
	if others != nil {
		notes = append(notes, fmt.Sprintf("The value of %s was not sent to Azure, which does not return it: the resource may have another, and no connection Secret is given this one. "+
			"An object that owns its resource sends such a value where an update can; see the annotation %s", strings.Join(others, " and "), managed.Adopt))
	}
	if found != nil {
		notes = append(notes, fmt.Sprintf("The value of %s was not sent to Azure, which may have another, and no connection Secret is given it. "+
			"To send it, change it or take it out of the annotation %s", strings.Join(found, " and "), managed.AsFound))
	}
	if lacking := failure.From(a.finished(a.Case.Spec.Lacking)); lacking != nil {
		notes = append(notes, "Nothing can be written to Azure yet: "+lacking.Message)
	}
	return strings.Join(notes, ". ")
}

// Explain words a failure of the operation.
func (a *Assessment) Explain(err error) error {
	verb := a.Action
	if a.Record.Creating && verb == judge.Update {
		verb = judge.Create
	}
	if f, unread := failure.From(err), failure.From(a.Case.Seen.Incomplete); f != nil && f.Denied && unread != nil && unread.Denied {
		// No grant can be made on a scope that has gone.
		f.Message = strings.TrimRight(strings.TrimSuffix(f.Message, f.Advice), ". ") + ". Azure denies reading it too, as it does once a resource's scope is deleted. " + ownership.LetGo
		err = f
	}
	return a.finished(a.Case.Cannot(string(verb), err))
}

// finished returns an error as it may leave this package: without secrets, and
// with fields under the names that the user wrote.
func (a *Assessment) finished(err error) error {
	if err == nil {
		return nil
	}
	e, c := *failure.From(err), a.Case
	resources := []values.Block{c.Spec.Arguments, c.Seen.State.Values}
	if c.Renewal != nil {
		resources = append(resources, c.Renewal.Subject.Spec.Arguments)
	}
	e.Message = c.Spec.Reword(c.Kind.Fields.Scrub(err.Error(), resources...))
	return failure.From(&e)
}
