package judge

import (
	"fmt"
	"path"
	"slices"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

// A PoolState is what a read of a pool, or of its stand-in, showed.
type PoolState int

// The states.
const (
	PoolAbsent PoolState = iota
	PoolBusy
	PoolFailed
	PoolWorking
)

// StateOf returns the state of a pool that was read.
func StateOf(pool driver.Raw) PoolState {
	switch {
	case !pool.Exists:
		return PoolAbsent
	case pool.Phase == driver.Failed:
		return PoolFailed
	case pool.Phase == driver.Succeeded:
		return PoolWorking
	}
	return PoolBusy
}

// A RotationStep is what the provider does itself about a rebuild. azurerm counts on
// a person between two tries: it takes any stand-in for a working one, and never
// looks for one that is left over.
type RotationStep int

// The steps.
const (
	// noStep leaves the rest, if there is any, to azurerm.
	noStep RotationStep = iota
	awaitPools
	DropStandIn
	// RestorePool makes the pool anew in the image of its stand-in.
	RestorePool
	// RetryPool sends a pool that has failed to Azure again.
	RetryPool
)

// nextStep goes on with a rotation that was interrupted. No step deletes a working
// pool unless the other one works. Rebuild says that the pool still differs from the spec.
func nextStep(pool, standIn PoolState, rebuild bool) RotationStep {
	switch {
	case standIn == PoolAbsent:
		return noStep
	case standIn == PoolBusy || pool == PoolBusy:
		return awaitPools
	case pool == PoolAbsent:
		return RestorePool
	case standIn == PoolWorking && rebuild:
		return noStep
	case pool == PoolFailed && !rebuild:
		return RetryPool
	}
	return DropStandIn
}

// rotate decides if an earlier rotation needs a step of its own, and otherwise
// checks the one that the verdict's changes take.
func rotate(c Case, v Verdict, verb string) (Verdict, error) {
	if c.Kind.Declared.Rotation == nil {
		return v, nil
	}
	if r := v.Record.Rotation; r != (record.Rotation{}) && c.Policy.ShouldUpdate() {
		for _, id := range []string{r.Pool, r.StandIn} {
			if _, known := c.Pools[id]; !known {
				return v.askingForPool(id, verb), nil
			}
		}
		if c.Pools[r.StandIn] != PoolAbsent {
			return resume(c, v), nil
		}
		v.Record.Rotation = record.Rotation{}
	}
	if !rebuilds(c.Kind, v.Changes) {
		return v, nil
	}
	id := plannedRotation(c).StandIn
	state, known := c.Pools[id]
	if !known {
		return v.askingForPool(id, verb), nil
	}
	return v, VetStandIn(id, state)
}

func (v Verdict) askingForPool(id, verb string) Verdict {
	v.Ask = Question{Topic: AskPool, ID: id, Verb: verb}
	return v
}

// resume is for a recorded rotation whose stand-in exists.
func resume(c Case, v Verdict) Verdict {
	r := v.Record.Rotation
	// azurerm would not find the stand-in under a name that has been edited since.
	rebuild := rebuilds(c.Kind, v.Changes) && plannedRotation(c) == r
	step := nextStep(c.Pools[r.Pool], c.Pools[r.StandIn], rebuild)
	switch v.Rotating = true; {
	case step == awaitPools:
		return v.waiting("Azure is still working on the pool or its temporary stand-in")
	case rebuild && step != RestorePool:
		return v
	}
	v.Action, v.Work, v.Changes = Update, Mend{Step: step}, nil
	v.Note = map[RotationStep]string{
		DropStandIn: fmt.Sprintf("Delete the temporary pool %q", path.Base(r.StandIn)),
		RestorePool: fmt.Sprintf("Create the pool %q again", path.Base(r.Pool)),
		RetryPool:   fmt.Sprintf("Send the failed pool %q again", path.Base(r.Pool)),
	}[step] + ", to finish an interrupted rotation"
	return v
}

// withRotation has an update that rebuilds the pool begin a rotation, or go on with the recorded one.
func withRotation(c Case, update Change) Change {
	switch r := c.Record.Rotation; {
	case c.Kind.Declared.Rotation == nil || !rebuilds(c.Kind, c.Comparison.Changes):
	case r == record.Rotation{}:
		update.Rotation = plannedRotation(c)
	case c.Policy.ShouldUpdate():
		update.DropStandIn = nextStep(c.Pools[r.Pool], c.Pools[r.StandIn], true) == DropStandIn
	}
	return update
}

// plannedRotation is the one that the spec describes.
func plannedRotation(c Case) (r record.Rotation) {
	r.Pool, r.StandIn = c.Kind.Declared.Rotation.IDs(c.Seen.ID, c.Spec.Arguments)
	return r
}

// Rebuilds reports whether the verdict is an update that takes a pool through a rotation.
func (v Verdict) Rebuilds(k *kind.Kind) bool { return v.Action == Update && rebuilds(k, v.Changes) }

// rebuilds reports whether changes take a rotation that the spec permits.
func rebuilds(k *kind.Kind, changes []diff.Change) bool {
	return slices.ContainsFunc(changes, func(c diff.Change) bool { return k.RebuiltThrough(c.Field) != "" }) &&
		!slices.ContainsFunc(changes, func(c diff.Change) bool { return c.Replaces })
}

// VetStandIn refuses a rotation whose temporary name another pool has. azurerm would delete that pool.
func VetStandIn(id string, state PoolState) error {
	if state == PoolAbsent {
		return nil
	}
	return failure.New(failure.AzureRefused, "Azure already has a pool %q, which the rotation would use as its stand-in and then delete. "+
		"Choose another temporary name, or delete that pool", path.Base(id))
}
