package shards

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"

	"github.com/providerazure/provider-azure/internal/controller/fence"
)

var errDown = errors.New("no reply")

// A cluster is one Lease and its replicas, in a synctest bubble.
type cluster struct {
	mu        sync.Mutex
	lease     *coordinationv1.Lease
	writes    int
	processes []*process
}

// A process is a replica with its own way to the API server.
type process struct {
	coordinationclient.LeaseInterface
	*Replica

	cluster *cluster
	// cut loses its requests, and deaf the replies to its writes.
	cut, deaf atomic.Bool
	stop      func()
	// lastWords, if set before it is stopped, is the end of its work.
	lastWords func()
	// err may be read once ended is closed.
	ended chan struct{}
	err   error
}

func (p *process) Get(context.Context, string, metav1.GetOptions) (*coordinationv1.Lease, error) {
	p.cluster.mu.Lock()
	defer p.cluster.mu.Unlock()
	switch {
	case p.cut.Load():
		return nil, errDown
	case p.cluster.lease == nil:
		return nil, apierrors.NewNotFound(coordinationv1.Resource("leases"), "")
	}
	return p.cluster.lease.DeepCopy(), nil
}

func (p *process) Create(ctx context.Context, lease *coordinationv1.Lease, _ metav1.CreateOptions) (*coordinationv1.Lease, error) {
	return p.Update(ctx, lease, metav1.UpdateOptions{})
}

func (p *process) Update(_ context.Context, lease *coordinationv1.Lease, _ metav1.UpdateOptions) (*coordinationv1.Lease, error) {
	c := p.cluster
	c.mu.Lock()
	defer c.mu.Unlock()
	var version string
	if c.lease != nil {
		version = c.lease.ResourceVersion
	}
	switch {
	case p.cut.Load():
		return nil, errDown
	case lease.ResourceVersion != version:
		return nil, apierrors.NewConflict(coordinationv1.Resource("leases"), "", nil)
	}
	c.writes++
	c.lease = lease.DeepCopy()
	if c.lease.ResourceVersion = strconv.Itoa(c.writes); p.deaf.Load() {
		return nil, errDown
	}
	return c.lease.DeepCopy(), nil
}

func (c *cluster) start(adjust ...func(*Replica)) *process {
	eligible := make(chan struct{})
	close(eligible)
	ctx, stop := context.WithCancel(context.Background())
	p := &process{cluster: c, stop: stop, ended: make(chan struct{})}
	p.Replica = &Replica{
		Leases: p, Identity: strconv.Itoa(len(c.processes)), Eligible: eligible,
		Holder: NewHolder(0), Fence: fence.NewPatient(FenceLimit), Log: logr.Discard(),
	}
	for _, do := range adjust {
		do(p.Replica)
	}
	c.processes = append(c.processes, p)
	go func() {
		defer close(p.ended)
		p.err = p.Run(ctx, func(ctx context.Context) error {
			if <-ctx.Done(); p.lastWords != nil {
				p.lastWords()
			}
			return nil
		})
	}()
	synctest.Wait()
	return p
}

func (c *cluster) close() {
	for _, p := range c.processes {
		p.stop()
		<-p.ended
	}
}

func (c *cluster) deleteLease() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lease = nil
}

func (p *process) runs() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// working returns the shards for which the process could send a request now.
func (p *process) working() Set {
	if !p.Fence.IsOpen() {
		return 0
	}
	return p.Holder.Holding().Set
}

// operate begins an operation in the first shard that takes one.
func (p *process) operate() *Ticket {
	for shard := range Shard(Count) {
		if ticket, _ := p.Holder.Enter(shard, func() {}); ticket != nil {
			ticket.MarkWriting()
			return ticket
		}
	}
	return nil
}

// pass lets time go by, and fails if two processes could work on one shard meanwhile.
func (c *cluster) pass(d time.Duration) error {
	const step = 250 * time.Millisecond
	for end := time.Now().Add(d); time.Now().Before(end); {
		time.Sleep(step)
		synctest.Wait()
		var taken Set
		for _, p := range c.processes {
			if both := taken & p.working(); both != 0 {
				return fmt.Errorf("process %s and another work on the shards %b", p.Identity, both)
			}
			taken |= p.working()
		}
	}
	return nil
}

// shares returns how many shards each process that works has, the largest first.
func (c *cluster) shares() (shares []int) {
	for _, p := range c.processes {
		if n := p.working().Len(); n > 0 {
			shares = append(shares, n)
		}
	}
	slices.Sort(shares)
	slices.Reverse(shares)
	return shares
}
