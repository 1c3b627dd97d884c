package examples

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/providerazure/provider-azure/internal/generator/lives"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/testkit/lifecycle"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

const (
	// livesAtOnce is high because azurerm's fixed waits take most of the time.
	livesAtOnce = 80
	// membersAtOnce bounds the providers and the CRDs of a sandbox, and so its memory.
	membersAtOnce = 24
)

// replies says how the simulator answers.
type replies string

const (
	plainReplies   replies = "plain"
	mangledReplies replies = "mangled"
)

// A batch is the objects of some examples, by their names.
type batch map[string][]manifest.Object

// batches reads the examples, and divides them so that no batch needs more than membersAtOnce providers.
func batches(t *testing.T, names []string) (all []batch) {
	t.Helper()
	var members sets.Set[string]
	for _, name := range names {
		objects, err := manifest.Read(nil, filepath.Join(repository, lives.Examples, name))
		must(t, err)
		needed := sandbox.MembersOf(manifest.Unstructured(objects))
		if members == nil || members.Insert(needed...).Len() > membersAtOnce {
			all, members = append(all, batch{}), sets.New(needed...)
		}
		all[len(all)-1][name] = objects
	}
	return all
}

// TestGenerated takes the generated examples through a life on plain replies, and
// through another on mangled ones. It records what it has seen after each batch.
func TestGenerated(t *testing.T) {
	current, known, file := fingerprints(t), unfinished(t), filepath.Join(repository, lives.File)
	names := selected(t, current)
	if len(names) == 0 {
		t.Skip("no example is chosen; `make test-generated` and `make test-touched` run this")
	}
	record, complete := recorded(t, file), 0
	maps.DeleteFunc(record, func(name string, _ lives.Result) bool { return current[name] == "" })

	var recording sync.Mutex
	var running errgroup.Group
	// With more than one, a batch begins while the last lives of another sit out their waits.
	running.SetLimit(max(number(t, "BATCHES", 1), 1))
	slots := make(chan struct{}, livesAtOnce)
	for _, b := range batches(t, names) {
		running.Go(func() error {
			var plain, mangled map[string]lives.Outcome
			var both errgroup.Group
			both.Go(func() (err error) { plain, err = b.live(t, plainReplies, known, slots); return err })
			both.Go(func() (err error) { mangled, err = b.live(t, mangledReplies, known, slots); return err })
			if err := both.Wait(); err != nil {
				return err
			}
			recording.Lock()
			defer recording.Unlock()
			for _, name := range slices.Sorted(maps.Keys(b)) {
				record[name] = lives.Result{Fingerprint: current[name], Plain: plain[name], Mangled: mangled[name]}
				if record[name].Complete() {
					complete++
				}
				if record[name].Complete() && known[name] != "" {
					t.Errorf("%s completes its lives; remove it from unfinished.txt", name)
				}
			}
			return os.WriteFile(file, record.Format(), 0o600)
		})
	}
	must(t, running.Wait())
	t.Logf("%d of %d examples complete both lives", complete, len(names))
}

// judge fails the test for a life that ended early, unless that is known. A panic always fails it.
func judge(t *testing.T, life string, err error, known bool) lives.Outcome {
	t.Helper()
	switch {
	case err == nil:
		t.Logf("Complete: %s", life)
		return lives.Complete
	case known && !strings.Contains(err.Error(), string(failure.Panicked)):
		t.Logf("As known, %s: %v", life, err)
	default:
		t.Errorf("%s: %v", life, err)
	}
	return lives.Failed
}

// live returns how the life of each example has ended. They share a sandbox, so its providers
// are not restarted. Each life holds one of the slots.
func (b batch) live(t *testing.T, on replies, known map[string]string, slots chan struct{}) (map[string]lives.Outcome, error) {
	azure := simulator.Options{CountsOnly: true, Mangle: on == mangledReplies}
	all := slices.Concat(slices.Collect(maps.Values(b))...)
	members := sandbox.MembersOf(manifest.Unstructured(all))
	box, err := sandbox.Start(t.Context(), sandbox.Options{Members: members, WithoutCRDs: unusedCRDs(all), Simulator: azure})
	if err != nil {
		return nil, err
	}
	defer box.Close()

	ctx, stop := context.WithCancel(t.Context())
	var watchers, living sync.WaitGroup
	defer watchers.Wait()
	defer stop()
	for _, member := range members {
		watchers.Go(func() { reviveOnCrash(ctx, t, box.Provider(member)) })
	}

	var mu sync.Mutex
	results := map[string]lives.Outcome{}
	for _, name := range slices.Sorted(maps.Keys(b)) {
		slots <- struct{}{}
		living.Go(func() {
			defer func() { <-slots }()
			start := time.Now()
			err := liveApart(ctx, box, b[name])
			mu.Lock()
			defer mu.Unlock()
			results[name] = judge(t, fmt.Sprintf("%s on %s replies (%.0f s)", name, on, time.Since(start).Seconds()), err, known[name] != "")
		})
	}
	living.Wait()
	return results, nil
}

// liveApart gives a life a namespace of its own, so that it lists only its own events.
func liveApart(ctx context.Context, box *sandbox.Sandbox, written []manifest.Object) error {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "life-"}}
	if err := box.Client.Create(ctx, namespace); err != nil {
		return err
	}
	objects := slices.Clone(written)
	for i := range objects {
		objects[i].Unstructured = objects[i].DeepCopy()
		objects[i].SetNamespace(namespace.Name)
	}
	return lifecycle.Run(ctx, lifecycle.Target{
		Kube: box.Client, Disposable: true, TryOnlyLast: true, Timeout: 8 * time.Minute, Patience: 2 * time.Minute,
		Restart: func(context.Context, []string) error { return nil },
	}, objects, io.Discard)
}

// reviveOnCrash plays kubelet, so that one example's crash does not fail the others.
func reviveOnCrash(ctx context.Context, t *testing.T, p *sandbox.Provider) {
	wait.UntilWithContext(ctx, func(context.Context) {
		if !p.Running() {
			t.Errorf("a provider has crashed:\n%s", p.Tail(20))
			if err := p.Restart(t.Context()); err != nil {
				t.Error(err)
			}
		}
	}, time.Second)
}
