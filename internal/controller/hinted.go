package controller

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerazure/provider-azure/internal/azure/arm"
	"github.com/providerazure/provider-azure/internal/azure/budget"
	"github.com/providerazure/provider-azure/internal/controller/hints"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/access"
)

// This file ties an object's polls to package hints.

// hinting is an object's part in that.
type hinting struct {
	follower hints.Follower
	// given is set by the watcher, and taken by the next pass. That sets urgent until the read has ended.
	given  atomic.Bool
	urgent bool

	// place was worked out from placed.
	place  hints.Place
	placed placement
	// readAt is when the last read began that left the object in order. It is zero until this process has made one.
	readAt time.Time
	// regular is the poll that was set then, or in place of one that was left out.
	regular time.Time
}

type placement struct {
	id      string
	config  configuration.Ref
	edition edition
}

// startHints leaves the watcher nil if hints are off, or the driver has none.
func (r *reconciler) startHints(ctx context.Context, log logr.Logger) {
	surveyor, ok := r.Reconciler.Driver.(driver.Surveyor)
	if !ok || r.HintInterval == 0 {
		return
	}
	r.hints = hints.New(ctx, hints.Options{Interval: r.HintInterval, Log: log, List: func(ctx context.Context, s hints.Source, types []string) (arm.Survey, error) {
		survey, err := r.survey(budget.WithPriority(ctx, budget.Hint), surveyor, s, types)
		if err != nil {
			r.Metrics.ListingFailed()
		}
		return survey, err
	}})
}

func (r *reconciler) survey(ctx context.Context, surveyor driver.Surveyor, s hints.Source, types []string) (arm.Survey, error) {
	identity, err := r.Resolver.Resolve(ctx, s.Config)
	if err != nil {
		return arm.Survey{}, err
	}
	// The configuration may have been edited since its objects were polled.
	if !(access.Scopes{Allowed: identity.Spec.AllowedScopes}).Covers(s.Scope) {
		return arm.Survey{}, fmt.Errorf("%s is outside spec.allowedScopes", s.Scope)
	}
	a := driver.Access{Config: s.Config, Identity: identity, Transport: r.Transport, Fence: r.Fence}
	if s.Groups {
		return surveyor.SurveyGroups(ctx, a, s.Scope)
	}
	return surveyor.SurveyResources(ctx, a, s.Scope, types)
}

// heedHints brings the object's poll forward if it has had a hint, or leaves out one that hints make needless.
func (p *pass) heedHints() {
	m, h := p.memory, &p.memory.hinting
	switch {
	case h.given.Swap(false) && !m.changing && !m.due.IsZero():
		if h.urgent = true; !m.isDue() {
			m.due = time.Now()
		}
	case !h.urgent && m.isDue() && m.due.Equal(h.regular) && p.isSpared():
		m.poll(m.uid, p.Poll)
		h.regular = m.due
		p.Metrics.Spared()
	}
}

// isSpared reports whether a regular poll can be left out. A covered object keeps its moments in
// each --poll, and is read at every nth of them, so its next one counts as soon as hints fail.
func (p *pass) isSpared() bool {
	h, every := &p.memory.hinting, int64(p.CoveredPoll/p.Poll)
	if _, own := meta.GetPollInterval(p.object); own || every < 2 || time.Since(h.readAt) >= p.CoveredPoll {
		return false
	}
	round, phase := h.regular.UnixNano()/int64(p.Poll), h.regular.UnixNano()%int64(p.Poll)
	return (round+phase)%every != 0 && p.hints.Covers(&h.follower)
}

// readPriority is that of a read that is no change.
func (m *memory) readPriority() budget.Priority {
	if m.hinting.urgent {
		return budget.Hint
	}
	return budget.Poll
}

// follow tells the watcher how a pass has left its object. One that fails for a cause of its own is left
// to its retries and polls, so one that its configuration refuses has nothing listed.
func (p *pass) follow(ctx context.Context) {
	m, h := p.memory, &p.memory.hinting
	if p.hints == nil || p.queued {
		return
	}
	synced := p.stored.GetCondition(xpv2.TypeSynced)
	// A pause fails every poll that comes due, and hints matter most in the long line that follows it.
	if failure.Reason(synced.Reason) == failure.Throttled && !m.changing {
		return
	}
	h.urgent = false
	switch {
	case synced.Status == corev1.ConditionFalse || meta.WasDeleted(p.stored) || p.longestPoll() < 2*p.HintInterval:
		p.hints.Leave(&h.follower)
	case m.changing || m.operation != nil || synced.Status != corev1.ConditionTrue:
		p.hints.Suspend(&h.follower)
	case !p.readAt.IsZero() && m.due.After(p.readAt):
		h.readAt, h.regular = p.readAt, m.due
		p.hints.Follow(&h.follower, p.reading(ctx, p.readAt))
	case h.placed == placement{}:
		// An earlier process has polled it, and has read it after its last write. The condition has whole seconds.
		at := time.Now().Add(-p.longestPoll())
		if settled := synced.LastTransitionTime.Add(time.Second); settled.After(at) {
			at = settled
		}
		p.hints.Follow(&h.follower, p.reading(ctx, at))
	}
}

func (p *pass) longestPoll() time.Duration {
	if _, own := meta.GetPollInterval(p.object); own {
		return p.pollInterval()
	}
	return max(p.Poll, p.CoveredPoll)
}

func (p *pass) reading(ctx context.Context, at time.Time) hints.Reading {
	r, k, h, observed := p.reconciler, p.key, &p.memory.hinting, p.stored.AtProvider()
	if now := (placement{id: values.String(observed, "id"), config: p.stored.Config(), edition: p.edition}); now != h.placed {
		h.place, h.placed = p.placeOf(ctx, now), now
	}
	reading := hints.Reading{Place: h.place, At: at, Poll: p.pollInterval(), Hint: func() {
		h.given.Store(true)
		r.Metrics.Hinted()
		r.queue.Add(k)
	}}
	tags, _ := observed["tags"].(values.Block)
	for name, value := range tags {
		text, _ := value.(string)
		reading.Tags = reading.Tags.With(name, text)
	}
	return reading
}

// placeOf applies the configuration's rules, which an object from before a restart has not been held against yet.
func (p *pass) placeOf(ctx context.Context, of placement) hints.Place {
	config, err := of.config.NewConfig()
	if err != nil || p.cache.Get(ctx, of.config.Key(), config) != nil || access.VetNamespace(p.stored, config.GetSpec().AllowedNamespaces) != nil {
		return hints.Place{}
	}
	identity := p.key.kind.Declared.Identity
	setting := identity.OfParent || identity.ViaDataPlane || identity.Host != nil
	return hints.PlaceOf(of.config, of.id, setting, access.Scopes{Allowed: config.GetSpec().AllowedScopes}.Covers)
}
