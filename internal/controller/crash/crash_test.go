package crash

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerazure/provider-azure/internal/model/managed"
)

const (
	endVariable  = "CRASH_TEST_END"
	fileVariable = "CRASH_TEST_FILE"
)

func thing(name string) managed.Object {
	o := managed.Object{Unstructured: &unstructured.Unstructured{}}
	o.SetAPIVersion("example.org/v1")
	o.SetKind("Thing")
	o.SetNamespace("team")
	o.SetName(name)
	o.SetUID(types.UID("uid-" + name))
	return o
}

var nowhere *int

func dereference() { *nowhere = 1 }

func recurse(n int) int {
	if n == 0 {
		return 0
	}
	return recurse(n-1) + 1
}

func signal(s syscall.Signal) func(*File) {
	return func(*File) {
		_ = syscall.Kill(os.Getpid(), s) // The test notices a process that lives on.
		for start := time.Now(); time.Since(start) < time.Minute; {
			runtime.KeepAlive(start) // The goroutine must be running when the signal comes.
		}
	}
}

// ends are ways for a process to end. Each runs two goroutines away from the one that was labelled.
var ends = map[string]struct {
	end func(*File)
	env string
	// cause is empty if no object is to blame.
	cause string
}{
	"a nil pointer":            {end: func(*File) { dereference() }, cause: "create: runtime error: invalid memory address or nil pointer dereference, in crash.dereference at crash_test.go:"},
	"with all stacks":          {end: func(*File) { dereference() }, env: "GOTRACEBACK=system", cause: "create: runtime error: invalid memory address or nil pointer dereference, in crash.dereference"},
	"with no stacks":           {end: func(*File) { dereference() }, env: "GOTRACEBACK=none", cause: "create: runtime error"},
	"with the user's GODEBUG":  {end: func(*File) { dereference() }, env: "GODEBUG=http2client=0", cause: "create: runtime error"},
	"a value that is a secret": {end: func(*File) { panic(errors.New("hunter2\n\nhunter2")) }, cause: "create: a panic, in crash."},
	"a lock that is not held":  {end: func(*File) { new(sync.Mutex).Unlock() }, cause: "create: the release of a lock that was not held, in crash."},
	"endless recursion": {cause: "create: a stack overflow, in crash.recurse", end: func(*File) {
		debug.SetMaxStack(1 << 20)
		nowhere = new(recurse(1 << 30))
	}},
	"SIGKILL": {end: signal(syscall.SIGKILL)},
	"SIGQUIT": {end: signal(syscall.SIGQUIT)},
	"SIGABRT": {end: signal(syscall.SIGABRT)},
	"no memory": {end: func(*File) {
		_ = syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: 1 << 33, Max: 1 << 33}) // The allocation must fail before it is touched.
		nowhere = &make([]int, 1<<43)[0]
	}},
	"a panic in a connection that all objects share": {end: func(*File) {
		server := httptest.NewServer(http.NotFoundHandler())
		ctx := httptrace.WithClientTrace(context.Background(), &httptrace.ClientTrace{GotFirstResponseByte: dereference})
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, server.URL, nil)
		if reply, err := server.Client().Do(request); err == nil {
			reply.Body.Close()
		}
	}},
	"a panic while shutting down": {end: func(f *File) {
		ctx, cancel := context.WithCancel(context.Background())
		if cancel(); f.Start(ctx) == nil {
			dereference()
		}
	}},
}

func TestMain(m *testing.M) {
	name := os.Getenv(endVariable)
	if name == "" {
		m.Run()
		return
	}
	f, err := Open(os.Getenv(fileVariable), nil, logr.Discard())
	if err != nil {
		return
	}
	Blame(thing("innocent"), "update")
	go func() { time.Sleep(time.Hour) }()
	Blame(thing("guilty"), "create")
	go func() { go ends[name].end(f) }()
	time.Sleep(time.Minute)
}

// endProcess runs a process to one of the ends, and returns the path of its file.
func endProcess(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "crash")
	process := exec.CommandContext(t.Context(), os.Args[0])
	process.Env = []string{endVariable + "=" + name, fileVariable + "=" + path, ends[name].env}
	if output, err := process.CombinedOutput(); err == nil {
		t.Fatalf("the process did not crash:\n%s", output)
	}
	return path
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyTheObjectThatCausedACrashIsBlamed(t *testing.T) {
	for name, c := range ends {
		t.Run(name, func(t *testing.T) {
			report := read(t, endProcess(t, name))
			found := culpritsIn(report)
			switch {
			case c.cause == "" && len(found) == 0:
			case c.cause == "" || len(found) != 1:
				t.Fatalf("%d objects are blamed by:\n%s", len(found), report)
			case found[0].uid != "uid-guilty" || found[0].key.String() != "team/guilty" || found[0].gvk != thing("").GroupVersionKind():
				t.Errorf("the culprit is %+v", found[0].suspect)
			case !strings.HasPrefix(found[0].cause, c.cause) || strings.Contains(found[0].cause, "hunter2"):
				t.Errorf("the cause is %q, want %q", found[0].cause, c.cause)
			}
			if twice := culpritsIn(reportsOf(found) + report); len(twice) != 2*len(found) {
				t.Errorf("a report that was kept and a new one give %d culprits, want %d", len(twice), 2*len(found))
			}
		})
	}
}
