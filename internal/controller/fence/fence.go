// Package fence cuts a leader off from the network before another replica can
// take its lease. Leader election alone doesn't: a process that was frozen goes
// on with its work until its renewals have failed for a while.
package fence

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"time"

	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// ErrClosed is the failure of every write once a fence has closed.
var ErrClosed = errors.New("this process did not renew its leader lease in time")

// A Fence is open until its process has led and then gone too long without a
// renewal. It never opens again, as another leader may have acted meanwhile on
// what the process was in the middle of. It is safe for concurrent use.
type Fence struct {
	limit time.Duration
	// renewed is when the last successful renewal was sent, and nil in a standby.
	renewed atomic.Pointer[time.Time]
}

// New returns a Fence that closes limit after the last renewal. The limit must
// be shorter than the lease.
func New(limit time.Duration) *Fence { return &Fence{limit: limit} }

func (f *Fence) closed() bool {
	renewed := f.renewed.Load()
	if renewed == nil {
		return false
	}
	// The monotonic clock stands still while a machine is suspended.
	now := time.Now()
	return max(now.Sub(*renewed), now.Round(0).Sub(*renewed)) > f.limit
}

// Check returns ErrClosed once the fence has closed.
func (f *Fence) Check() error {
	if f.closed() {
		return ErrClosed
	}
	return nil
}

// Start returns ErrClosed soon after the fence closes, which ends a manager.
func (f *Fence) Start(ctx context.Context) error {
	for ticks := time.Tick(time.Second); !f.closed(); {
		select {
		case <-ticks:
		case <-ctx.Done():
			return nil
		}
	}
	return ErrClosed
}

// Lock returns a lock that tells the fence of its renewals.
func (f *Fence) Lock(lock resourcelock.Interface) resourcelock.Interface {
	return watchedLock{Interface: lock, fence: f}
}

type watchedLock struct {
	resourcelock.Interface

	fence *Fence
}

func (l watchedLock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.write(ctx, record, l.Interface.Create)
}

func (l watchedLock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.write(ctx, record, l.Interface.Update)
}

func (l watchedLock) write(ctx context.Context, record resourcelock.LeaderElectionRecord, send func(context.Context, resourcelock.LeaderElectionRecord) error) error {
	sent := time.Now() // The reply may be read much later than the lease began.
	err := send(ctx, record)
	if err == nil && record.HolderIdentity == l.Identity() && !l.fence.closed() {
		l.fence.renewed.Store(&sent)
	}
	return err
}

// A Dial opens a connection, as net.Dialer's DialContext does.
type Dial = func(ctx context.Context, network, address string) (net.Conn, error)

// Guard returns a Dial whose connections send nothing once the fence has closed.
// A check before each request would miss one that was waiting for its connection,
// or that net/http sends again by itself.
func (f *Fence) Guard(dial Dial) Dial {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if f.closed() {
			return nil, ErrClosed
		}
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return guardedConn{Conn: conn, fence: f}, nil
	}
}

type guardedConn struct {
	net.Conn

	fence *Fence
}

func (c guardedConn) Write(data []byte) (int, error) {
	if c.fence.closed() {
		return 0, ErrClosed
	}
	return c.Conn.Write(data)
}
