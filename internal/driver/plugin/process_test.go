package plugin_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"

	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/driver/plugin"
	"github.com/providerazure/provider-azure/internal/driver/plugin/plugintest"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// counting counts the setups of a plugin that were made, and those that were closed.
func counting(p *plugin.Plugin) (made, closed *atomic.Int32) {
	made, closed = new(atomic.Int32), new(atomic.Int32)
	configure := p.Configure
	p.Configure = func(a driver.Access) (plugin.Setup, error) {
		made.Add(1)
		setup, err := configure(a)
		setup.Close = func() { closed.Add(1) }
		return setup, err
	}
	return made, closed
}

func TestEachConfigurationHasOneProcess(t *testing.T) {
	t.Parallel()
	p := probing()
	made, _ := counting(&p)
	r, g := newRig(t, p), newGate(t)
	if connect(r.Driver, "a"); made.Load() != 0 {
		t.Error("a process was started before any call")
	}
	const calls = 8
	pids := make(chan any, calls)
	for range calls {
		go func() {
			found, _ := r.read("a", g.arguments())
			pids <- found["pid"]
		}()
	}
	for range calls {
		g.await(t)
	}
	g.open()
	a, b, nameless := r.mustRead("a", nil), r.mustRead("b", nil), r.mustRead("", nil)
	for range calls {
		if pid := <-pids; pid != a["pid"] {
			t.Errorf("a call was answered by %v, not by %v", pid, a["pid"])
		}
	}
	if a["pid"] == b["pid"] || a["key"] != "key-of-a" || b["key"] != "key-of-b" || nameless["key"] != "key-of-" || made.Load() != 3 {
		t.Errorf("after %d setups, got %v, %v and %v", made.Load(), a, b, nameless)
	}
}

func TestAnIdleProcessIsEnded(t *testing.T) {
	t.Parallel()
	p := probing()
	p.Limits.Idle = time.Millisecond
	_, closed := counting(&p)
	r, g := newRig(t, p), newGate(t)
	busy := r.reading("busy", g)
	first := r.pid("idle")
	awaitEnd(t, first)
	eventually(t, "its setup is closed", func() bool { return closed.Load() == 1 })
	if r.pid("idle") == first {
		t.Error("no other process was started")
	}
	if g.open(); <-busy != nil {
		t.Error("a process was ended during a call")
	}
}

func TestAFailingProcessFailsOnlyItsOwnCalls(t *testing.T) {
	t.Parallel()
	for reason, tc := range map[string]struct {
		strike func(r *rig, pid int)
		limits plugin.Limits
		want   string
	}{
		"it is killed": {strike: func(r *rig, pid int) { signal(r.T, pid, syscall.SIGKILL) }, want: "the plugin acme has not answered: it has crashed. It is started again"},
		"it panics":    {strike: func(r *rig, _ int) { _, _ = r.read("struck", values.Block{"do": "panic"}) }, want: "it has crashed (panic)."},
		"it stumbles": {
			strike: func(r *rig, _ int) { _, _ = r.read("struck", values.Block{"do": "stumble"}) }, want: "it has crashed (panic: runtime error: index out of range",
		},
		"it freezes": {strike: func(r *rig, pid int) { signal(r.T, pid, syscall.SIGSTOP) }, limits: plugin.Limits{Silence: 3 * time.Second}, want: "no sign of life for 3s"},
	} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			p := probing()
			p.Limits = tc.limits
			r, g := newRig(t, p), newGate(t)
			pid, other := r.pid("struck"), r.pid("other")
			struck, spared := r.reading("struck", g), r.reading("other", g)
			tc.strike(r, pid)
			err := <-struck
			wantFailure(t, err, failure.PluginFailed, tc.want)
			awaitEnd(t, pid)
			if g.open(); <-spared != nil || r.pid("other") != other || r.pid("struck") == pid {
				t.Error("another configuration has suffered, or no process has taken over")
			}
			if said := fmt.Sprint(err) + r.logged(); strings.Contains(said, unheardOf) {
				t.Errorf("a panic's text shows in:\n%s", said)
			}
		})
	}
}

func TestAFailureWhileIdleFailsNoCall(t *testing.T) {
	t.Parallel()
	for _, s := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		t.Run(s.String(), func(t *testing.T) {
			t.Parallel()
			p := probing()
			p.Limits.Silence = 3 * time.Second
			r := newRig(t, p)
			pid := r.pid("a")
			signal(t, pid, s)
			// A signal takes a moment to stop all threads, in which they could still answer.
			eventually(t, "the signal has struck", func() bool { return !isRunning(pid) })
			if result := r.write(connect(r.Driver, "a"), nil); result.Err != nil || r.pid("a") == pid {
				t.Errorf("got %+v", result)
			}
		})
	}
}

