// Package e2e tests the built providers against a real kube-apiserver and the
// simulator. `make build` must have run.
//
// A test begins with shared, or with private if it ends processes or needs
// flags. Either gives it an env: a namespace and a subscription of its own.
package e2e

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

const (
	// poll is every provider's --poll, unless a test gives its own.
	poll = 3 * time.Second
	// patience bounds every wait. It allows for a busy machine.
	patience = 2 * time.Minute
)

// services are those that the shared sandbox runs beside the family's provider.
var services = []string{"storage", "authorization", "containerservice"}

var (
	// scratch lasts as long as the tests.
	scratch string
	// starting lets one sandbox start at a time, as that takes a whole core.
	starting sync.Mutex

	common struct {
		once sync.Once
		site *site
		err  error
	}
)

func TestMain(m *testing.M) {
	// The tests mostly wait, so the default of one for each core is too few.
	if err := errors.Join(flag.Set("test.parallel", "32"), run(m)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) (err error) {
	if scratch, err = os.MkdirTemp("", "e2e-"); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	m.Run()
	if common.site == nil {
		return nil
	}
	return common.site.Close()
}

// A site is a sandbox whose kube-apiserver logs every write.
type site struct {
	*sandbox.Sandbox

	audit *auditLog
}

func startSite(ctx context.Context, opts sandbox.Options) (*site, error) {
	audit, err := newAuditLog()
	if err != nil {
		return nil, err
	}
	opts.APIServerFlags = audit.flags(opts.APIServerFlags)
	opts.Provider = polling(opts.Provider)
	starting.Lock()
	defer starting.Unlock()
	s, err := sandbox.Start(ctx, opts)
	if err != nil {
		return nil, err
	}
	return &site{Sandbox: s, audit: audit}, nil
}

func polling(opts sandbox.ProviderOptions) sandbox.ProviderOptions {
	opts.Flags = slices.Concat([]string{"--poll=" + poll.String()}, opts.Flags)
	return opts
}

// shared makes the test parallel, and returns an env in the sandbox that most
// tests share. The test must leave its processes and other envs alone.
func shared(t *testing.T) *env {
	t.Helper()
	t.Parallel()
	return undisturbed(t)
}

// undisturbed is shared for a short test that runs before the parallel ones.
func undisturbed(t *testing.T) *env {
	t.Helper()
	common.once.Do(func() { common.site, common.err = startSite(t.Context(), sandbox.Options{Members: services}) })
	must(t, common.err)
	return newEnv(t, common.site)
}

// private makes the test parallel, and returns an env in a new sandbox. That is
// costly: prefer one with several forks to several.
func private(t *testing.T, opts sandbox.Options) *env {
	t.Helper()
	t.Parallel()
	s, err := startSite(t.Context(), opts)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return newEnv(t, s)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
