package bench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

// A profiler saves a provider's profiles in the background. Without a folder it
// does nothing.
type profiler struct {
	dir, address string
	accounts     int
	saving       errgroup.Group
}

// newProfiler profiles no other subject than this tree.
func (r *rig) newProfiler() (*profiler, error) {
	if r.subject != (Subject{}) {
		return &profiler{}, nil
	}
	return newProfiler(r.Profiles, r.Accounts)
}

func newProfiler(dir string, accounts int) (*profiler, error) {
	if dir == "" {
		return &profiler{}, nil
	}
	port, err := sandbox.FreePort()
	if err != nil {
		return nil, err
	}
	return &profiler{dir: dir, address: sandbox.Address(port), accounts: accounts}, os.MkdirAll(dir, 0o750)
}

func (p *profiler) flags() []string {
	if p.dir == "" {
		return nil
	}
	return []string{"--pprof-bind-address=" + p.address}
}

func (p *profiler) heap(ctx context.Context, name string) { p.save(ctx, name+"-heap", "heap?gc=1") }

func (p *profiler) cpu(ctx context.Context, name string, length time.Duration) {
	p.save(ctx, name+"-cpu", fmt.Sprintf("profile?seconds=%.0f", length.Seconds()))
}

func (p *profiler) save(ctx context.Context, name, endpoint string) {
	if p.dir == "" {
		return
	}
	p.saving.Go(func() error {
		profile, err := sandbox.Fetch(ctx, "http://"+p.address+"/debug/pprof/"+endpoint)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(p.dir, fmt.Sprintf("%d-%s.pprof", p.accounts, name)), profile, 0o600)
	})
}

func (p *profiler) wait() error { return p.saving.Wait() }

// creationProfile is a length that outlasts the creation of the accounts.
func (r *rig) creationProfile() time.Duration {
	return 10*time.Second + time.Duration(r.Accounts)*30*time.Millisecond
}
