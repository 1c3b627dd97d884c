package controller

import (
	"context"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// annotate sets an annotation of the object "a", or removes it for nil.
func (r *rig) annotate(name string, value any) {
	r.Helper()
	annotations := values.CopyBlock(values.Get(r.get("a").Object, "metadata.annotations").(values.Block))
	if annotations[name] = value; value == nil {
		delete(annotations, name)
	}
	r.change("a", "metadata.annotations", annotations, 0)
}

func TestAnObjectThatIsSetAsideGetsNoCallUntilItIsReleased(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		r.add("a", "default")
		r.during(time.Second)
		r.stop()
		r.annotate(managed.SetAside, "read: a panic")
		r.start()
		r.expect("the calls at the start", r.during(time.Second), "")
		r.expect("Synced, before any poll is due", r.synced("a"), string(failure.SetAside))
		r.expect("its health", r.health("a"), "Failed Degraded")

		r.set("a", "spec.forProvider.note", "new")
		r.expect("the calls after an edit", r.during(24*time.Hour), "")
		r.expect("its Warnings", r.warnings(), "SetAside")

		r.annotate(managed.SetAside, nil)
		if calls := r.during(time.Second); !strings.Contains(calls, "update") || r.synced("a") != "ReconcileSuccess" {
			t.Errorf("once released it has %s, after the calls %q", r.synced("a"), calls)
		}
	})
}

func TestAnObjectThatIsSetAsideCanBeDeleted(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		r.add("a", "default")
		r.annotate(managed.SetAside, "update: a panic")
		r.remove("a")
		if calls := r.during(time.Second); !strings.Contains(calls, "delete") || r.exists("a") {
			t.Errorf("the deletion made the calls %q, and did not end", calls)
		}
	})
	inRig(t, nil, func(r *rig) {
		r.add("a", "default")
		r.annotate(managed.SetAside, "deletion: a panic")
		r.during(time.Second)
		r.remove("a")
		r.expect("the calls of a deletion that has crashed", r.during(time.Hour), "")
		r.expect("Synced", r.synced("a"), string(failure.SetAside))
		r.annotate(managed.OnDelete, "Keep")
		if calls := r.during(time.Second); calls != "" || r.exists("a") {
			t.Errorf("leaving the resource made the calls %q, or the object is still there", calls)
		}
	})
}

func TestEveryCallIsBlamedOnItsObject(t *testing.T) {
	var blamed []string
	inRig(t, func(_ context.Context, call string, _ func(driver.Progress)) error {
		var profile strings.Builder
		err := pprof.Lookup("goroutine").WriteTo(&profile, 1)
		for stack := range strings.SplitSeq(profile.String(), "\n\n") {
			if _, label, found := strings.Cut(stack, " uid-a "); found && strings.Contains(stack, "pprof.writeGoroutine") {
				blamed = append(blamed, strings.Fields(call)[0]+" as "+strings.Split(label, `"`)[0])
			}
		}
		return err
	}, func(r *rig) {
		r.add("a", "default")
		r.remove("a")
		r.during(time.Second)
		r.expect("the labels", strings.Join(blamed, ", "), "read as read, create as create, read as read, read as deletion, delete as deletion")
	})
}
