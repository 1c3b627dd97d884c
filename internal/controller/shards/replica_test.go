package shards

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/controller/fence"
)

// A scene is a cluster that begins with one process.
type scene struct {
	*testing.T
	*cluster

	first *process
}

func (s scene) after(d time.Duration, reason string, want ...int) {
	s.Helper()
	if err := s.pass(d); err != nil {
		s.Fatal(err)
	}
	if got := s.shares(); !slices.Equal(got, want) {
		s.Fatalf("%s: the shares are %v, want %v", reason, got, want)
	}
}

const moment = 2500 * time.Millisecond

var scenes = map[string]func(scene){
	"three share evenly, and then stay as they are": func(s scene) {
		s.start()
		s.start()
		s.after(joinTime-time.Second, "nobody makes room for one that has just come", Count)
		s.after(renewPeriod+2*moment, "later they do", 22, 22, 20)
		holding := s.first.Holder.Holding()
		if s.after(time.Hour, "an hour on", 22, 22, 20); s.first.Holder.Holding() != holding {
			s.Error("shards have moved")
		}
	},
	"a rolling update moves all at once": func(s scene) {
		s.start()
		s.after(moment, "the new pod waits", Count)
		s.first.stop()
		if s.after(moment, "it takes over", Count); s.first.runs() || s.first.err != nil {
			s.Errorf("the old one runs, or ended with %v", s.first.err)
		}
	},
	"one that stops finishes its operations": func(s scene) {
		operation := s.first.operate()
		s.start()
		s.first.stop()
		s.after(drainTime-moment, "it keeps only the busy shard", Count-1, 1)
		operation.Return()
		s.after(moment, "and then that goes too", Count)
	},
	"the shard of an operation that is cut short is left to expire": func(s scene) {
		s.first.operate()
		s.start()
		s.first.stop()
		if s.after(drainTime+FenceLimit, "a request may be on its way", Count-1); s.first.runs() {
			s.Error("it has outstayed its grace period")
		}
		s.after(LeaseDuration-FenceLimit+moment, "the Lease has expired", Count)
	},
	"a Lease that lapses during the stop holds up no work": func(s scene) {
		s.first.lastWords = func() {
			time.Sleep(2 * time.Second)
			_ = s.first.Fence.Check() // It only has to return.
		}
		s.first.cut.Store(true)
		s.after(FenceLimit-time.Second, "it may still work", Count)
		s.first.stop()
		if s.after(moment, "it has lapsed"); s.first.runs() {
			s.Error("its work waits at the fence")
			s.first.Fence.Close()
		}
	},
	"a successor waits out the Lease": func(s scene) {
		s.first.cut.Store(true)
		s.start()
		s.after(FenceLimit-time.Second, "the first may still work", Count)
		s.after(LeaseDuration-FenceLimit, "nobody does")
		s.after(moment, "the second does", Count)
		s.first.cut.Store(false)
		if s.after(moment, "the first is back", Count); s.first.runs() || !errors.Is(s.first.err, fence.ErrClosed) {
			s.Errorf("it runs, or ended with %v", s.first.err)
		}
	},
	"one in the same pod need not": func(s scene) {
		s.first.cut.Store(true)
		s.first.Fence.Close()
		s.start(func(r *Replica) { r.Predecessors = []string{s.first.Identity} })
		s.after(0, "at once", Count)
	},
	"all outlast an outage of the API server": func(s scene) {
		second := s.start()
		s.after(time.Minute, "before", 32, 32)
		s.first.cut.Store(true)
		second.cut.Store(true)
		s.after(time.Hour, "during")
		s.first.cut.Store(false)
		s.after(LeaseDuration/2, "one is back sooner", 32)
		second.cut.Store(false)
		s.after(moment, "after", 32, 32)
	},
	"a Lease that is deleted comes back as it was": func(s scene) {
		s.start()
		s.after(time.Minute, "before", 32, 32)
		s.deleteLease()
		s.after(time.Minute, "after", 32, 32)
	},
	"a table that is damaged is left alone": func(s scene) {
		s.mu.Lock()
		s.lease.Annotations[tableAnnotation], s.lease.ResourceVersion = "{", "edited"
		s.mu.Unlock()
		s.start()
		s.after(time.Minute, "nobody knows who holds what")
	},
	"a standby has waited out the Lease by the time that it leads": func(s scene) {
		elected := make(chan struct{})
		s.start(func(r *Replica) { r.Eligible = elected })
		s.after(time.Minute, "it takes no share", Count)
		s.first.cut.Store(true)
		s.after(time.Minute, "nor the first's place")
		close(elected)
		s.after(time.Millisecond, "until it is elected", Count)
	},
}

func TestReplicas(t *testing.T) {
	for name, play := range scenes {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c := &cluster{}
				defer c.close()
				s := scene{T: t, cluster: c, first: c.start()}
				s.after(0, "a lone replica holds all at once", Count)
				play(s)
			})
		})
	}
}

func TestNoTwoReplicasEverWorkOnOneShard(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			c := &cluster{}
			defer c.close()
			c.start()
			operations := map[*Ticket]*process{}
			for range 20 {
				p := c.processes[rapid.IntRange(0, len(c.processes)-1).Draw(t, "process")]
				rapid.SampledFrom([]func(){
					func() { c.start() }, p.stop, func() { operations[p.operate()] = p },
					func() { p.cut.Store(!p.cut.Load()) }, func() { p.deaf.Store(!p.deaf.Load()) },
				}).Draw(t, "event")()
				if err := c.pass(time.Duration(rapid.IntRange(0, 40).Draw(t, "seconds")) * time.Second); err != nil {
					t.Fatal(err)
				}
			}
			for ticket, p := range operations {
				if ticket != nil && !p.Holder.Holding().Set.Has(ticket.Shard) {
					t.Fatalf("shard %d was given up in mid-operation", ticket.Shard)
				}
				ticket.Return()
			}

			for _, p := range c.processes {
				p.cut.Store(false)
				p.deaf.Store(false)
			}
			c.start()
			if err := c.pass(2 * LeaseDuration); err != nil {
				t.Fatal(err)
			}
			running, held := 0, 0
			for _, p := range c.processes {
				if held += p.working().Len(); p.runs() {
					running++
				}
			}
			if shares := c.shares(); held != Count || shares[0] > (Count+running-1)/running {
				t.Fatalf("%d replicas end with the shares %v", running, shares)
			}
		})
	})
}
