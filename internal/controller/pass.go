package controller

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/go-logr/logr"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/judge"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
)

// A pass is one reconcile of one object.
type pass struct {
	*reconciler

	key    key
	log    logr.Logger
	memory *memory
	// stored is the object as the API server has it, and object as it should be.
	stored, object managed.Object
	// queued is true while the object waits for a slot in its configuration's concurrency limit.
	queued bool
}

// run is the order of a reconcile.
func (p *pass) run(ctx context.Context) error {
	p.noticeChanges(ctx)
	p.noteClaim()
	if op := p.memory.operation; op != nil {
		if !op.ended() {
			return p.showProgress(ctx, op)
		}
		if goOn, err := p.finishOperation(ctx, op); !goOn {
			return err
		}
	}

	deleted := meta.WasDeleted(p.object)
	if deleted && !meta.FinalizerExists(p.object, managed.Finalizer) {
		p.memory.due = time.Time{}
		return nil
	}
	paused := meta.IsPaused(p.object) || p.policy().IsPaused()
	if !paused && !p.memory.isDue() {
		return nil
	}
	if p.memory.quiet == nil && reconcile.Migrate(p.key.kind, p.object, p.policy()) {
		if err := p.saveObject(ctx); err != nil {
			return p.fail(ctx, err)
		}
	}
	if paused {
		return p.showPaused(ctx)
	}
	if err := p.checkPolicy(); err != nil {
		return p.fail(ctx, err)
	}
	if deleted {
		return p.runDeleted(ctx)
	}
	if p.yieldsToElder() || !p.enterGate() {
		return nil
	}

	a, err := p.assess(ctx)
	switch {
	case errors.Is(err, errInterrupted):
		return nil
	case a == nil && err == nil:
		p.memory.poll(p.memory.uid, p.pollInterval())
		return nil
	case a == nil:
		return p.fail(ctx, cmp.Or(p.saveObject(ctx), err))
	}
	return p.act(ctx, a, cmp.Or(p.contest(ctx, a), err))
}

// runDeleted is the rest of the order for an object that is deleted.
func (p *pass) runDeleted(ctx context.Context) error {
	switch leaves, err := p.leavesResource(ctx); {
	case err != nil:
		return p.fail(ctx, err)
	case leaves:
		return p.release(ctx)
	case !p.enterGate():
		return nil
	}
	a, cause := p.assess(ctx)
	switch {
	case errors.Is(cause, errInterrupted):
		return nil
	case a == nil:
		return p.fail(ctx, cause)
	case a.Action == judge.Release && a.Orphans:
		p.warn(failure.CreateOutcomeUnknown, a.Note)
		return p.release(ctx)
	case a.Action == judge.Release:
		p.tellLeft(a.Note)
		return p.release(ctx)
	}
	switch leaves, err := p.vetDeletion(ctx, a); {
	case err != nil:
		return p.fail(ctx, err)
	case leaves:
		return p.release(ctx)
	}
	return p.act(ctx, a, cause)
}

// act stores what an assessment has learnt, and starts what it calls for.
func (p *pass) act(ctx context.Context, a *reconcile.Assessment, cause error) error {
	if errors.Is(cause, errUnlisted) {
		return p.fail(ctx, cause)
	}
	if err := p.dropFormerDetails(ctx, a); err != nil {
		return p.fail(ctx, err)
	}
	a.Remember(p.object)
	if a.Presence != locate.Unknown {
		meta.AddFinalizer(p.object, managed.Finalizer)
	}
	if a.Action == judge.None || a.Action == judge.Wait {
		if err := p.saveObject(ctx); err != nil {
			return p.fail(ctx, err)
		}
	} else if err := p.startOperation(ctx, a); err != nil {
		return p.fail(ctx, err)
	}

	p.tellAdopted(a)
	p.showResource(a)
	unpublished := p.publishDetails(ctx, a)
	var err error
	switch cause = cmp.Or(cause, unpublished); {
	case p.memory.operation != nil:
		err = p.showProgress(ctx, p.memory.operation)
	case cause != nil:
		err = p.fail(ctx, cause)
	case a.Action == judge.Wait:
		p.memory.backOff(firstRetry, lastWait)
		err = p.showWait(ctx, a)
	default:
		err = p.succeed(ctx, a)
	}
	if err == nil && unpublished == nil && a.Status != nil {
		p.memory.applied = nil
	}
	return err
}

// checkPolicy refuses policies that mean nothing. They don't keep an object from
// being deleted, unless ignoring them could delete its resource.
func (p *pass) checkPolicy() error {
	switch {
	case p.policy().Validate() == nil:
		return nil
	case !p.ManagementPolicies:
		return failure.New(failure.InvalidSpec, "spec.managementPolicies is set, but the provider runs without --enable-management-policies")
	case meta.WasDeleted(p.object):
		return nil
	}
	return failure.New(failure.InvalidSpec, "spec.managementPolicies is %v, which is not a combination that Crossplane supports", p.object.GetManagementPolicies())
}

func (p *pass) policy() managed.Policy { return p.object.Policy(p.ManagementPolicies) }

func (p *pass) pollInterval() time.Duration {
	if own, ok := meta.GetPollInterval(p.object); ok {
		return max(own, minPoll)
	}
	return p.Poll
}

func (p *pass) enterGate() bool {
	p.queued = !p.gate.enter(p.key, lane{config: p.object.Config(), polls: !p.memory.changing})
	return !p.queued
}

func (p *pass) leaveGate() {
	if !p.queued {
		p.gate.leave(p.key)
	}
}

// untilNext returns 0 if something else will bring the next pass about.
func (p *pass) untilNext() time.Duration {
	if p.queued || p.memory.operation != nil || p.memory.due.IsZero() {
		return 0
	}
	return max(time.Until(p.memory.due), time.Millisecond)
}
