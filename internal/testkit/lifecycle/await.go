package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerazure/provider-azure/internal/model/failure"
)

const operationCondition xpv2.ConditionType = "Operation"

// A goal returns why an object's live state falls short of it, or "".
type goal func(*object) string

// await waits until each object has met the goal. It gives up at the timeout,
// and earlier once every object that is short of it fails and none is at work:
// at once if only a user can help, and otherwise when patience runs out.
func (r *run) await(ctx context.Context, objects []*object, short goal) error {
	pending := slices.Clone(objects)
	start, progressed := time.Now(), time.Now()
	for err := r.read(ctx, pending); ; {
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err != nil && time.Since(progressed) > r.Patience:
			return err
		case err != nil: // A read may fail for a while, as when a conversion webhook restarts.
			time.Sleep(time.Second)
			err = r.read(ctx, pending)
			continue
		}
		count := len(pending)
		if pending = slices.DeleteFunc(pending, func(o *object) bool { return short(o) == "" }); len(pending) == 0 {
			return nil
		}
		if len(pending) < count || slices.ContainsFunc(pending, atWork) {
			progressed = time.Now()
		}
		if blamed := culprits(pending); all(blamed, stalled) || time.Since(progressed) > r.Patience || time.Since(start) > r.Timeout {
			return failed(findIn(blamed, short))
		}
		err = r.readNews(ctx, pending)
	}
}

// culprits leaves out the objects that only wait for others, if there are others.
func culprits(objects []*object) []*object {
	others := slices.DeleteFunc(slices.Clone(objects), func(o *object) bool {
		return o.reason().Waits() || o.reason() == failure.ResourceNotEmpty
	})
	if len(others) == 0 {
		return objects
	}
	return others
}

func all(objects []*object, holds func(*object) bool) bool {
	return !slices.ContainsFunc(objects, func(o *object) bool { return !holds(o) })
}

func stalled(o *object) bool { return o.reason().Stalls() }

func atWork(o *object) bool {
	return o.live.GetCondition(operationCondition).Status == corev1.ConditionTrue
}

// hasCause reports whether Synced tells of a failure, or of a wait for something else.
func hasCause(synced xpv2.Condition) bool {
	return synced.Status == corev1.ConditionFalse || failure.Reason(synced.Reason).Waits()
}

// reason is why the current generation is not Synced, or "".
func (o *object) reason() failure.Reason {
	if synced := o.live.GetCondition(xpv2.TypeSynced); hasCause(synced) && seen(o) == "" {
		return failure.Reason(synced.Reason)
	}
	return ""
}

// state says in the provider's words what keeps an object from being Synced and Ready.
func (o *object) state() string {
	synced, ready := o.live.GetCondition(xpv2.TypeSynced), o.live.GetCondition(xpv2.TypeReady)
	switch {
	case hasCause(synced):
		return fmt.Sprintf("%s: %s", synced.Reason, synced.Message)
	case atWork(o):
		return o.live.GetCondition(operationCondition).Message
	case synced.Status != corev1.ConditionTrue:
		return fmt.Sprintf("it is not Synced (%s)", cmp.Or(synced.Message, string(synced.Reason)))
	case ready.Status != corev1.ConditionTrue:
		return fmt.Sprintf("it is not Ready (%s)", cmp.Or(ready.Message, string(ready.Reason)))
	}
	return ""
}

// seen is the goal that a provider has dealt with the current spec, well or not.
func seen(o *object) string {
	switch {
	case !o.exists:
		return "the object has vanished"
	case o.live.GetCondition(xpv2.TypeSynced).ObservedGeneration != o.live.GetGeneration():
		return "no provider has looked at its current spec; check that its provider runs"
	}
	return ""
}

func converged(o *object) string { return cmp.Or(seen(o), o.state()) }

func gone(o *object) string {
	if !o.exists {
		return ""
	}
	if o.reason() != "" || atWork(o) {
		return o.state()
	}
	return fmt.Sprintf("it still exists, with the finalizers %q", o.live.GetFinalizers())
}
