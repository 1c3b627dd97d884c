package reconcile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

// updateGrace is how long an update may take to show in reads.
const updateGrace = 5 * time.Second

// trackRepairs tells the record which differences there are now.
func (a *Assessment) trackRepairs() {
	for _, c := range a.Changes {
		d := record.Difference{Path: c.Path, Wanted: diff.Digest(c.New), Seen: diff.Digest(c.Old)}
		if c.Field.Sensitive {
			d.Wanted = a.digests()[c.Field.Path]
		}
		a.differences = append(a.differences, d)
	}
	a.Record.Repairs = a.Record.Repairs.Observed(a.differences)
}

// removalsAnswered lists the removed paths that still differ only because Azure
// has put a value of its own in their place.
func (a *Assessment) removalsAnswered(removed []string) []string {
	return slices.DeleteFunc(slices.Clone(removed), func(path string) bool {
		changes := slices.DeleteFunc(slices.Clone(a.Changes), func(c diff.Change) bool { return !related(c.Field.Path, diff.FieldPath(path)) })
		return len(changes) == 0 || slices.ContainsFunc(changes, func(c diff.Change) bool {
			last := a.Record.Repairs[c.Path]
			return last.Tries == 0 || last.Wanted != diff.Digest(c.New) || !diff.Gone(c, last.Seen != diff.Digest(c.Old))
		})
	})
}

// pace lets an update go ahead, unless every difference has been sent too often.
func (a *Assessment) pace() error {
	now := time.Now()
	reason, next := failure.DriftRecurring, now.Add(record.Rarely)
	var held []string
	var settling bool
	for i, d := range a.differences {
		c, last, hold := a.Changes[i], a.Record.Repairs[d.Path], a.Record.Repairs.Hold(d, now, a.Poll)
		cause := "something else keeps changing it to %s"
		switch {
		case last.Tries > 0 && last.Wanted == d.Wanted && last.Seen == d.Seen && now.Sub(last.At) < updateGrace:
			settling = true
			continue
		case !hold.Until.After(now):
			a.Action = Update
			return nil
		case hold.Ineffective:
			reason, cause = failure.UpdateIneffective, "Azure accepts the update and keeps %s"
		}
		held = append(held, fmt.Sprintf("%s should be %s, but "+cause, c.Path, c.Show(c.New), c.Show(c.Old)))
		if hold.Until.Before(next) {
			next = hold.Until
		}
	}
	if settling {
		return a.wait("Azure has accepted the update, but does not show it yet")
	}
	return failure.New(reason, "%s. The next try is after %s, or when the spec changes. If the field is not this object's to manage, remove it or name it in the annotation %s",
		strings.Join(held, "; "), next.UTC().Format(time.RFC3339), managed.IgnoreChanges)
}
