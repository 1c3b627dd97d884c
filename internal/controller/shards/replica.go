package shards

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-logr/logr"
	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"

	"github.com/providerazure/provider-azure/internal/controller/fence"
)

const (
	// LeaseDuration is how long a replica must be silent before others take its shards.
	LeaseDuration = 30 * time.Second
	// FenceLimit leaves a replica's last requests time to arrive before that.
	FenceLimit = 25 * time.Second

	renewPeriod = 5 * time.Second
	// lookPeriod is how often a replica that is not alone reads the table.
	lookPeriod = time.Second
	// conflictPause is the wait after another replica has written first.
	conflictPause = 50 * time.Millisecond
	turnTimeout   = 10 * time.Second
	// joinTime is how long a replica is joining.
	joinTime = 15 * time.Second
	// drainTime and leaveTimeout fit into a pod's default grace period of 30 seconds.
	drainTime    = 20 * time.Second
	drainPeriod  = 100 * time.Millisecond
	leaveTimeout = 3 * time.Second
)

// A Replica is this process's entry in its provider's Lease.
type Replica struct {
	// Leases must not be behind the fence.
	Leases   coordinationclient.LeaseInterface
	Name     string
	Identity string
	// Predecessors are known to have ended, so their Leases need not be waited out.
	Predecessors []string
	// Eligible is closed once the process may hold shards. Until then it only looks on.
	Eligible <-chan struct{}
	Holder   *Holder
	// Fence is told of each renewal, and closed at the end.
	Fence *fence.Fence
	Log   logr.Logger

	// lease is the latest that was read or written, and current says that it is worth a write without a read.
	lease   *coordinationv1.Lease
	current bool
	silence silence
	// joined is when the first renewal was sent, and renewed when the last was.
	joined, renewed time.Time
	leaving         bool
	// trouble is the last error that was logged.
	trouble string
}

// Run keeps the entry while it runs work. When ctx ends, it lets the operations finish before it
// ends work's context. If the shards are lost, it closes the fence, and returns fence.ErrClosed at once.
func (r *Replica) Run(ctx context.Context, work func(context.Context) error) error {
	lasting := context.WithoutCancel(ctx)
	working, stopWork := context.WithCancel(lasting)
	defer stopWork()
	ended := make(chan error, 1)
	go func() { ended <- work(working) }()

	stopping, eligible, next := ctx.Done(), r.Eligible, time.NewTimer(0)
	var drained time.Time
	for {
		select {
		case err := <-ended:
			r.leave(lasting)
			return err
		case <-stopping:
			stopping, r.leaving, drained = nil, true, time.Now().Add(drainTime)
			r.Holder.Shed(0)
		case <-eligible:
			eligible = nil
		case <-next.C:
		}
		if r.leaving && (r.Holder.writing() == 0 || time.Now().After(drained)) {
			if stopWork(); !r.Fence.IsOpen() {
				r.Fence.Close() // Work that waits at the fence could not end.
			}
			next.Reset(drainPeriod) // It may yet lapse.
			continue
		}
		pause, lost := r.try(lasting)
		if lost {
			r.Fence.Close()
			return fence.ErrClosed
		}
		next.Reset(pause)
	}
}

// try takes a turn, and returns the pause before the next.
func (r *Replica) try(ctx context.Context) (pause time.Duration, lost bool) {
	ctx, cancel := context.WithTimeout(ctx, turnTimeout)
	defer cancel()
	alone, lost, err := r.turn(ctx)
	r.current = alone && err == nil
	switch {
	case isContested(err):
		return wait.Jitter(conflictPause, 1), false
	case err != nil:
		if err.Error() != r.trouble {
			r.Log.Error(err, "Cannot renew the Lease. Without it no object is reconciled", "lease", r.Name)
		}
		r.trouble = err.Error()
		return lookPeriod, false
	}
	switch r.trouble = ""; {
	case r.leaving:
		return drainPeriod, lost
	case alone:
		return renewPeriod, lost
	}
	return lookPeriod, lost
}

func isContested(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }

