package providerconfig

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	clusterv1beta1 "github.com/providerazure/provider-azure/apis/cluster/v1beta1"
	namespacedv1beta1 "github.com/providerazure/provider-azure/apis/namespaced/v1beta1"
	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/controller/secrets"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

// A fixture runs single reconciles against a real API server. Its
// configurations have no credentials: test/e2e covers signing in.
type fixture struct {
	*sandbox.Sandbox

	t          *testing.T
	reconciler *reconciler
	tracker    *Tracker
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f fixture) config(ref configuration.Ref) configuration.Ref {
	f.t.Helper()
	config, err := ref.NewConfig()
	must(f.t, err)
	config.SetNamespace(ref.Namespace)
	config.SetName(ref.Name)
	config.GetSpec().Credentials.Source = "None"
	must(f.t, f.Client.Create(f.t.Context(), config))
	return ref
}

// user creates an object and records that it uses a configuration.
func (f fixture) user(ref configuration.Ref) *unstructured.Unstructured {
	f.t.Helper()
	user := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "azure.upbound.io/v1beta1", "kind": "ResourceGroup",
		"spec": map[string]any{"forProvider": map[string]any{"location": "westeurope"}},
	}}
	user.SetGenerateName("group-")
	if ref.Namespaced {
		user.SetAPIVersion("azure.m.upbound.io/v1beta1")
		user.SetNamespace("default")
	}
	must(f.t, f.Client.Create(f.t.Context(), user))
	must(f.t, f.tracker.Track(f.t.Context(), user, ref))
	return user
}

// reconcile returns the configuration as it is afterwards, or nil if it has gone.
func (f fixture) reconcile(ref configuration.Ref) configuration.Config {
	f.t.Helper()
	_, err := f.reconciler.Reconcile(f.t.Context(), ref)
	must(f.t, err)
	config, _ := ref.NewConfig()
	if err = f.Client.Get(f.t.Context(), ref.Key(), config); apierrors.IsNotFound(err) {
		return nil
	}
	must(f.t, err)
	return config
}

func (f fixture) expectUsers(ref configuration.Ref, want int64) {
	f.t.Helper()
	if got := f.reconcile(ref).GetStatus().Users; got != want {
		f.t.Errorf("%s has %d users, want %d", ref, got, want)
	}
}

func TestConfigurations(t *testing.T) {
	s, err := sandbox.Start(t.Context(), sandbox.Options{NoProviders: true})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	must(t, errors.Join(clusterv1beta1.AddToScheme(s.Client.Scheme()), namespacedv1beta1.AddToScheme(s.Client.Scheme())))
	store, err := secrets.New(s.Config, false)
	must(t, err)
	newFixture := func(t *testing.T, kube client.Client) fixture {
		resolver := credentials.NewResolver(s.Client, store, s.Azure.HTTPClient().Transport, credentials.Options{})
		return fixture{s, t, &reconciler{kube: kube, live: s.Client, resolver: resolver, log: logging.NewNopLogger()}, NewTracker(s.Client)}
	}

	// The three share a name, and must not count each other's users.
	for name, ref := range map[string]configuration.Ref{
		"ClusterScoped":         {Kind: "ProviderConfig", Name: "prod"},
		"ClusterProviderConfig": {Namespaced: true, Kind: "ClusterProviderConfig", Name: "prod"},
		"Namespaced":            {Namespaced: true, Kind: "ProviderConfig", Namespace: "default", Name: "prod"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, s.Client)
			other := ref
			other.Name = strings.Repeat("too-long-for-a-label", 4)
			f.config(ref)
			f.config(other)
			moved, released, vanished := f.user(ref), f.user(ref), f.user(ref)
			f.expectUsers(ref, 3)
			must(t, f.tracker.Track(t.Context(), moved, other))
			f.expectUsers(ref, 2)
			f.expectUsers(other, 1)

			config := f.reconcile(ref)
			if ready := config.GetStatus().GetCondition(xpv2.TypeReady); ready.Reason != ReasonInvalidCredentials || !strings.Contains(ready.Message, "None") {
				t.Errorf("Ready is %+v", ready)
			}
			if again := f.reconcile(ref); again.GetResourceVersion() != config.GetResourceVersion() {
				t.Error("a reconcile with nothing new wrote the configuration")
			}

			must(t, s.Client.Delete(t.Context(), config))
			must(t, s.Client.Delete(t.Context(), vanished))
			if config = f.reconcile(ref); config == nil {
				t.Fatal("the configuration went while in use")
			}
			if message := config.GetStatus().GetCondition("Terminating").Message; !strings.Contains(message, released.GetName()) {
				t.Errorf("Terminating says %q, want the name of the user that exists", message)
			}
			must(t, f.tracker.Release(t.Context(), released))
			if f.reconcile(ref) != nil {
				t.Error("the record of an object that is gone keeps the configuration")
			}
			f.user(ref)
		})
	}

	t.Run("StaleCacheLetsNothingGo", func(t *testing.T) {
		f := newFixture(t, interceptor.NewClient(s.Client, interceptor.Funcs{
			List: func(context.Context, client.WithWatch, client.ObjectList, ...client.ListOption) error { return nil },
		}))
		ref := f.config(configuration.Ref{Kind: "ProviderConfig", Name: "stale"})
		f.user(ref)
		must(t, s.Client.Delete(t.Context(), f.reconcile(ref)))
		if f.reconcile(ref) == nil {
			t.Error("the configuration went on the word of a cache")
		}
	})

	t.Run("TrackingAgainCostsNothing", func(t *testing.T) {
		f := newFixture(t, s.Client)
		ref := configuration.Ref{Name: "cheap"}
		user := f.user(ref)
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		if err := f.tracker.Track(ended, user, ref); err != nil {
			t.Errorf("the second Track made a request: %v", err)
		}
	})

	t.Run("NamespaceThatIsGoingBlocksNoDeletion", func(t *testing.T) {
		f := newFixture(t, s.Client)
		objects, err := s.ApplyYAML(t.Context(), `
apiVersion: v1
kind: Namespace
metadata: {name: going}
---
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata: {name: g, namespace: going}
spec: {forProvider: {location: westeurope}}`)
		must(t, err)
		namespace, user := objects[0], objects[1]
		must(t, s.Client.Get(t.Context(), client.ObjectKeyFromObject(user), user))
		must(t, s.Client.Delete(t.Context(), namespace))
		// The API server's admission learns of it through a cache.
		must(t, wait.PollUntilContextTimeout(t.Context(), 50*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
			probe := user.DeepCopy()
			probe.SetResourceVersion("")
			return apierrors.IsForbidden(s.Client.Create(ctx, probe, client.DryRunAll)), nil
		}))
		must(t, f.tracker.Track(t.Context(), user, configuration.Ref{Namespaced: true, Kind: "ClusterProviderConfig", Name: "default"}))
	})
}