// isRunning reports whether any thread of a process is neither stopped nor dead. It is false where there is no /proc.
func isRunning(pid int) bool {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", pid))
	return slices.ContainsFunc(threads, func(file string) bool {
		stat, err := os.ReadFile(file)
		return err == nil && !strings.Contains(string(stat), ") T ") && !strings.Contains(string(stat), ") Z ")
	})
}

func TestACallThatNeverReturns(t *testing.T) {
	t.Parallel()
	p := probing()
	p.Limits.Write = 100 * time.Millisecond
	r, g, never := newRig(t, p), newGate(t), newGate(t)
	pid, other := r.pid("a"), r.pid("other")
	slow := r.reading("a", g)
	result := r.write(connect(r.Driver, "a"), never.arguments())
	wantFailure(t, result.Err, failure.PluginFailed, "has not finished a call within 100ms")
	if !result.Wrote || r.pid("a") == pid || r.pid("other") != other {
		t.Errorf("it wrote: %t, or the wrong process was replaced", result.Wrote)
	}
	if g.open(); <-slow != nil {
		t.Error("the process's other call was not let finish")
	}
	awaitEnd(t, pid)
}

func TestACancelledCallLeavesItsProcess(t *testing.T) {
	t.Parallel()
	r, g := newRig(t, probing()), newGate(t)
	pid := r.pid("a")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-g.arrived
		cancel()
	}()
	if _, err := read(ctx, connect(r.Driver, "a"), r.kind, g.arguments()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if result := connect(r.Driver, "a").Delete(driver.Target{Kind: r.kind, ID: "probe"}, driver.State{}).Apply(ctx, nil); result.Err == nil || result.Wrote {
		t.Errorf("a write that was cancelled beforehand gives %+v", result)
	}
	if r.pid("a") != pid {
		t.Error("the process was replaced")
	}
}

func TestCloseEndsAProcessThatHangsAsItIsConfigured(t *testing.T) {
	t.Parallel()
	p, g := probing(), newGate(t)
	p.Configure = func(driver.Access) (plugin.Setup, error) { return plugin.Setup{Arguments: g.arguments()}, nil }
	r := newRig(t, p)
	done := r.reading("a", g)
	if r.Close(); <-done == nil {
		t.Error("the call has not failed")
	}
}

func onLinux(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux ties a process to its parent")
	}
}

func TestAPluginsChildrenEndWithIt(t *testing.T) {
	t.Parallel()
	onLinux(t)
	r := newRig(t, probing())
	child := r.mustRead("a", values.Block{"do": "spawn"})["child"].(float64)
	r.Close()
	awaitEnd(t, int(child))
}

