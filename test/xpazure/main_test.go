package xpazure

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

// repository is the checkout, and scratch a folder that lasts as long as the tests.
var repository, scratch string

func TestMain(m *testing.M) {
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) (err error) {
	if repository, err = sandbox.Repository(); err != nil {
		return err
	}
	if scratch, err = os.MkdirTemp("", "xpazure-"); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	m.Run()
	if box == nil {
		return nil
	}
	return box.Close()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A shell runs xpazure in a folder of its own, with no variable but those it is given.
type shell struct {
	t      testing.TB
	binary string
	dir    string
	env    []string
	stdin  string
}

func newShell(t testing.TB) shell {
	t.Helper()
	return shell{t: t, binary: filepath.Join(repository, "bin", "xpazure"), dir: t.TempDir()}
}

// write saves a file in the shell's folder, and returns its name.
func (s shell) write(name, text string) string {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o750))
	must(s.t, os.WriteFile(path, []byte(text), 0o600))
	return name
}

func (s shell) piping(stdin string) shell {
	s.stdin = stdin
	return s
}

// An outcome is what a run printed.
type outcome struct {
	t              testing.TB
	stdout, stderr string
}

// run ends the test unless xpazure exits with the status.
func (s shell) run(status int, args ...string) outcome {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, s.binary, args...)
	cmd.Dir, cmd.Env = s.dir, append([]string{"HOME=" + s.dir}, s.env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(s.stdin), &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		s.t.Fatalf("cannot run xpazure; `make build` builds it: %v", err)
	}
	if got := cmd.ProcessState.ExitCode(); got != status {
		s.t.Fatalf("xpazure %s exited with %d, want %d:\n%s%s", strings.Join(args, " "), got, status, &stdout, &stderr)
	}
	o := outcome{t: s.t, stdout: stdout.String(), stderr: stderr.String()}
	return o.lacks("\x1b")
}

func (o outcome) has(parts ...string) outcome {
	o.t.Helper()
	for _, part := range parts {
		if !strings.Contains(o.stdout+o.stderr, part) {
			o.t.Errorf("the output lacks %q:\n%s%s", part, o.stdout, o.stderr)
		}
	}
	return o
}

func (o outcome) lacks(parts ...string) outcome {
	o.t.Helper()
	for _, part := range parts {
		if strings.Contains(o.stdout+o.stderr, part) {
			o.t.Errorf("the output has %q:\n%s%s", part, o.stdout, o.stderr)
		}
	}
	return o
}

func decode[T any](o outcome) (report T) {
	o.t.Helper()
	must(o.t, json.Unmarshal([]byte(o.stdout), &report))
	return report
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// object writes a namespaced managed resource on four lines: the spec starts on the last.
func object(service, kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: %s/v1beta1\nkind: %s\nmetadata: {name: %s}\nspec: %s\n", strings.TrimPrefix(service+".azure.m.upbound.io", "."), kind, name, spec)
}

func documents(objects ...string) string { return strings.Join(objects, "---\n") }
