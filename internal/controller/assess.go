package controller

import (
	"context"
	"errors"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/azure/budget"
	"github.com/providerazure/provider-azure/internal/controller/references"
	"github.com/providerazure/provider-azure/internal/controller/shards"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/judge"
)

// errInterrupted ends a pass whose read is to be made again, as after an edit.
var errInterrupted = errors.New("interrupted")

// quiet is what an assessment that left nothing to do followed from. While all
// of it holds, another would end the same way.
type quiet struct {
	version string
	edition edition
	ambient declare.Ambient
	receipt driver.Receipt
	at      time.Time
	// shard is that version's, which takes its record to work out.
	shard shards.Shard
	// resolution is nil until a poll has found all else as it was.
	resolution *references.Resolution
}

// assess asks the reconciler about the object. It returns no assessment if it did
// not get that far, or if a poll has found everything as it was.
func (p *pass) assess(ctx context.Context) (a *reconcile.Assessment, err error) {
	m := p.memory
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer m.locked(func() { m.cancelRead = nil })
	if m.changing {
		ctx = budget.WithPriority(ctx, budget.Change)
	} else {
		ctx = budget.WithPriority(ctx, m.readPriority())
		m.locked(func() { m.cancelRead = cancel })
		if p.pacePoll(ctx) != nil {
			return nil, errInterrupted
		}
		defer func(due time.Time) { p.Metrics.Polled(p.key.gvk(), time.Since(due)) }(m.due)
	}
	said := p.patiently(ctx, cancel, func(ctx context.Context) { a, err = p.read(ctx) })
	if ctx.Err() != nil || (said && a == nil && err == nil) {
		m.quiet = nil
		return nil, errInterrupted
	}
	return a, err
}

func (p *pass) read(ctx context.Context) (*reconcile.Assessment, error) {
	m := p.memory
	last, created := m.quiet, m.created
	m.quiet, m.created = nil, nil
	if err := p.shareOutputs(ctx); err != nil {
		return nil, err
	}
	if err := p.prepare(ctx, last); err != nil {
		return nil, err
	}
	connection, err := p.connect(ctx)
	if err != nil {
		return nil, err
	}

	defer p.timeCall("read")()
	request := reconcile.Request{Kind: p.key.kind, Policy: p.policy(), Secrets: p.secretReader(ctx, p.object), Poll: p.pollInterval(), Applied: m.applied, Changed: p.resolution.Changed}
	request.Relatives, p.readAt = p.relatives, time.Now()
	if created != nil && created.ReadBack != nil && time.Since(created.ReadBack.Began) < readBackLife {
		request.ReadBack, p.readAt = created.ReadBack, created.ReadBack.Began
	}
	if replayer, ok := connection.(driver.Replayer); ok && last != nil && p.stillHolds(last, connection) {
		var same bool
		if same, connection = replayer.Replay(ctx, last.receipt); same {
			m.quiet, last.resolution = last, new(p.resolution)
			return nil, nil
		}
	}
	m.locked(func() { clear(m.secrets) })
	request.Object = p.object.Copy()
	p.resolution.Fill(request.Object)
	if p.leaving {
		asDeleting(&request)
	}
	a, err := p.Reconciler.Assess(ctx, connection, request)
	if err == nil && a.Action != judge.None {
		if a.Action == judge.Update && !m.changing && p.dryRunSetting(a) == "" {
			p.Metrics.Drifted(p.object)
		}
		m.changing = true
	}
	return a, err
}

// prepare records the use of a configuration that admits the object, and resolves references.
// Neither may block a deletion, and a refusal of the first blocks only an object that is new.
func (p *pass) prepare(ctx context.Context, last *quiet) error {
	config, err := p.object.Config().Effective(ctx, p.cache)
	if err == nil {
		if err := p.admit(ctx, config); err != nil {
			return err
		}
		err = p.usages.Track(ctx, p.object.Unstructured, config)
	}
	switch {
	case meta.WasDeleted(p.object):
		return nil
	case isRefusal(err) && meta.FinalizerExists(p.object, managed.Finalizer):
		p.log.Error(err, "Going on without a usage record")
	case err != nil:
		return failure.New(failure.CredentialsUnavailable, "%v", err)
	}
	request := references.Request{Kind: p.key.kind, Object: p.object, Reader: p.live, Find: p.directory.named}
	request.Whole = func() (managed.Object, error) { return p.liveObject(ctx) }
	if !p.memory.changing {
		request.Recent, request.Cache = p.targets, p.held
		if last != nil && last.version == p.object.GetResourceVersion() {
			request.Earlier = last.resolution
		}
	}
	if p.resolution, err = references.Resolve(ctx, request); p.resolution.Kept != nil {
		reconcile.KeepReferences(p.key.kind, p.object, p.policy(), p.resolution.Kept)
	}
	return err
}

func (p *pass) connect(ctx context.Context) (connection driver.Connection, err error) {
	defer p.timeCall("connect")()
	switch connection, err = p.connectionFor(ctx, p.object); {
	case err == nil:
		p.memory.policy = connection.Config().ReconciliationPolicy
		return connection, nil
	case meta.WasDeleted(p.object):
		return nil, failure.New(failure.CredentialsUnavailable, "cannot delete %s %q: %v. The object keeps its finalizer until the credentials are back, "+
			"or its policies let the resource stay in Azure", p.key.kind.Name, p.key.Name, err)
	}
	return nil, failure.New(failure.CredentialsUnavailable, "%v", err)
}

func (r *reconciler) connectionFor(ctx context.Context, o managed.Object) (driver.Connection, error) {
	config, err := o.Config().Effective(ctx, r.cache)
	if err != nil {
		return nil, err
	}
	identity, err := r.Resolver.Resolve(ctx, config)
	if err != nil {
		return nil, err
	}
	return r.Reconciler.Driver.Connect(driver.Access{Config: config, Identity: identity, Transport: r.Transport, Fence: r.Fence})
}

func (p *pass) stillHolds(last *quiet, connection driver.Connection) bool {
	return last.version == p.stored.GetResourceVersion() && last.edition == p.edition && last.ambient.Equal(connection.Ambient()) && time.Since(last.at) < p.Sync &&
		p.resolution.Kept == nil && p.resolution.Changed == nil && !p.differs("spec")
}

func (r *reconciler) timeCall(operation string) (stop func()) {
	start := time.Now()
	return func() { r.Metrics.Call(operation, time.Since(start)) }
}
