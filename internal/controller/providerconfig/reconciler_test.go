package providerconfig

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	clusterv1beta1 "github.com/providerazure/provider-azure/apis/cluster/v1beta1"
	namespacedv1beta1 "github.com/providerazure/provider-azure/apis/namespaced/v1beta1"
	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/controller/secrets"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

// A fixture runs single reconciles against a real API server. Its
// configurations have no credentials: test/e2e covers signing in.
type fixture struct {
	*sandbox.Sandbox

	t          *testing.T
	reconciler *reconciler
	tracker    *Tracker
	secrets    *secrets.Store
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

// unrecordedUser creates an object that has a resource, and has lost its usage record.
func (f fixture) unrecordedUser(ref configuration.Ref, namespace string) *unstructured.Unstructured {
	f.t.Helper()
	user := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "azure.m.upbound.io/v1beta1", "kind": "ResourceGroup",
		"metadata": map[string]any{"namespace": namespace, "generateName": "group-", "finalizers": []any{managed.Finalizer, "example.org/other"}},
		"spec":     map[string]any{"forProvider": map[string]any{"location": "westeurope"}, "providerConfigRef": map[string]any{"kind": ref.Kind, "name": ref.Name}},
	}}
	must(f.t, f.Client.Create(f.t.Context(), user))
	return user
}

// finish deletes an object, and leaves it to wait for somebody else's finalizer.
func (f fixture) finish(user *unstructured.Unstructured) {
	f.t.Helper()
	meta.RemoveFinalizer(user, managed.Finalizer)
	must(f.t, errors.Join(f.Client.Update(f.t.Context(), user), f.Client.Delete(f.t.Context(), user)))
}

func (f fixture) namespace() string {
	f.t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "team-"}}
	must(f.t, f.Client.Create(f.t.Context(), namespace))
	return namespace.Name
}

func (f fixture) deleteNamespace(name string) {
	f.t.Helper()
	must(f.t, f.Client.Delete(f.t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}))
	// The API server's admission learns of it through a cache.
	must(f.t, wait.PollUntilContextTimeout(f.t.Context(), 50*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "probe"}}
		return apierrors.IsForbidden(f.Client.Create(ctx, probe, client.DryRunAll)), nil
	}))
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
		resolver := credentials.NewResolver(s.Client, store, nil, s.Azure.HTTPClient().Transport, credentials.Options{})
		users := &userSearch{live: s.Client, kinds: discovery.NewDiscoveryClientForConfigOrDie(s.Config), found: cache.NewExpiring()}
		return fixture{s, t, &reconciler{kube: kube, live: s.Client, resolver: resolver, log: logging.NewNopLogger(), users: users}, NewTracker(s.Client), store}
	}
	t.Run("Secrets", func(t *testing.T) { testHolder(t, func(t *testing.T) fixture { return newFixture(t, s.Client) }) })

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
		ref := configuration.Default(true)
		user := f.unrecordedUser(ref, f.namespace())
		f.deleteNamespace(user.GetNamespace())
		must(t, f.tracker.Track(t.Context(), user, ref))
	})

	t.Run("UserWithNoRecordKeepsItsConfiguration", func(t *testing.T) {
		f := newFixture(t, s.Client)
		var lists int
		f.reconciler.users.live = interceptor.NewClient(s.Client, interceptor.Funcs{
			List: func(ctx context.Context, c client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
				lists++
				return c.List(ctx, list, options...)
			},
		})
		ref := f.config(configuration.Ref{Namespaced: true, Kind: "ProviderConfig", Namespace: f.namespace(), Name: "team"})
		user := f.unrecordedUser(ref, ref.Namespace)
		f.unrecordedUser(ref, f.namespace()) // It uses a namesake.
		must(t, s.Client.Delete(t.Context(), f.reconcile(ref)))
		config := f.reconcile(ref)
		if config == nil || !strings.Contains(config.GetStatus().GetCondition("Terminating").Message, user.GetName()) {
			t.Fatalf("the configuration does not wait for its user: %+v", config)
		}
		before := lists
		if again := f.reconcile(ref); lists != before || again.GetResourceVersion() != config.GetResourceVersion() {
			t.Error("waiting took another search, or a write")
		}
		f.finish(user)
		if f.reconcile(ref) != nil {
			t.Error("an object that has finished keeps the configuration")
		}
	})

	for name, c := range map[string]struct {
		answer error
		stays  bool
	}{
		"KindThatMayNotBeListedKeepsNothing": {answer: apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no role"))},
		"FailedSearchLetsNothingGo":          {answer: apierrors.NewServiceUnavailable("no webhook"), stays: true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, s.Client)
			f.reconciler.users.live = interceptor.NewClient(s.Client, interceptor.Funcs{
				List: func(context.Context, client.WithWatch, client.ObjectList, ...client.ListOption) error {
					return c.answer
				},
			})
			ref := f.config(configuration.Ref{Kind: "ProviderConfig", Name: strings.ToLower(name)})
			must(t, s.Client.Delete(t.Context(), f.reconcile(ref)))
			if stays := f.reconcile(ref) != nil; stays != c.stays {
				t.Errorf("the configuration stays: %t, want %t", stays, c.stays)
			}
		})
	}

	t.Run("RefusedFinalizerStopsNoReport", func(t *testing.T) {
		refusal := errors.New("a policy says no")
		f := newFixture(t, interceptor.NewClient(s.Client, interceptor.Funcs{
			Patch: func(context.Context, client.WithWatch, client.Object, client.Patch, ...client.PatchOption) error {
				return refusal
			},
		}))
		ref := f.config(configuration.Ref{Kind: "ProviderConfig", Name: "refused"})
		f.user(ref)
		_, err := f.reconciler.Reconcile(t.Context(), ref)
		config, _ := ref.NewConfig()
		if must(t, s.Client.Get(t.Context(), ref.Key(), config)); !errors.Is(err, refusal) || config.GetStatus().Users != 1 {
			t.Errorf("got the error %v and the status %+v", err, config.GetStatus())
		}
	})

	// The configuration does not exist, as a record may outlive it.
	absent := configuration.Ref{Kind: "ProviderConfig", Name: "absent"}
	for name, letGo := range map[string]func(fixture, *unstructured.Unstructured){
		"ServiceLetsGoOfTheUsageFinalizer": func(f fixture, user *unstructured.Unstructured) { must(f.t, f.tracker.Release(f.t.Context(), user)) },
		"FamilyLetsGoOfTheUsageFinalizer": func(f fixture, user *unstructured.Unstructured) {
			must(f.t, s.Client.Delete(f.t.Context(), usageOf(user, managed.Object{Unstructured: user}.Config())))
			f.reconcile(absent)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, s.Client)
			user := f.user(absent)
			usage := usageOf(user, managed.Object{Unstructured: user}.Config())
			must(t, s.Client.Patch(t.Context(), usage, client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"finalizers": ["`+usageFinalizer+`"]}}`))))
			letGo(f, user)
			if err := s.Client.Get(t.Context(), client.ObjectKeyFromObject(usage), usage); !apierrors.IsNotFound(err) {
				t.Errorf("the record is left, with the finalizers %q: %v", usage.GetFinalizers(), err)
			}
		})
	}
}