// beParent prints the ID of its plugin's process, and lives as long as its input.
func beParent() {
	if err := plugintest.Pin(); err != nil {
		log.Fatal(err)
	}
	d := plugin.New(probing(), logr.Discard())
	k, err := buildProbe(d)
	if err != nil {
		log.Fatal(err)
	}
	found, err := read(context.Background(), connect(d, "a"), k, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(int(found["pid"].(float64)))
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func TestNoProcessOutlivesItsParent(t *testing.T) {
	t.Parallel()
	onLinux(t)
	sockets := t.TempDir()
	parent := exec.CommandContext(t.Context(), os.Args[0])
	parent.Env, parent.Stderr = []string{plugintest.RoleVariable + "=parent", "TMPDIR=" + sockets}, os.Stderr
	_, inErr := parent.StdinPipe()
	out, outErr := parent.StdoutPipe()
	if err := errors.Join(inErr, outErr, parent.Start()); err != nil {
		t.Fatal(err)
	}
	var pid int
	if _, err := fmt.Fscan(bufio.NewReader(out), &pid); err != nil {
		t.Fatal(err)
	}
	signal(t, parent.Process.Pid, syscall.SIGKILL)
	_ = parent.Wait()
	awaitEnd(t, pid)
	if left, _ := os.ReadDir(sockets); len(left) > 0 {
		t.Errorf("it has left %v", left)
	}
}

func TestAProcessGetsOnlyTheListedVariables(t *testing.T) {
	t.Setenv("ARM_CLIENT_SECRET", "the parent's")
	t.Setenv("TF_LOG_SDK_PROTO_DATA_DIR", t.TempDir())
	t.Setenv("NO_PROXY", "localhost")
	p := probing()
	p.Env = append(p.Env, "ITS_OWN=1")
	env := values.Strings(newRig(t, p).mustRead("a", nil)["env"])
	listed := []string{
		"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR", "TMPDIR", "ITS_OWN", plugintest.RoleVariable, "TF_LOG_SDK", "TF_LOG_PROVIDER_ACME",
		"TF_PLUGIN_MAGIC_COOKIE", "PLUGIN_MIN_PORT", "PLUGIN_MAX_PORT", "PLUGIN_PROTOCOL_VERSIONS", "PLUGIN_CLIENT_CERT",
	}
	for _, variable := range env {
		if name, _, _ := strings.Cut(variable, "="); !slices.Contains(listed, strings.ToUpper(name)) {
			t.Errorf("it has %s", name)
		}
	}
	if !slices.Contains(env, "NO_PROXY=localhost") || !slices.Contains(env, "ITS_OWN=1") {
		t.Error("it lacks a listed variable")
	}
}

func TestABinaryThatCannotRunIsRefused(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]func(*plugin.Plugin){
		"not the pinned 0123":                      func(p *plugin.Plugin) { p.SHA256 = "0123" },
		"has no pinned binary":                     func(p *plugin.Plugin) { p.SHA256 = "" },
		"Put it there, or set PLUGIN_DIR":          func(p *plugin.Plugin) { p.File = "missing" },
		"has not answered as a Terraform plugin":   func(p *plugin.Plugin) { *p = plugintest.Self("no plugin") },
		"cannot start the plugin acme: timeout wh": func(p *plugin.Plugin) { *p = plugintest.Self("silent"); p.Limits.Start = 50 * time.Millisecond },
	} {
		p := probing()
		spoil(&p)
		_, err := plugin.New(p, logr.Discard()).Schemas()
		wantFailure(t, err, failure.PluginFailed, want)
	}
}

func TestABinaryIsCheckedAgainOnceItChanges(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir, p := t.TempDir(), probing()
	t.Setenv(plugin.DirVariable, dir)
	d, path := plugin.New(p, logr.Discard()), filepath.Join(dir, p.File)
	defer d.Close()
	_, err = d.Schemas()
	wantFailure(t, err, failure.PluginFailed, "is missing")
	if err := os.Symlink(self, path); err != nil {
		t.Fatal(err)
	}
	k, err := buildProbe(d)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(os.Remove(path), os.WriteFile(path, []byte("#!/bin/sh\n"), 0o700)); err != nil {
		t.Fatal(err)
	}
	_, err = read(t.Context(), connect(d, "a"), k, nil)
	wantFailure(t, err, failure.PluginFailed, "not the pinned")
}

func TestASetupThatFails(t *testing.T) {
	t.Parallel()
	for reason, tc := range map[string]struct {
		arguments values.Block
		err       error
		reason    failure.Reason
		want      string
	}{
		"it gives an error":     {err: errors.New("no key"), reason: failure.CredentialsUnavailable, want: "no key"},
		"the plugin refuses it": {arguments: values.Block{"key": "expired-key"}, reason: failure.CredentialsUnavailable, want: ": (sensitive) is no longer valid"},
		"an unknown setting":    {arguments: values.Block{"kee": "k"}, reason: failure.PluginFailed, want: `no setting "kee"`},
		"one in a block":        {arguments: values.Block{"endpoints": []any{values.Block{"logon": ""}}}, reason: failure.PluginFailed, want: `no setting "endpoints.logon"`},
		"one of another type":   {arguments: values.Block{"key": 1}, reason: failure.PluginFailed, want: "key must be a string"},
	} {
		t.Run(reason, func(t *testing.T) {
			p := probing()
			p.Configure = func(driver.Access) (plugin.Setup, error) { return plugin.Setup{Arguments: tc.arguments}, tc.err }
			_, closed := counting(&p)
			r := newRig(t, p)
			result := r.write(connect(r.Driver, "a"), nil)
			if wantFailure(t, result.Err, tc.reason, tc.want); result.Wrote {
				t.Error("it may have written")
			}
			eventually(t, "the setup is closed", func() bool { return tc.err != nil || closed.Load() == 1 })
		})
	}
}

func TestAPluginNeedsNoSetup(t *testing.T) {
	t.Parallel()
	newRig(t, plugintest.Self("probe")).pid("a")
}

func TestTheFenceStopsCalls(t *testing.T) {
	t.Parallel()
	p, configuring, g := probing(), newGate(t), newGate(t)
	p.Configure = func(driver.Access) (plugin.Setup, error) {
		return plugin.Setup{Arguments: configuring.arguments()}, nil
	}
	made, _ := counting(&p)
	r, errFenced := newRig(t, p), errors.New("fenced")
	var fenced atomic.Bool
	conn, _ := r.Connect(driver.Access{Identity: &credentials.Identity{Key: "a"}, Fence: func() error {
		if fenced.Load() {
			return errFenced
		}
		return nil
	}})
	g.open()

	fenced.Store(true)
	_, readErr := read(t.Context(), conn, r.kind, g.arguments())
	_, planErr := conn.Plan(t.Context(), driver.Proposal{Target: driver.Target{Kind: r.kind}})
	if !errors.Is(readErr, errFenced) || !errors.Is(planErr, errFenced) || made.Load() > 0 {
		t.Errorf("got %v and %v, after %d setups", readErr, planErr, made.Load())
	}

	fenced.Store(false)
	go func() {
		<-configuring.arrived
		fenced.Store(true)
		configuring.open()
	}()
	if result := r.write(conn, g.arguments()); !errors.Is(result.Err, errFenced) || result.Wrote || len(g.arrived) > 0 {
		t.Errorf("a write that was fenced while its process started gives %+v", result)
	}
}
