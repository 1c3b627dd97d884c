//go:build linux

package crossplane_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

// A route is what `xpazure takeover` prints under that key.
type route struct {
	Blockers    []string
	Steps, Back []routeStep
}

type routeStep struct {
	Title    string
	Commands []string
}

// command runs a program as the cluster's administrator.
func (c *controlPlane) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = c.Dir, time.Second
	cmd.Env = slices.Concat(sandbox.ProviderEnv(c.azure), []string{
		"KUBECONFIG=" + c.Kubeconfig, "HOME=" + c.Dir, "TMPDIR=" + os.TempDir(), "PATH=" + c.Assets + ":" + os.Getenv("PATH"),
	})
	return cmd
}

func (c *controlPlane) route(t *testing.T, to xpkg.Release, flags ...string) route {
	t.Helper()
	cmd := c.command(t.Context(), filepath.Join(repository, "bin", "xpazure"), append([]string{"takeover", "-o=json", "--registry=" + to.Registry, "--version=" + to.Version}, flags...)...)
	cmd.Stderr = t.Output()
	out, status := cmd.Output() // Its status tells of its findings, which other tests cover.
	var report struct{ Route *route }
	if err := json.Unmarshal(out, &report); err != nil || report.Route == nil || len(report.Route.Blockers) > 0 {
		t.Fatalf("xpazure takeover gave no route (%v, %v):\n%s", status, err, out)
	}
	return *report.Route
}

// follow runs each command in a shell of its own, once.
func (c *controlPlane) follow(t *testing.T, steps ...routeStep) {
	t.Helper()
	for _, step := range steps {
		began := time.Now()
		for _, command := range step.Commands {
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			out, err := c.command(ctx, "sh", "-c", command).CombinedOutput()
			if cancel(); err != nil {
				t.Fatalf("%s\n%v: %s", command, err, out)
			}
		}
		t.Logf("%s: %s", step.Title, time.Since(began).Round(time.Second))
	}
}
