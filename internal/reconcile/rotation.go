package reconcile

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A poolState is what a read of a pool, or of its stand-in, showed.
type poolState int

const (
	poolAbsent poolState = iota
	poolBusy
	poolFailed
	poolWorking
)

// A rotationStep is what the provider does itself about a rebuild. azurerm counts on
// a person between two tries: it takes any stand-in for a working one, and never
// looks for one that is left over.
type rotationStep int

const (
	// noStep leaves the rest, if there is any, to azurerm.
	noStep rotationStep = iota
	awaitPools
	dropStandIn
	// restorePool makes the pool anew in the image of its stand-in.
	restorePool
	// retryPool sends a pool that has failed to Azure again.
	retryPool
)

// nextStep goes on with a rotation that was interrupted. No step deletes a working
// pool unless the other one works. Rebuild says that the pool still differs from the spec.
func nextStep(pool, standIn poolState, rebuild bool) rotationStep {
	switch {
	case standIn == poolAbsent:
		return noStep
	case standIn == poolBusy || pool == poolBusy:
		return awaitPools
	case pool == poolAbsent:
		return restorePool
	case standIn == poolWorking && rebuild:
		return noStep
	case pool == poolFailed && !rebuild:
		return retryPool
	}
	return dropStandIn
}

// assessRotation sets the Action if an earlier rotation needs a step of its own,
// and otherwise prepares for the one that the changes take.
func (a *Assessment) assessRotation(ctx context.Context, rebuild bool) error {
	r := a.Record.Rotation
	if r == (record.Rotation{}) || a.Kind.Declared.Rotation == nil || !a.Policy.ShouldUpdate() {
		return a.vetStandIn(ctx, rebuild)
	}
	pool, _, err := a.readPool(ctx, r.Pool)
	if err != nil {
		return err
	}
	standIn, _, err := a.readPool(ctx, r.StandIn)
	if err != nil {
		return err
	}
	if standIn == poolAbsent {
		a.Record.Rotation = record.Rotation{}
		return a.vetStandIn(ctx, rebuild)
	}
	// azurerm would not find the stand-in under a name that has been edited since.
	rebuild = rebuild && a.plannedRotation() == r
	switch a.rotationStep = nextStep(pool, standIn, rebuild); {
	case a.rotationStep == awaitPools:
		return a.wait("Azure is still working on the pool or its temporary stand-in")
	case rebuild && a.rotationStep != restorePool:
		return nil
	}
	a.Action, a.Changes, a.plan, a.differences, a.inOrder = Update, nil, nil, nil, a.Record
	a.Note = map[rotationStep]string{
		dropStandIn: fmt.Sprintf("Delete the temporary pool %q", path.Base(r.StandIn)),
		restorePool: fmt.Sprintf("Create the pool %q again", path.Base(r.Pool)),
		retryPool:   fmt.Sprintf("Send the failed pool %q again", path.Base(r.Pool)),
	}[a.rotationStep] + ", to finish an interrupted rotation"
	return nil
}

// plannedRotation is the one that the spec describes.
func (a *Assessment) plannedRotation() (r record.Rotation) {
	r.Pool, r.StandIn = a.Kind.Declared.Rotation.IDs(a.ID, a.arguments)
	return r
}

// beginsRotation reports whether the operation may make a stand-in that the record lacks.
func (a *Assessment) beginsRotation() bool {
	return a.Action == Update && a.Kind.Declared.Rotation != nil && a.Record.Rotation == (record.Rotation{}) && a.rebuilds()
}

// vetStandIn refuses a rotation whose temporary name another pool has. azurerm would delete that pool.
func (a *Assessment) vetStandIn(ctx context.Context, rebuild bool) error {
	if !rebuild || a.Kind.Declared.Rotation == nil {
		return nil
	}
	id := a.plannedRotation().StandIn
	if err := a.checkID(id); err != nil {
		return err
	}
	state, _, err := a.readPool(ctx, id)
	if err != nil || state == poolAbsent {
		return err
	}
	return failure.New(failure.AzureRefused, "the cluster already has a pool %q, which the rotation would use as its stand-in and then delete. "+
		"Choose another temporary name, or delete that pool", path.Base(id))
}

func (a *Assessment) poolURL(id string) string {
	return a.connection.url(id, a.Kind.Declared.Rotation.APIVersion)
}

func (a *Assessment) readPool(ctx context.Context, id string) (poolState, values.Block, error) {
	t := &trace.Trace{Reading: true}
	var pool struct{ Properties values.Block }
	err := a.connection.get(t.Context(ctx), a.poolURL(id), &pool)
	switch state := values.String(pool.Properties, "provisioningState"); {
	case t.Gone(id):
		return poolAbsent, nil, nil
	case err != nil:
		return poolBusy, nil, err
	case isFailed(state):
		return poolFailed, pool.Properties, nil
	case isOneOf(state, "Succeeded"):
		return poolWorking, pool.Properties, nil
	}
	return poolBusy, pool.Properties, nil
}

// reserveStandIn keeps two pools that share a temporary name from rotating at once.
func (a *Assessment) reserveStandIn(ctx context.Context) (release func(), err error) {
	if !a.beginsRotation() {
		return func() {}, nil
	}
	entry, _ := a.connection.engine.standIns.LoadOrStore(strings.ToLower(a.plannedRotation().StandIn), &sync.Mutex{})
	lock := entry.(*sync.Mutex) //nolint:forcetypeassert // The map holds nothing else.
	if !lock.TryLock() {
		return func() {}, failure.New(failure.AzureRefused, "another pool is being rebuilt through the same temporary name; this one is next")
	}
	return lock.Unlock, a.vetStandIn(ctx, true)
}

// takeRotationStep carries the step out, and waits for Azure to finish it.
func (a *Assessment) takeRotationStep(ctx context.Context, t *trace.Trace) error {
	r := a.Record.Rotation
	switch a.rotationStep {
	case dropStandIn:
		return a.connection.following(ctx, t, func(ctx context.Context) error {
			_, _, err := a.connection.send(t.Context(ctx), http.MethodDelete, a.poolURL(r.StandIn), nil)
			return err
		})
	case restorePool:
		return a.putPool(ctx, t, r.Pool, r.StandIn)
	case retryPool:
		return a.putPool(ctx, t, r.Pool, r.Pool)
	default:
		return nil
	}
}

// putPool gives the pool with an ID the properties of a model.
func (a *Assessment) putPool(ctx context.Context, t *trace.Trace, id, model string) error {
	_, properties, err := a.readPool(ctx, model)
	if err != nil || properties == nil {
		return err // Without the model, the next assessment starts afresh.
	}
	for _, name := range a.Kind.Declared.Rotation.ReadOnly {
		delete(properties, name)
	}
	if _, _, err := a.connection.send(t.Context(ctx), http.MethodPut, a.poolURL(id), []byte(values.Format(values.Block{"properties": properties}))); err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(ctx, operationPoll, operationTimeout, false, func(ctx context.Context) (bool, error) {
		state, _, err := a.readPool(ctx, id)
		if state == poolFailed || state == poolAbsent {
			err = failure.New(failure.ProvisioningFailed, "Azure could not make the pool %q; its activity log has the cause. The temporary pool stays until it can", path.Base(id))
		}
		return state == poolWorking, err
	})
}
