package sandbox_test

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	err := wait.PollUntilContextTimeout(t.Context(), 20*time.Millisecond, time.Minute, true,
		func(context.Context) (bool, error) { return holds(), nil })
	if err != nil {
		t.Fatalf("never saw that %s", what)
	}
}

func refuses(address string) bool {
	conn, err := net.Dial("tcp", address)
	if err == nil {
		conn.Close()
	}
	return err != nil
}

func TestProcesses(t *testing.T) {
	t.Setenv("ARM_CLIENT_SECRET", "real")
	cluster, err := sandbox.StartCluster(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	const script = `trap 'echo stopped; exit 0' TERM; echo "$$ [$ARM_CLIENT_SECRET] $1"; while :; do sleep 0.1; done`
	p, err := cluster.StartProcess(t.Context(), sandbox.Command{Path: "sh", Args: []string{"-c", script, "sh", "it's $HOME"}})
	if err != nil {
		t.Fatal(err)
	}
	greeted := func() bool { return strings.Contains(p.Log(), fmt.Sprintf("%d [] it's $HOME", p.PID())) }
	eventually(t, "the process has its PID, its argument as given and none of our environment", greeted)

	if err := p.Restart(t.Context()); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the second run logs to the same file", greeted)
	if p.Kill(); p.Running() || strings.Count(p.Log(), "stopped") != 1 {
		t.Errorf("want one graceful end and one kill, got the log %q", p.Log())
	}

	_, err = cluster.StartProcess(t.Context(), sandbox.Command{Path: "sh", Args: []string{"-c", "echo bad flag; exit 3"}, ReadyURL: cluster.Config.Host})
	if got := fmt.Sprint(err); !strings.Contains(got, "exit status 3") || !strings.Contains(got, "bad flag") {
		t.Errorf("want the status and log of a failed start, got %s", got)
	}

	if err := cluster.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(cluster.Dir); err == nil {
		t.Error("Close left the cluster's files")
	}
	eventually(t, "kube-apiserver is gone", func() bool { return refuses(apiServerAddress(cluster)) })
}

func apiServerAddress(cluster *sandbox.Cluster) string {
	return strings.Trim(strings.TrimPrefix(cluster.Config.Host, "https:"), "/")
}

func TestChildrenDieWithAKilledParent(t *testing.T) {
	const parentMode = "SANDBOX_TEST_PARENT"
	if os.Getenv(parentMode) != "" {
		cluster, err := sandbox.StartCluster(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Println(apiServerAddress(cluster))
		time.Sleep(time.Minute)
		t.Fatal("not killed", cluster.Close())
	}

	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), parentMode+"=1", "TMPDIR="+t.TempDir())
	out, err := parent.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(out)
	if !lines.Scan() || refuses(lines.Text()) {
		t.Fatalf("the parent started no kube-apiserver: %s", lines.Text())
	}
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait()
	eventually(t, "kube-apiserver is gone", func() bool { return refuses(lines.Text()) })
}
