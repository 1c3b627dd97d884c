package controller

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// hanging leaves the reads of objects whose names start with "slow" unanswered, while it is true.
func hanging(stuck *atomic.Bool) func(context.Context, string, func(driver.Progress)) error {
	return func(ctx context.Context, call string, _ func(driver.Progress)) error {
		for stuck.Load() && strings.Contains(call, " slow") && strings.HasPrefix(call, "re") && ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case <-time.After(time.Second):
			}
		}
		return ctx.Err()
	}
}

func TestReadsThatHangSaySoAndMakeWay(t *testing.T) {
	var stuck atomic.Bool
	stuck.Store(true)
	inRig(t, hanging(&stuck), func(r *rig) {
		const many = 6 * changeSlots
		for i := range many {
			r.add("slow"+strconv.Itoa(i), "default")
		}
		if reads := strings.Count(r.during(0), "read"); reads != changeSlots {
			r.Errorf("%d reads began at once", reads)
		}
		r.add("other", "another")
		r.expect("another configuration", r.synced("other"), success)
		r.add("neighbour", "default")
		r.during(sayPatience + time.Second)
		for _, name := range []string{"slow0", "slow" + strconv.Itoa(many-1), "neighbour"} {
			r.expect(name, r.synced(name)+" "+r.health(name), "InProgress InProgress Progressing")
		}
		r.during(2 * slotPatience)
		r.expect("the neighbour", r.synced("neighbour"), success)
		stuck.Store(false)
		r.during(2 * time.Second)
		r.expect("once Azure answers", r.synced("slow0"), success)
	})
}

func TestAPollThatHangsSaysSoAndYieldsToAnEdit(t *testing.T) {
	var stuck atomic.Bool
	inRig(t, hanging(&stuck), func(r *rig) {
		r.add("slow", "default")
		r.during(0)
		stuck.Store(true)
		r.during(testPoll + sayPatience + time.Second)
		r.expect("meanwhile", r.synced("slow"), string(reasonInProgress))
		stuck.Store(false)
		r.during(2 * time.Second)
		r.expect("after an unchanged reply", r.synced("slow"), success)

		stuck.Store(true)
		r.set("slow", "spec.forProvider.note", "first")
		r.during(slotPatience + time.Second)
		r.set("slow", "spec.managementPolicies", []any{})
		r.expect("an edit that needs no read", r.synced("slow"), "ReconcilePaused")
		r.set("slow", "spec.managementPolicies", []any{"*"})
		r.set("slow", "spec.managementPolicies", []any{})
		r.during(slotPatience + time.Second)
		r.expect("one that comes before the read is overdue", r.health("slow"), "InProgress Suspended")
	})
}

func TestAnEditWaitsBehindNoPoll(t *testing.T) {
	var stuck atomic.Bool
	replays := hanging(&stuck)
	inRig(t, func(ctx context.Context, call string, report func(driver.Progress)) error {
		return replays(ctx, strings.TrimPrefix(call, "read"), report)
	}, func(r *rig) {
		for i := range 2 * pollSlots {
			r.add("slow"+strconv.Itoa(i), "throttled")
		}
		stuck.Store(true)
		r.during(testPoll)
		for i := range 2 * pollSlots {
			name := "slow" + strconv.Itoa(i)
			r.set(name, "spec.forProvider.note", "edited")
			if calls := r.during(2 * time.Second); !strings.Contains(calls, "update "+name) {
				r.Errorf("the edit of %s waits behind polls: got %q", name, calls)
			}
		}
	})
}

func TestPollsGiveWayToChangesThatWaitInLine(t *testing.T) {
	var stuck atomic.Bool
	inRig(t, hanging(&stuck), func(r *rig) {
		const each, seconds = 3 * yieldingRate, 3
		for i := range each {
			for _, config := range []string{"default", "another"} {
				name := config + strconv.Itoa(i)
				r.add(name, config)
				o := r.get(name)
				meta.AddAnnotations(o, map[string]string{meta.AnnotationKeyPollInterval: "1s"})
				r.change(name, "metadata.annotations", values.Get(o.Object, "metadata.annotations"), 0)
			}
		}
		polls := func() string {
			r.during(time.Second)
			calls := r.during(seconds * time.Second)
			return fmt.Sprint(strings.Count(calls, " default"), " and ", strings.Count(calls, " another"))
		}
		all := fmt.Sprint(each*seconds, " and ", each*seconds)
		r.expect("before", polls(), all)
		stuck.Store(true)
		for i := range 2 * changeSlots {
			r.add("slow"+strconv.Itoa(i), "default")
		}
		r.expect("meanwhile", polls(), fmt.Sprint(yieldingRate*seconds, " and ", each*seconds))
		stuck.Store(false)
		r.during(2 * time.Second)
		r.expect("after", polls(), all)
	})
}
