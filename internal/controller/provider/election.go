package provider

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"

	"github.com/providerazure/provider-azure/internal/controller/fence"
	"github.com/providerazure/provider-azure/internal/model/family"
)

const (
	// A leader that loses its lease exits in mid-operation, so the lease outlasts
	// a short outage of the API server.
	leaseDuration = 30 * time.Second
	renewDeadline = 20 * time.Second
	// fenceLimit leaves a leader's last requests time to arrive before its lease ends.
	fenceLimit = 25 * time.Second
)

// newLock returns the lock of the member's lease, and puts every client that is
// built from config behind the fence. That includes the lock's own, or else a
// former leader could release its successor's lease.
func (p *provider) newLock(config *rest.Config, namespace string) (resourcelock.Interface, error) {
	host, err := os.Hostname()
	if err != nil {
		return nil, fmt.Errorf("cannot name this replica: %w", err)
	}
	p.fence = fence.New(fenceLimit)
	config.Dial = p.fence.Guard((&net.Dialer{Timeout: 30 * time.Second, KeepAlive: 30 * time.Second}).DialContext) // As client-go's own.
	lock, err := resourcelock.NewFromKubeconfig(resourcelock.LeasesResourceLock, namespace, p.leaseName(),
		resourcelock.ResourceLockConfig{Identity: host + "_" + rand.Text()}, config, renewDeadline)
	if err != nil {
		return nil, fmt.Errorf("cannot set up leader election: %w", err)
	}
	return p.fence.Lock(lock), nil
}

// leaseName is the one that upjet's provider has.
func (p *provider) leaseName() string {
	if p.member.Name == family.Root {
		return "crossplane-leader-election-provider-azure-" + family.Root
	}
	return "crossplane-leader-election-" + p.member.Package()
}
