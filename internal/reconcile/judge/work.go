package judge

import (
	"cmp"
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/desire"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

// Work is what an operation does: a Change, a Resubmission, a Mend, a Start, a Commit or a Removal.
type Work interface{ isWork() }

// A Change is a create or an update that a driver has planned.
type Change struct {
	Write driver.Write
	// InOrder is the record for when it has succeeded.
	InOrder record.Record
	// Repairs are the differences that an update is to end.
	Repairs []record.Difference
	// Rotation is one that the update may begin, or zero.
	Rotation record.Rotation
	// DropStandIn has the stand-in of an earlier rotation deleted first.
	DropStandIn bool
	// Restart is the ID of a machine that is to run afterwards, however the update ends.
	Restart string
}

// A Resubmission sends a resource whose update has failed back to Azure as it is.
type Resubmission struct{ Write driver.Write }

// A Commit puts into effect what an interrupted create or update has written.
type Commit struct {
	// ID is that of the resource that has the action.
	ID      string
	InOrder record.Record
}

// A Mend takes the next step of a rotation that was interrupted.
type Mend struct{ Step RotationStep }

// A Removal deletes what an interrupted rotation has left, the resource, or both.
type Removal struct {
	StandIn, Resource bool
	// Replaces says that the object stays, and is to create another resource.
	Replaces bool
}

func (Change) isWork()       {}
func (Resubmission) isWork() {}
func (Commit) isWork()       {}
func (Mend) isWork()         {}
func (Removal) isWork()      {}

// Replaces reports whether the verdict is to delete the resource of an object that stays.
func (v Verdict) Replaces() bool {
	removal, _ := v.Work.(Removal)
	return removal.Replaces
}

// change returns the verdict's work as a Change. Other work leaves the record as it is.
func (v Verdict) change() Change {
	switch work := v.Work.(type) {
	case Change:
		return work
	case Commit:
		return Change{InOrder: work.InOrder}
	}
	return Change{InOrder: v.Record}
}

// UnderWay returns the record of an operation that may have reached Azure, and has not succeeded.
func UnderWay(k *kind.Kind, v Verdict, observed values.Block) record.Record {
	r, change := v.Record, v.change()
	switch v.Action {
	case Create:
		r = change.InOrder
		r.Creating, r.Replacement = true, v.Record.Replacement
	case Delete:
		if v.Replaces() {
			r.Replacement = record.Replacement{ID: v.ID}
		}
	case Update:
		added := sets.List(sets.New(change.InOrder.Set...).Delete(r.Set...))
		r.Updating, r.Tried, r.Secrets = true, diff.Tried(r.Tried).With(added, desire.InPublic(k, observed)), r.SecretsWhileSending(change.InOrder.Secrets)
		r.Rotation, r.Stopped = cmp.Or(change.Rotation, r.Rotation), cmp.Or(change.Restart, r.Stopped)
		r.Sent, r.PasswordRequest = maps.Clone(r.Sent), change.InOrder.PasswordRequest
		maps.DeleteFunc(r.Sent, func(path, digest string) bool { return change.InOrder.Sent[path] != digest })
	}
	return r
}

// Replaced returns the record once a resource has been deleted to be replaced. A name
// that is an ID goes with it.
func Replaced(k *kind.Kind, v Verdict, now time.Time) record.Record {
	r := v.Record.WithoutResource()
	if r.ID, r.Replacement = v.ID, (record.Replacement{ID: v.ID, Deleted: now.UTC().Truncate(time.Second)}); k.NamedByID() {
		r.Name, r.Filled = "", false
	}
	return r
}

// Ended returns the record after a create or an update.
func Ended(c Case, v Verdict, result driver.Result, now time.Time) record.Record {
	r, change := v.Record, v.change()
	switch {
	case result.Err == nil:
		r = change.InOrder
		r.Repairs = r.Repairs.Accepted(change.Repairs, now, c.Poll)
		r.Rotation = cmp.Or(change.Rotation, r.Rotation) // It ends when a read finds no stand-in.
	case result.Wrote:
		r = UnderWay(c.Kind, v, c.Seen.Observed())
	case result.Obstacle != "":
		r.Obstacle = record.Obstacle{ID: result.Obstacle, Generation: c.Object.GetGeneration()}
	}
	if result.ID != "" && (result.Wrote || result.Err == nil) {
		r.ID = result.ID
	}
	// An update can give a versioned item a new version, and so a new ID.
	if c.Kind.NamedByID() && result.Err == nil && (v.Action == Create || c.Kind.Declared.Identity.Short != nil) {
		r = r.Renamed(c.Kind.ExternalName(r.ID))
	}
	return r
}