// turn reads the table, and writes this replica's entry if that is due. A shard is let go of before the
// table says so, and taken only after. So a write whose outcome is unknown leaves the table on the safe side.
func (r *Replica) turn(ctx context.Context) (alone, lost bool, err error) {
	t, err := r.read(ctx)
	if err != nil {
		return false, false, err
	}
	before, listed := t[r.Identity]
	if !r.joined.IsZero() && (!listed || t.others(r.Identity)&r.Holder.Holding().Set != 0) {
		return false, true, nil
	}
	gone := slices.Concat(r.silence.expired(t), r.Predecessors)
	if !r.isEligible() {
		return false, false, nil
	}
	size, own := len(t), entry{Renewals: before.Renewals, State: r.state()}
	maps.DeleteFunc(t, func(identity string, _ entry) bool { return identity != r.Identity && slices.Contains(gone, identity) })
	evicts := len(t) < size

	t[r.Identity] = own
	take, keep := t.quotas(r.Identity)
	kept := r.Holder.Shed(keep)
	own.Shards = kept | (^(kept | t.others(r.Identity))).first(take-kept.Len())
	if own == before && own.Shards == kept && !evicts && time.Since(r.renewed) < renewPeriod {
		return len(t) == 1, false, nil
	}
	own.Renewals++
	t[r.Identity] = own
	sent := time.Now() // The reply may be read much later than the Lease began.
	if err := r.write(ctx, t); err != nil {
		return false, false, err
	}
	if r.renewed = sent; r.joined.IsZero() {
		r.joined = sent
	}
	r.Fence.Renew(sent)
	r.Holder.Take(own.Shards)
	if own.Shards != before.Shards {
		r.Log.Info("Holding shards", "shards", own.Shards.Len(), "of", Count, "replicas", len(t))
	}
	return len(t) == 1, false, nil
}

func (r *Replica) isEligible() bool {
	select {
	case <-r.Eligible:
		return true
	default:
		return false
	}
}

func (r *Replica) state() state {
	switch {
	case r.leaving:
		return leaving
	case r.joined.IsZero() || time.Since(r.joined) < joinTime:
		return joining
	}
	return serving
}

// read returns the table. That of a Lease that has been deleted is the last that was seen.
func (r *Replica) read(ctx context.Context) (table, error) {
	if !r.current {
		switch lease, err := r.Leases.Get(ctx, r.Name, metav1.GetOptions{}); {
		case err == nil:
			r.lease = lease
		case !apierrors.IsNotFound(err):
			return nil, err
		case r.lease == nil:
			r.lease = &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: r.Name}}
			table{}.writeTo(r.lease, r.Identity)
		default:
			r.lease.UID, r.lease.ResourceVersion = "", ""
		}
	}
	t, err := readTable(r.lease)
	if err != nil {
		return nil, fmt.Errorf("cannot use the Lease: %w", err)
	}
	return t, nil
}

func (r *Replica) write(ctx context.Context, t table) (err error) {
	lease := r.lease.DeepCopy()
	if t.writeTo(lease, r.Identity); lease.ResourceVersion == "" {
		lease, err = r.Leases.Create(ctx, lease, metav1.CreateOptions{})
	} else {
		lease, err = r.Leases.Update(ctx, lease, metav1.UpdateOptions{})
	}
	if err == nil {
		r.lease = lease
	}
	return err
}

// leave frees the shards once the work has ended. Those with an operation that was cut short are
// left to expire, as a request of it may still be on its way.
func (r *Replica) leave(ctx context.Context) {
	r.Fence.Close()
	if r.joined.IsZero() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, leaveTimeout)
	defer cancel()
	err := wait.PollUntilContextCancel(ctx, conflictPause, true, func(ctx context.Context) (bool, error) {
		r.current = false
		t, err := r.read(ctx)
		own, listed := t[r.Identity]
		if !listed {
			return true, err
		}
		own.Shards &= r.Holder.writing()
		own.State = leaving
		if t[r.Identity] = own; own.Shards == 0 {
			delete(t, r.Identity)
		}
		if err := r.write(ctx, t); !isContested(err) {
			return true, err
		}
		return false, nil
	})
	if err != nil {
		r.Log.Error(err, "Cannot give up the Lease, so it is left to expire", "lease", r.Name)
	}
}
