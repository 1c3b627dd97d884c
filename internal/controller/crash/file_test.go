package crash

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
)

// start opens a file as a new process would, and lets it do all that it can at once.
func start(t *testing.T, path string, kube client.Client) (f *File, stop func()) {
	t.Helper()
	t.Setenv("GODEBUG", "")
	f, err := Open(path, kube, logr.Discard())
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- f.Start(ctx) }()
	synctest.Wait()
	return f, func() {
		cancel()
		must(t, <-ended)
	}
}

func get(t *testing.T, kube client.Client) managed.Object {
	t.Helper()
	o := thing("guilty")
	must(t, kube.Get(t.Context(), client.ObjectKeyFromObject(o), o.Unstructured))
	return o
}

func TestACulpritIsSetAsideUntilItsAnnotationIsRemoved(t *testing.T) {
	path := endProcess(t, "a nil pointer")
	synctest.Test(t, func(t *testing.T) {
		var accepting atomic.Bool
		kube := fake.NewClientBuilder().WithObjects(thing("guilty").Unstructured).WithInterceptorFuncs(interceptor.Funcs{
			Patch: func(ctx context.Context, c client.WithWatch, o client.Object, patch client.Patch, _ ...client.PatchOption) error {
				if !accepting.Load() {
					return errors.New("an admission policy forbids it")
				}
				return c.Patch(ctx, o, patch)
			},
		}).Build()
		f, stop := start(t, path, kube)
		expect := func(what string, o managed.Object, aside bool) {
			t.Helper()
			if err := f.Refuse(o); (err != nil) != aside {
				t.Errorf("%s: got %v, want it set aside: %t", what, err, aside)
			}
		}
		stale := get(t, kube)
		expect("while Kubernetes refuses the annotation", stale, true)
		expect("another object", thing("innocent"), false)
		stop()
		f, stop = start(t, path, kube)
		defer stop()
		expect("after a further restart", stale, true)

		accepting.Store(true)
		time.Sleep(lastPause)
		marked := get(t, kube)
		expect("with the annotation", marked, true)
		expect("as a cache that lags has it", stale, true)
		if cause := marked.GetAnnotations()[managed.SetAside]; !strings.HasPrefix(cause, "create: runtime error") || read(t, path) != "" {
			t.Errorf("the annotation is %q, and the file still holds %q", cause, read(t, path))
		}

		meta.RemoveAnnotations(marked, managed.SetAside)
		must(t, kube.Update(t.Context(), marked.Unstructured))
		time.Sleep(time.Hour)
		expect("once it is released", get(t, kube), false)
	})
}

func TestANamesakeIsNotBlamed(t *testing.T) {
	path := endProcess(t, "a nil pointer")
	synctest.Test(t, func(t *testing.T) {
		namesake := thing("guilty")
		namesake.SetUID("another")
		kube := fake.NewClientBuilder().WithObjects(namesake.Unstructured).Build()
		f, stop := start(t, path, kube)
		defer stop()
		if err := f.Refuse(get(t, kube)); err != nil || read(t, path) != "" {
			t.Errorf("got %v, and the file still holds %q", err, read(t, path))
		}
	})
}

func TestADeletionGetsOneTry(t *testing.T) {
	for reason, c := range map[string]struct {
		cause   string
		deleted bool
		// advice is empty for an object that may go on.
		advice string
	}{
		"a live object waits for its user":    {cause: "read: a panic", advice: "remove the annotation " + managed.SetAside},
		"whatever the annotation holds":       {advice: "remove the annotation " + managed.SetAside},
		"a deletion may not meet the fault":   {cause: "create: a panic", deleted: true},
		"one that has met it is not repeated": {cause: "deletion: a panic", deleted: true, advice: managed.OnDelete + " to Keep"},
		"a replacement is no deletion":        {cause: "delete: a panic", deleted: true},
	} {
		o := thing("a")
		o.SetAnnotations(map[string]string{managed.SetAside: c.cause})
		if c.deleted {
			o.SetDeletionTimestamp(new(metav1.Now()))
		}
		got := failure.From((*File)(nil).Refuse(o))
		if (got == nil) != (c.advice == "") || (got != nil && (got.Reason != failure.SetAside || !strings.Contains(got.Message, c.advice))) {
			t.Errorf("%s: got %v, want the advice %q", reason, got, c.advice)
		}
	}
}

func TestALinkIsNotFollowed(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	must(t, errors.Join(os.WriteFile(target, []byte("kept"), 0o600), os.Symlink(target, link)))
	if _, err := Open(link, nil, logr.Discard()); err == nil || read(t, target) != "kept" {
		t.Errorf("got %v, and the link's target holds %q", err, read(t, target))
	}
}
