package record_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/record"
)

const poll = 10 * time.Minute

// A field is polled and repaired as the controller would.
type field struct {
	repairs record.Repairs
	now     time.Time
	updates []time.Time
}

func newField() *field { return &field{now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)} }

// poll finds a difference, and updates unless that is held. The update either lasts or has no effect.
func (f *field) poll(wanted, seen string, effective bool) record.Hold {
	f.now = f.now.Add(poll)
	found := []record.Difference{{Path: "tier", Wanted: wanted, Seen: seen}}
	f.repairs = f.repairs.Observed(found)
	hold := f.repairs.Hold(found[0], f.now, poll)
	if hold.Until.After(f.now) {
		return hold
	}
	f.repairs, f.updates = f.repairs.Accepted(found, f.now, poll), append(f.updates, f.now)
	if effective {
		f.repairs = f.repairs.Observed(nil)
	}
	return record.Hold{}
}

func (f *field) pauses() (pauses []time.Duration) {
	for i := 1; i < len(f.updates); i++ {
		pauses = append(pauses, f.updates[i].Sub(f.updates[i-1]))
	}
	return pauses
}

func TestAnIneffectiveUpdateIsTriedTwiceThenRarely(t *testing.T) {
	f := newField()
	for range 2*record.Rarely/poll + 3 {
		if hold := f.poll("Cool", "Hot", false); !hold.Until.IsZero() && !hold.Ineffective {
			t.Fatal("the hold blames an outsider")
		}
	}
	if d := cmp.Diff([]time.Duration{poll, record.Rarely, record.Rarely}, f.pauses()); d != "" {
		t.Error(d)
	}
}

func TestAChangeEndsTheHold(t *testing.T) {
	for reason, next := range map[string][2]string{"of the spec": {"Cold", "Hot"}, "of Azure's value": {"Cool", "Cold"}} {
		f := newField()
		for range 3 {
			f.poll("Cool", "Hot", false)
		}
		if f.poll(next[0], next[1], false); len(f.updates) != 3 {
			t.Errorf("a change %s: %d updates in all, want 3", reason, len(f.updates))
		}
	}
}

func TestAFightSlowsDown(t *testing.T) {
	f := newField()
	for len(f.updates) < 10 {
		if f.poll("Cool", "Hot", true).Ineffective {
			t.Fatal("the hold blames Azure")
		}
	}
	want := []time.Duration{poll, poll, 2 * poll, 4 * poll, 8 * poll, 16 * poll, 32 * poll, record.Rarely, record.Rarely}
	if d := cmp.Diff(want, f.pauses()); d != "" {
		t.Error(d)
	}
}

func TestOccasionalDriftIsNeverHeld(t *testing.T) {
	f := newField()
	for range 10 {
		f.now = f.now.Add(2 * time.Hour)
		f.poll("Cool", "Hot", true)
	}
	if len(f.updates) != 10 {
		t.Errorf("%d of 10 drifts were repaired", len(f.updates))
	}
}

func TestNoBehaviourOfAzureMakesALoop(t *testing.T) {
	const day, mostInADay = 24 * time.Hour, 24
	rapid.Check(t, func(t *rapid.T) {
		f := newField()
		for range day / poll {
			f.poll("wanted", strconv.Itoa(rapid.IntRange(0, 2).Draw(t, "seen")), rapid.Bool().Draw(t, "effective"))
		}
		if len(f.updates) > mostInADay || slices.Max(f.pauses()) > record.Rarely {
			t.Fatal(f.pauses())
		}
	})
}
