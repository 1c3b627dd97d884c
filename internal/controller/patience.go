package controller

import (
	"context"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerazure/provider-azure/internal/azure/budget"
	"github.com/providerazure/provider-azure/internal/model/managed"
)

const (
	// slotPatience is how long a read that gets no answer keeps its slot.
	slotPatience = 5 * time.Second
	// sayPatience is how long an object waits before it says so.
	sayPatience = 20 * time.Second
	// yieldingRate is the most polls that begin in a second while they give way.
	yieldingRate = 10
)

// isUnreported reports whether the object's conditions say nothing of its present spec.
func isUnreported(o managed.Object) bool {
	return o.GetCondition(xpv2.TypeSynced).Reason == "" || !o.SyncedIsCurrent()
}

func (p *pass) isOverdue() bool {
	return isUnreported(p.stored) && time.Since(p.memory.changed) >= sayPatience
}

// enterGate reports whether the object has a slot. If not, it keeps its place in line.
// One that has just been created goes first, or in a burst none would be Ready before all had begun.
func (p *pass) enterGate(ctx context.Context) (bool, error) {
	p.queued = !p.gate.enter(p.key, lane{config: p.object.Config(), polls: !p.memory.changing, hinted: !p.memory.changing && p.memory.hinting.urgent}, p.memory.created != nil)
	if p.queued && p.isOverdue() {
		return false, p.showDelay(ctx, "It is in line behind other objects of its ProviderConfig")
	}
	return !p.queued, nil
}

// pacePoll returns when a poll may begin. A routine one gives way to changes that wait in line. The
// request budget puts those first too, but knows nothing of a busy CPU or API server.
func (p *pass) pacePoll(ctx context.Context) error {
	if !p.memory.hinting.urgent && p.gate.isCrowded(p.object.Config()) {
		if err := p.yielding.Wait(ctx); err != nil {
			return err
		}
	}
	return p.polls.Wait(ctx)
}

// patiently runs a read that leaves the stored object alone, and reports whether the
// object has said meanwhile that it waits. A read that Azure leaves unanswered gives up its
// slot, and can be cancelled by an edit. One that waits for the request budget does neither.
func (p *pass) patiently(ctx context.Context, cancel context.CancelFunc, read func(context.Context)) (said bool) {
	reading, activity := budget.WithActivity(ctx)
	beside := &pass{reconciler: p.reconciler, key: p.key, log: p.log, memory: p.memory, stored: p.stored}
	done, left := make(chan struct{}), make(chan struct{})
	timer := time.AfterFunc(slotPatience, func() {
		defer close(left)
		for tick := time.Tick(time.Second); ; {
			beside.mindSilence(ctx, cancel, activity.Silence())
			select {
			case <-tick:
			case <-done:
				return
			}
		}
	})
	defer func() {
		if close(done); !timer.Stop() {
			<-left
		}
		if said = beside.stored != p.stored; said {
			p.stored, p.object.Object["status"] = beside.stored, beside.stored.Copy().Object["status"]
			p.object.SetResourceVersion(p.stored.GetResourceVersion())
		}
	}()
	read(reading)
	return said
}

func (p *pass) mindSilence(ctx context.Context, cancel context.CancelFunc, silence time.Duration) {
	note := "It is waiting for its turn within Azure's request limits"
	if silence >= slotPatience {
		p.gate.leave(p.key)
		p.memory.locked(func() {
			if p.memory.cancelRead = cancel; p.memory.edited {
				cancel()
			}
		})
		note = "It is waiting for an answer to a read. If that lasts, check the pod's way to Azure"
	}
	// A failure that is shown stands until it is got past.
	if p.isOverdue() || (silence >= sayPatience && p.stored.GetCondition(xpv2.TypeSynced).Status == corev1.ConditionTrue) {
		p.object = p.stored.Copy()
		if err := p.showDelay(ctx, note); isOutdated(err) {
			cancel()
		}
	}
}
