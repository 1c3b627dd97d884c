package secrets

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

// A fixture is a started Store, and one Secret that only its test uses.
type fixture struct {
	*Store

	t              *testing.T
	cluster        *sandbox.Cluster
	key            types.NamespacedName
	reads, changes atomic.Int64
	// afterRead, if set, runs between a live read's reply and its return.
	afterRead func()
}

func newFixture(t *testing.T, cluster *sandbox.Cluster, cfg *rest.Config, cache bool) *fixture {
	t.Helper()
	f := &fixture{t: t, cluster: cluster, key: types.NamespacedName{Namespace: "default", Name: strings.ToLower(strings.ReplaceAll(t.Name(), "/", "-"))}}
	cfg = rest.CopyConfig(cfg)
	cfg.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(req *http.Request) (*http.Response, error) {
			resp, err := next.RoundTrip(req)
			if strings.HasSuffix(req.URL.Path, f.key.Name) {
				if f.reads.Add(1); f.afterRead != nil {
					f.afterRead()
				}
			}
			return resp, err
		})
	})
	var err error
	f.Store, err = New(cfg, cache)
	must(t, err)
	f.OnChange(func(changed types.NamespacedName) {
		if changed != f.key {
			t.Errorf("told of %s, which nobody asked for", changed)
		}
		f.changes.Add(1)
	})
	var wg sync.WaitGroup
	wg.Go(func() { _ = f.Start(t.Context()) })
	t.Cleanup(wg.Wait)
	return f
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *fixture) await(done func() bool) {
	f.t.Helper()
	must(f.t, wait.PollUntilContextTimeout(f.t.Context(), 10*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) { return done(), nil }))
}

func (f *fixture) awaitWatch() {
	f.t.Helper()
	f.await(func() bool { f.mu.Lock(); defer f.mu.Unlock(); return f.watching })
}

func (f *fixture) write(name, value string) *corev1.Secret {
	f.t.Helper()
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: f.key.Namespace, Name: name}}
	_, err := controllerutil.CreateOrUpdate(f.t.Context(), f.cluster.Client, secret, func() error {
		secret.Data = map[string][]byte{"k": []byte(value)}
		return nil
	})
	must(f.t, err)
	return secret
}

// reported makes a change, and waits until the listener hears of it.
func (f *fixture) reported(change func()) {
	f.t.Helper()
	before := f.changes.Load()
	change()
	f.await(func() bool { return f.changes.Load() > before })
}

// expect gets the Secret, which has the value "" if it is missing, and checks
// the number of live reads so far.
func (f *fixture) expect(value string, reads int64) {
	f.t.Helper()
	var got string
	if secret, err := f.Get(f.t.Context(), f.key); !apierrors.IsNotFound(err) {
		must(f.t, err)
		got = string(secret.Data["k"])
	}
	if got != value || f.reads.Load() != reads {
		f.t.Errorf("got %q after %d reads, want %q after %d", got, f.reads.Load(), value, reads)
	}
}

func TestStore(t *testing.T) {
	cluster, err := sandbox.StartCluster(t.Context(), map[string]string{"authorization-mode": "RBAC"})
	must(t, err)
	t.Cleanup(func() { must(t, cluster.Close()) })

	t.Run("FollowsOnlyWhatWasAskedFor", func(t *testing.T) {
		f := newFixture(t, cluster, cluster.Config, true)
		f.awaitWatch()
		f.expect("", 1)
		f.expect("", 1)
		for i := range 20 {
			f.write(fmt.Sprint("unrelated-", i), "x")
		}
		var secret *corev1.Secret
		for i, value := range []string{"created", "rotated"} {
			f.reported(func() { secret = f.write(f.key.Name, value) })
			f.expect(value, int64(2+i))
			f.expect(value, int64(2+i))
		}
		f.Forget(f.key)
		f.expect("rotated", 4)
		f.reported(func() { must(t, cluster.Client.Delete(t.Context(), secret)) })
		f.expect("", 5)
		f.mu.Lock()
		defer f.mu.Unlock()
		if len(f.entries) != 1 {
			t.Errorf("%d Secrets are remembered, want one", len(f.entries))
		}
	})

	t.Run("SlowReadKeepsNoOldValue", func(t *testing.T) {
		f := newFixture(t, cluster, cluster.Config, true)
		f.awaitWatch()
		f.afterRead = sync.OnceFunc(func() { f.reported(func() { f.write(f.key.Name, "new") }) })
		f.expect("", 1)
		f.expect("new", 2)
	})

	_, err = cluster.ApplyYAML(t.Context(), `
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: get}, rules: [{apiGroups: [""], resources: [secrets], verbs: [get]}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: get}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: get}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: getter}]`)
	must(t, err)
	getter := rest.CopyConfig(cluster.Config)
	getter.Impersonate.UserName = "getter"
	for name, cache := range map[string]bool{"CacheOff": false, "NoRightToWatch": true} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, cluster, getter, cache)
			f.write(f.key.Name, "old")
			// A new grant takes a moment.
			f.await(func() bool { _, err := f.Get(t.Context(), f.key); return err == nil })
			f.reads.Store(0)
			f.write(f.key.Name, "new")
			f.expect("new", 1)
			f.expect("new", 2)
		})
	}
}
