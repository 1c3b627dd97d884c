//go:build linux

// Package crossplane_test runs the packages on Crossplane's own package and
// RBAC managers, with the test as the kubelet.
package crossplane_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

const (
	crossplaneModule = "github.com/crossplane/crossplane/v2"

	// The outer process tells the inner one where Crossplane's source is.
	sourceVariable = "CROSSPLANE_TEST_SOURCE"
)

// lazyGC trades memory for CPU time, of which collecting garbage takes a quarter otherwise.
// The limit keeps three control planes within a runner's 8 GB.
var lazyGC = []string{"GOGC=200", "GOMEMLIMIT=1100MiB"}

// repository is the checkout, and tools the folder of what TestMain builds.
var repository, tools string

// TestMain builds what needs the network, then runs itself again in namespaces
// of its own: Crossplane binds every interface, and there it finds only loopback.
func TestMain(m *testing.M) {
	var err error
	repository, err = sandbox.Repository()
	tools = filepath.Join(repository, ".cache", "crossplane")
	switch {
	case err != nil:
	case os.Getenv(sourceVariable) == "":
		err = buildAndIsolate(context.Background())
	default:
		if err = setUpNamespaces(); err == nil {
			os.Exit(m.Run())
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndIsolate(ctx context.Context) error {
	assets, err := sandbox.Assets(ctx)
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(assets, "kube-controller-manager")); err != nil {
		return fmt.Errorf("install micromamba, or set KUBEBUILDER_ASSETS to a folder that has kube-controller-manager too: %w", err)
	}
	version, err := goCommand(ctx, "list", "-m", "-f", "{{.Version}}", crossplaneModule)
	if err != nil {
		return err
	}
	if _, err := goCommand(ctx, "build", "-buildvcs=false", "-o", tools+"/",
		"-ldflags=-s -w -X github.com/crossplane/crossplane-runtime/v2/pkg/version.version="+version,
		crossplaneModule+"/cmd/crossplane", "./function"); err != nil {
		return err
	}
	source, err := goCommand(ctx, "list", "-m", "-f", "{{.Dir}}", crossplaneModule)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "crossplane-test-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	runtime.LockOSThread() // Pdeathsig fires when the starting thread ends.
	inner := exec.CommandContext(ctx, os.Args[0], os.Args[1:]...)
	inner.Stdout, inner.Stderr = os.Stdout, os.Stderr
	inner.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + scratch, "TMPDIR=" + scratch,
		"KUBEBUILDER_ASSETS=" + assets, sourceVariable + "=" + source,
	}, lazyGC...) // kube-apiserver and etcd inherit it.
	inner.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:   syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		Unshareflags: syscall.CLONE_NEWNS, // Go then makes every mount private.
		UidMappings:  []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings:  []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		Pdeathsig:    syscall.SIGKILL,
	}
	if err := inner.Start(); err != nil {
		return fmt.Errorf("cannot enter a user namespace, which this test needs: %w", err)
	}
	return inner.Wait()
}

func goCommand(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}
