package plugin

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/go-logr/logr"

	"github.com/providerazure/provider-azure/internal/model/failure"
)

// A key tells processes apart. That of the one which gives schemas and validates is zero.
type key struct {
	configured bool
	identity   string
}

// A starter returns a process that is ready for calls, and that ends with ctx.
type starter func(ctx context.Context) (*process, error)

// processes keeps one for each configuration in use.
type processes struct {
	plugin Plugin
	log    logr.Logger
	binary binary

	mu sync.Mutex
	// current has the process that takes new calls. All has those that only finish theirs too.
	current map[key]*lease
	all     map[*lease]bool
}

// A lease is a process and its users. Its process and err may be read once ready is closed, and the rest under the lock.
type lease struct {
	key     key
	cancel  context.CancelCauseFunc
	ready   chan struct{}
	process *process
	err     error

	users int
	idle  *time.Timer
}

func (ps *processes) init(p Plugin, log logr.Logger) {
	l := &p.Limits
	l.Idle, l.Start, l.Silence = cmp.Or(l.Idle, defaultLimits.Idle), cmp.Or(l.Start, defaultLimits.Start), cmp.Or(l.Silence, defaultLimits.Silence)
	l.Read, l.Write = cmp.Or(l.Read, defaultLimits.Read), cmp.Or(l.Write, defaultLimits.Write)
	ps.plugin, ps.log, ps.current, ps.all = p, log, map[key]*lease{}, map[*lease]bool{}
}

// use runs calls on the process of a key.
func (ps *processes) use(ctx context.Context, k key, start starter, limit time.Duration, calls func(context.Context, *process) error) error {
	l := ps.acquire(k, start)
	// The end of an idle process may not have been noticed yet. A write that failed for it would leave its outcome in doubt.
	if l.await(ctx) == nil && l.process.lost(l.process.ping(ctx)) {
		l.process.stop(errCrashed)
		ps.release(l)
		l = ps.acquire(k, start)
	}
	defer ps.release(l)
	if err := l.await(ctx); err != nil {
		return err
	}
	overdue, err := ps.within(ctx, limit, func(ctx context.Context) error { return calls(ctx, l.process) })
	if overdue {
		ps.retire(l) // Its other calls may be well, and a create that is cut short loses its ID.
	}
	return err
}

// within cancels calls that take too long. It sets no deadline, which the plugin would be told, and might report first.
func (ps *processes) within(ctx context.Context, limit time.Duration, calls func(context.Context) error) (overdue bool, err error) {
	late := failure.New(failure.PluginFailed, "the plugin %s has not finished a call within %s, and is started again", ps.plugin.Name, limit)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(limit, func() { cancel(late) }).Stop()
	if err = calls(ctx); err != nil && errors.Is(context.Cause(ctx), late) {
		return true, late
	}
	return false, err
}

func (ps *processes) acquire(k key, start starter) *lease {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	l := ps.current[k]
	if l == nil || l.isOver() {
		ctx, cancel := context.WithCancelCause(context.Background())
		l = &lease{key: k, cancel: cancel, ready: make(chan struct{})}
		ps.current[k], ps.all[l] = l, true
		go ps.run(ctx, l, start)
	}
	if l.users++; l.idle != nil {
		l.idle.Stop()
	}
	return l
}

// run starts a lease's process, whatever becomes of the call that asked for it, and forgets it when it ends.
func (ps *processes) run(ctx context.Context, l *lease, start starter) {
	defer l.cancel(errStopped)
	l.process, l.err = start(ctx)
	if close(l.ready); l.err == nil {
		<-l.process.ended
	}
	ps.retire(l)
	ps.mu.Lock()
	defer ps.mu.Unlock()
	delete(ps.all, l)
}

// await returns nil once the process can be used.
func (l *lease) await(ctx context.Context) error {
	select {
	case <-l.ready:
		return cmp.Or(ctx.Err(), l.err)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *lease) isOver() bool {
	select {
	case <-l.ready:
		return l.err != nil || l.process.isOver()
	default:
		return false
	}
}

// retire has new calls start another process.
func (ps *processes) retire(l *lease) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if ps.current[l.key] == l {
		delete(ps.current, l.key)
	}
}

func (ps *processes) release(l *lease) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if l.users--; l.users > 0 {
		return
	}
	wait := ps.plugin.Limits.Idle
	if ps.current[l.key] != l {
		wait = 0
	}
	l.idle = time.AfterFunc(wait, func() {
		ps.mu.Lock()
		unused := l.users == 0
		if unused && ps.current[l.key] == l {
			delete(ps.current, l.key)
		}
		ps.mu.Unlock()
		if unused {
			l.end()
		}
	})
}

func (l *lease) end() {
	l.cancel(errStopped)
	if <-l.ready; l.process != nil {
		l.process.stop(errStopped)
	}
}

// Close ends every process. A later call starts its own again.
func (ps *processes) Close() {
	var ending sync.WaitGroup
	ps.mu.Lock()
	clear(ps.current)
	for l := range ps.all {
		ending.Go(l.end)
	}
	ps.mu.Unlock()
	ending.Wait()
}
