package controller

import (
	"context"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/driver/fake"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const success = string(xpv2.ReasonReconcileSuccess)

func TestAPollCostsOneReplayAndNoWrite(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		r.add("a", "default")
		r.expect("at once", r.during(0), "read a, create a, read a")
		r.expect("Synced", r.synced("a"), success)
		writes := r.writes.Load()
		r.expect("three polls", r.during(3*testPoll), "replay a, replay a, replay a")
		if calls := r.during(testSync); strings.Count(calls, "read") != 1 || r.writes.Load() != writes {
			r.Errorf("a sync period saw %q, and %d writes of the object", calls, r.writes.Load()-writes)
		}
	})
}

func TestADriverThatCannotReplayReads(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		r.azure.Basic = true
		r.add("a", "default")
		r.during(0)
		r.expect("two polls", r.during(2*testPoll), "read a, read a")
	})
}

func TestAnEditGoesAtOnceAndDriftAtThePoll(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		r.add("a", "default")
		r.during(0)
		r.set("a", "spec.forProvider.note", "mine")
		r.expect("an edit", r.during(0), "read a, update a, read a")
		drifted, _ := r.azure.Lookup(things + "a")
		r.azure.Set(things+"a", fake.Resource{Values: values.Overlay(drifted.Values, values.Block{"note": "theirs"})})
		r.expect("drift", r.during(testPoll), "replay a, read a, update a, read a")
	})
}

func TestARestartReadsNothingEarly(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		r.add("a", "default")
		r.during(0)
		r.stop()
		r.start()
		r.expect("at the start", r.during(0), "")
		r.expect("in its first interval", r.during(testPoll), "read a")
	})
}

func TestFailuresRetryByTheirReason(t *testing.T) {
	for reason, want := range map[failure.Reason][2]int{
		// The pauses are 1, 2, 4, 8, 16, 32 and then 60 seconds, or up to a tenth more.
		failure.AzureUnavailable: {15, 16},
		// These stop growing at 10 seconds.
		failure.CredentialsUnavailable: {62, 64},
		failure.InvalidSpec:            {2, 2},
	} {
		failing := func(context.Context, string, func(driver.Progress)) error { return failure.New(reason, "no") }
		inRig(t, failing, func(r *rig) {
			r.add("a", "default")
			writes := r.writes.Load()
			if tries := strings.Count(r.during(testPoll), "read"); tries < want[0]-1 || tries > want[1] || r.synced("a") != string(reason) || r.writes.Load() != writes {
				r.Errorf("%s: %d tries, %d more writes, and Synced is %s", reason, tries, r.writes.Load()-writes, r.synced("a"))
			}
		})
	}
}

func TestAzuresRetryAfterIsKept(t *testing.T) {
	throttled := func(context.Context, string, func(driver.Progress)) error {
		return &failure.Error{Reason: failure.Throttled, Message: "later", NotBefore: time.Now().Add(5 * time.Minute)}
	}
	inRig(t, throttled, func(r *rig) {
		r.add("a", "default")
		r.expect("before it", r.during(5*time.Minute-time.Second), "read a")
		r.expect("after it", r.during(2*time.Second), "read a")
	})
}

func TestAnOperationShowsItsTroubleAndYieldsToAnEdit(t *testing.T) {
	var mended atomic.Bool
	stuck := func(ctx context.Context, call string, report func(driver.Progress)) error {
		if call != "create a" || mended.Load() {
			return nil
		}
		report(driver.Progress{Trouble: failure.New(failure.AzureRefused, "no quota")})
		<-ctx.Done()
		return ctx.Err()
	}
	inRig(t, stuck, func(r *rig) {
		r.add("a", "default")
		r.expect("while it runs", r.during(2*testPoll), "read a, create a")
		r.expect("Synced", r.synced("a"), string(failure.AzureRefused))
		if remembered, _, _ := record.Of(r.get("a")); !remembered.Creating || remembered.ID != things+"a" {
			r.Errorf("a process that took over would find %+v", remembered)
		}
		mended.Store(true)
		r.set("a", "spec.forProvider.note", "smaller")
		r.expect("after the edit", r.during(time.Second), "read a, create a, read a")
		r.expect("Synced", r.synced("a"), success)
	})
}

func TestAnAcceptedOperationIsNotAbandoned(t *testing.T) {
	slow := func(ctx context.Context, call string, report func(driver.Progress)) error {
		if call == "create a" {
			report(driver.Progress{Accepted: true, Trouble: failure.New(failure.AzureUnavailable, "a poll failed")})
			time.Sleep(time.Minute)
		}
		return ctx.Err()
	}
	inRig(t, slow, func(r *rig) {
		r.add("a", "default")
		r.set("a", "spec.forProvider.note", "meanwhile")
		r.expect("the edit waits its turn", r.during(2*time.Minute), "read a, create a, read a, update a, read a")
	})
}

func TestStuckPollsHoldUpNobodyElse(t *testing.T) {
	var stuck atomic.Bool
	hanging := func(ctx context.Context, call string, _ func(driver.Progress)) error {
		if stuck.Load() && strings.HasPrefix(call, "replay slow") {
			<-ctx.Done()
		}
		return ctx.Err()
	}
	inRig(t, hanging, func(r *rig) {
		for i := range 2 * pollSlots {
			r.add("slow"+strconv.Itoa(i), "throttled")
		}
		r.add("quick", "default")
		r.during(0)
		stuck.Store(true)
		if calls := r.during(2 * testPoll); strings.Count(calls, "replay slow") != pollSlots || strings.Count(calls, "replay quick") != 2 {
			r.Errorf("got %q", calls)
		}
		for i := range 2 * pollSlots {
			name := "slow" + strconv.Itoa(i)
			r.set(name, "spec.forProvider.note", "edited")
			if calls := r.during(2 * time.Second); !strings.Contains(calls, "update "+name) {
				r.Errorf("the edit of %s waits behind polls: got %q", name, calls)
			}
		}
	})
}

func TestAPausedObjectIsLeftAlone(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		r.add("a", "default")
		r.during(0)
		r.set("a", "spec.managementPolicies", []any{})
		r.expect("while it is paused", r.during(3*testPoll), "")
		r.expect("Synced", r.synced("a"), string(xpv2.ReasonReconcilePaused))
		r.set("a", "spec.managementPolicies", []any{"*"})
		r.expect("once it goes on", r.during(0), "read a")
	})
}

func TestADeletedObjectGoesAfterItsResource(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		r.add("a", "default")
		r.during(0)
		r.must(r.kube.Delete(r.Context(), r.get("a").Unstructured))
		r.set("a", "spec.forProvider.note", "its generation rises")
		r.expect("the deletion", r.during(2*testPoll), "read a, delete a")
		if err := r.kube.Get(r.Context(), r.key("a").NamespacedName, r.key("a").empty()); !apierrors.IsNotFound(err) {
			r.Errorf("the object is still there: %v", err)
		}
	})
}
