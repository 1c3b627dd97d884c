package controller

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/azure/arm"
	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/driver/fake"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile"
)

const testHints = 40 * time.Second

// surveyed is the fake driver with a listing, and the resolver of its configuration.
type surveyed struct {
	*fake.Driver
	anyone

	changed  sync.Map // An ID to its time.
	refusing atomic.Bool
	listings atomic.Int64
	scope    atomic.Value
}

func (s *surveyed) Resolve(context.Context, configuration.Ref) (*credentials.Identity, error) {
	return &credentials.Identity{}, nil
}

func (s *surveyed) SurveyResources(_ context.Context, _ driver.Access, scope string, _ []string) (survey arm.Survey, _ error) {
	s.scope.Store(scope)
	if s.listings.Add(1); s.refusing.Load() {
		return survey, errors.New("refused")
	}
	for id, at := range s.changed.Range {
		survey.Resources = append(survey.Resources, arm.Surveyed{ID: id.(string), ChangedTime: at.(time.Time)})
	}
	return survey, nil
}

func (s *surveyed) SurveyGroups(context.Context, driver.Access, string) (arm.Survey, error) {
	return arm.Survey{}, errors.New("there are no objects of groups")
}

// drift changes a thing's note as an outsider would.
func (s *surveyed) drift(name string) {
	time.Sleep(2 * time.Second)
	thing, _ := s.Lookup(things + name)
	thing.Values = values.Overlay(thing.Values, values.Block{"note": "theirs"})
	s.Set(things+name, thing)
	s.changed.Store(things+name, time.Now())
}

// withHints restarts the controller with hints, and gives it the object "a", which has just been polled.
func (r *rig) withHints(interval, covered time.Duration) *surveyed {
	s := &surveyed{Driver: r.azure}
	r.stop()
	r.adjust = func(o *Options) {
		o.Reconciler, o.Resolver, o.HintInterval, o.CoveredPoll = &reconcile.Reconciler{Driver: s}, s, interval, covered
	}
	r.start()
	s.changed.Store(things+"a", time.Now())
	r.add("a", "default")
	r.configure(providerconfig.Spec{})
	r.set("a", "spec.forProvider.note", "mine")
	r.during(0)
	for calls := ""; calls == ""; {
		calls = r.during(time.Second)
	}
	return s
}

const repairOfA = "replay a, read a, update a, read a"

func TestAHintBringsAPollForward(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		s := r.withHints(testHints, 0)
		s.drift("a")
		r.expect("within the interval", r.during(testHints), repairOfA)
		r.expect("until the regular poll", r.during(testPoll-testHints-4*time.Second), "")
		r.expect("at its usual moment", r.during(3*time.Second), "replay a")
	})
}

func TestHintsCanBeTurnedOff(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		s := r.withHints(0, time.Hour)
		s.drift("a")
		r.expect("before the poll", r.during(testPoll/2), "")
		r.expect("at it", r.during(testPoll/2), repairOfA)
		r.expect("the listings", fmt.Sprint(s.listings.Load()), "0")
	})
}

func TestHintsBeginBeforeTheFirstPollAfterARestart(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		s := r.withHints(testHints, 0)
		r.stop()
		r.start()
		r.expect("with no change", r.during(2*testHints), "")
		r.stop()
		s.drift("a")
		r.start()
		r.expect("with one between the processes", r.during(testHints), "read a, update a, read a")
	})
}

// blockPolls has others keep all slots, as polls do that wait for the request budget.
func (r *rig) blockPolls() {
	for i := range 2 * pollSlots {
		r.controller.gate.enter(r.key(fmt.Sprint("poll", i)), lane{config: r.get("a").Config(), polls: true}, false)
	}
}

func TestAHintPassesThePollsInLine(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		s := r.withHints(testHints, 0)
		r.blockPolls()
		s.drift("a")
		r.expect("the calls", r.during(testHints), repairOfA)
	})
}

func TestThrottlingCostsNoHint(t *testing.T) {
	for name, driftsFirst := range map[string]bool{"a hinted poll is throttled": true, "a regular one is, before the change": false} {
		t.Run(name, func(t *testing.T) {
			var throttled atomic.Bool
			inRig(t, func(context.Context, string, func(driver.Progress)) error {
				if throttled.Load() {
					return failure.New(failure.Throttled, "429")
				}
				return nil
			}, func(r *rig) {
				s := r.withHints(testHints, 0)
				if throttled.Store(true); driftsFirst {
					s.drift("a")
				}
				r.during(testPoll + time.Second)
				r.expect("meanwhile", r.synced("a"), string(failure.Throttled))
				r.blockPolls()
				if throttled.Store(false); !driftsFirst {
					s.drift("a")
				}
				r.expect("afterwards", r.during(lastRetry), "read a, update a, read a")
			})
		})
	}
}

func TestACoveredPollFallsBack(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		s := r.withHints(testHints, time.Hour)
		polls := func(d time.Duration) string { return fmt.Sprint(strings.Count(r.during(d), "replay a")) }
		reads := func(d time.Duration) string {
			n := 0
			for range d / testPoll {
				if r.during(testPoll) != "" {
					n++
				}
			}
			return fmt.Sprint(n)
		}
		r.during(time.Hour)
		r.expect("covered", reads(3*time.Hour), "3")

		s.refusing.Store(true)
		r.expect("while the listing fails", reads(time.Hour), "6")
		r.expect("Synced and warnings", r.synced("a")+r.warnings(), success)
		s.refusing.Store(false)
		r.during(time.Hour)
		r.expect("once it works", reads(time.Hour), "1")

		s.changed.Delete(things + "a")
		r.during(testPoll)
		r.expect("while it lacks the resource", reads(time.Hour), "6")

		s.changed.Store(things+"a", time.Now())
		r.during(time.Hour)
		r.change("a", "metadata.annotations", withAnnotation(r, "crossplane.io/poll-interval", "5m"), 0)
		r.during(0)
		r.expect("with an interval of its own", polls(30*time.Minute), "6")
	})
}

func withAnnotation(r *rig, name, value string) map[string]any {
	all := map[string]any{name: value}
	for name, value := range r.get("a").GetAnnotations() {
		all[name] = value
	}
	return all
}

func TestNothingIsListedBeyondAConfigurationsRules(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		s := r.withHints(testHints, 0)
		listed := func() string {
			r.during(testHints)
			s.scope.Store("")
			r.during(2 * testHints)
			return fmt.Sprint(s.scope.Load())
		}
		r.expect("without rules", listed(), "/subscriptions/s")
		r.configure(providerconfig.Spec{AllowedScopes: []string{"/subscriptions/s/resourceGroups/g"}})
		r.expect("with one group", listed(), "/subscriptions/s/resourcegroups/g")

		r.stop()
		r.configure(providerconfig.Spec{AllowedNamespaces: []string{"platform"}})
		r.start()
		r.expect("for a namespace that was shut out before a restart", listed(), "")

		r.configure(providerconfig.Spec{})
		r.expect("let in again", listed(), "/subscriptions/s")
		r.remove("a")
		r.expect("once the object is gone", listed(), "")
	})
}
