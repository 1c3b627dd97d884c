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

// unconfigured is the key of the process that gives schemas and validates.
const unconfigured = ""

// processes keeps one for each configuration in use.
type processes struct {
	plugin Plugin
	log    logr.Logger

	mu sync.Mutex
	// current has the process that takes new calls, by its identity's key. All has those that only finish theirs too.
	current map[string]*lease
	all     map[*lease]bool
}

// A lease is a process and its users. Its process and err may be read once ready is closed, and the rest under the lock.
type lease struct {
	key     string
	ready   chan struct{}
	process *process
	err     error

	users int
	idle  *time.Timer
}

func (ps *processes) init(p Plugin, log logr.Logger) {
	l := &p.Limits
	l.Idle, l.Silence = cmp.Or(l.Idle, defaultLimits.Idle), cmp.Or(l.Silence, defaultLimits.Silence)
	l.Read, l.Write = cmp.Or(l.Read, defaultLimits.Read), cmp.Or(l.Write, defaultLimits.Write)
	ps.plugin, ps.log, ps.current, ps.all = p, log, map[string]*lease{}, map[*lease]bool{}
}

// use runs calls on the process of a key. Configure, which may be nil, prepares a new one.
func (ps *processes) use(ctx context.Context, key string, configure func(context.Context, *process) error, limit time.Duration, calls func(context.Context, *process) error) error {
	l := ps.acquire(key, configure)
	defer ps.release(l)
	select {
	case <-l.ready:
	case <-ctx.Done():
		return ctx.Err()
	}
	if l.err != nil {
		return l.err
	}
	overdue := failure.New(failure.PluginFailed, "the plugin %s has not finished a call within %s, and is started again", ps.plugin.Name, limit)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, overdue)
	defer cancel()
	err := calls(ctx, l.process)
	if err != nil && errors.Is(context.Cause(ctx), overdue) {
		ps.retire(l) // Its other calls may be well, and a create that is cut short loses its ID.
		return overdue
	}
	return err
}

func (ps *processes) acquire(key string, configure func(context.Context, *process) error) *lease {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	l := ps.current[key]
	if l == nil || l.isOver() {
		l = &lease{key: key, ready: make(chan struct{})}
		ps.current[key], ps.all[l] = l, true
		go ps.run(l, configure)
	}
	if l.users++; l.idle != nil {
		l.idle.Stop()
	}
	return l
}

// run starts a lease's process, whatever becomes of the call that asked for it, and forgets it when it ends.
func (ps *processes) run(l *lease, configure func(context.Context, *process) error) {
	if l.process, l.err = start(ps.plugin, ps.log); l.err == nil && configure != nil {
		ctx, cancel := context.WithTimeout(context.Background(), ps.plugin.Limits.Read)
		l.err = configure(ctx, l.process)
		cancel()
	}
	close(l.ready)
	if l.process != nil {
		if l.err != nil {
			l.process.stop(errStopped)
		}
		<-l.process.ended
	}
	ps.retire(l)
	ps.mu.Lock()
	defer ps.mu.Unlock()
	delete(ps.all, l)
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
