package controller

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/azure/budget"
	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/controller/references"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/reconcile"
)

// errInterrupted ends a poll whose object was edited, or whose process is stopping.
var errInterrupted = errors.New("interrupted")

// quiet is what an assessment that left nothing to do followed from. While all
// of it holds, another would end the same way.
type quiet struct {
	version string
	ambient kind.Ambient
	reads   trace.Reads
	at      time.Time
}

// assess asks the engine about the object. It returns no assessment if it did
// not get that far, or if a poll has found everything as it was.
func (p *pass) assess(ctx context.Context) (*reconcile.Assessment, error) {
	m := p.memory
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if m.changing {
		ctx = budget.WithPriority(ctx, budget.Change)
	} else {
		ctx = budget.WithPriority(ctx, budget.Poll)
		m.locked(func() { m.cancelPoll = cancel })
		defer m.locked(func() { m.cancelPoll = nil })
		if p.polls.Wait(ctx) != nil {
			return nil, errInterrupted
		}
		defer func(due time.Time) { p.Metrics.Polled(p.key.gvk(), time.Since(due)) }(m.due)
	}
	a, err := p.read(ctx)
	if ctx.Err() != nil {
		return nil, errInterrupted
	}
	return a, err
}

func (p *pass) read(ctx context.Context) (*reconcile.Assessment, error) {
	m := p.memory
	last := m.quiet
	m.quiet = nil
	if err := p.prepare(ctx); err != nil {
		return nil, err
	}
	connection, err := p.connect(ctx)
	if err != nil {
		return nil, err
	}

	defer p.timeCall("read")()
	request := reconcile.Request{Kind: p.key.kind, Policy: p.policy(), Secrets: p.secretReader(ctx, p.object), Poll: p.pollInterval(), Applied: m.applied}
	if last != nil && p.stillHolds(last, connection) {
		var same bool
		if same, request.Fetched = connection.Unchanged(ctx, last.reads); same {
			m.quiet = last
			return nil, nil
		}
	}
	m.locked(func() { clear(m.secrets) })
	request.Object = p.object.Copy()
	a, err := connection.Assess(ctx, request)
	if err == nil && a.Action != reconcile.None {
		if a.Action == reconcile.Update && !m.changing {
			p.Metrics.Drifted(p.object)
		}
		m.changing = true
	}
	return a, err
}

// prepare records the use of the configuration and resolves references. Neither
// may block a deletion.
func (p *pass) prepare(ctx context.Context) error {
	err := p.usages.Track(ctx, p.object.Unstructured, p.object.Config())
	switch {
	case meta.WasDeleted(p.object):
		return nil
	case err != nil:
		return failure.New(failure.CredentialsUnavailable, "%v", err)
	}
	return references.Resolve(ctx, p.live, p.key.kind, p.object)
}

func (p *pass) connect(ctx context.Context) (connection *reconcile.Connection, err error) {
	defer p.timeCall("connect")()
	switch connection, err = p.connectionFor(ctx, p.object); {
	case err == nil:
		p.memory.policy = connection.Identity.Spec.ReconciliationPolicy
		return connection, nil
	case meta.WasDeleted(p.object):
		return nil, failure.New(failure.CredentialsUnavailable, "cannot delete %s %q: %v. The object keeps its finalizer until the credentials are back, "+
			"or its policies let the resource stay in Azure", p.key.kind.Name, p.key.Name, err)
	}
	return nil, failure.New(failure.CredentialsUnavailable, "%v", err)
}

func (r *reconciler) connectionFor(ctx context.Context, o managed.Object) (*reconcile.Connection, error) {
	identity, err := r.Resolver.Resolve(ctx, o.Config())
	if err != nil {
		return nil, err
	}
	return r.Engine.Connect(identity)
}

func (p *pass) stillHolds(last *quiet, connection *reconcile.Connection) bool {
	return last.version == p.stored.GetResourceVersion() && last.ambient == connection.Ambient() && time.Since(last.at) < p.Sync &&
		reflect.DeepEqual(p.object.Object["spec"], p.stored.Object["spec"])
}

func (r *reconciler) timeCall(operation string) (stop func()) {
	start := time.Now()
	return func() { r.Metrics.Call(operation, time.Since(start)) }
}
