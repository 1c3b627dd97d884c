// Package controller reconciles every managed kind of a member, in both scopes.
// Package reconcile says what a resource needs; this package says when to ask, runs
// operations in the background, and keeps the object up to date. pass.go has the
// order of a reconcile.
package controller

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/time/rate"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/tools/record"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	ctrl "sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/controller/configmaps"
	"github.com/providerazure/provider-azure/internal/controller/crash"
	"github.com/providerazure/provider-azure/internal/controller/headroom"
	"github.com/providerazure/provider-azure/internal/controller/hints"
	"github.com/providerazure/provider-azure/internal/controller/metrics"
	"github.com/providerazure/provider-azure/internal/controller/providerconfig"
	"github.com/providerazure/provider-azure/internal/controller/references"
	"github.com/providerazure/provider-azure/internal/controller/secrets"
	"github.com/providerazure/provider-azure/internal/controller/shards"
	"github.com/providerazure/provider-azure/internal/controller/wire"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/reconcile"
)

const (
	// workers wait only for Kubernetes. The part of a pass that reads Azure has a goroutine of its own.
	workers = 64
	// cacheDelay is when to look again, should no event bring a newer version.
	cacheDelay = time.Second
	// readWork is the work for which a pass is blamed, should it crash the process.
	readWork = "read"
)

// A Resolver signs configurations in, as a credentials.Resolver does.
type Resolver interface {
	Resolve(ctx context.Context, ref configuration.Ref) (*credentials.Identity, error)
	// SecretOf returns the Secret that a configuration takes its credentials from, if any.
	SecretOf(ctx context.Context, ref configuration.Ref) (types.NamespacedName, bool)
}

// Options set the controller up.
type Options struct {
	// Kinds are the member's, and Domain ends their API groups.
	Kinds      []*kind.Kind
	Domain     string
	Reconciler *reconcile.Reconciler
	Resolver   Resolver
	// Transport returns the transport for a principal's requests.
	Transport func(principal string) http.RoundTripper
	Secrets   *secrets.Store
	Metrics   *metrics.Recorder
	Events    record.EventRecorder
	// Shards says which objects are this process's.
	Shards *shards.Holder
	// Fence, ChangeLog, Crashes and Headroom may be nil.
	Fence     func() error
	ChangeLog *ChangeLog
	Crashes   *crash.File
	Headroom  *headroom.Governor

	// Poll is how often a resource is read. Sync is how long its unchanged
	// replies may spare a comparison with the spec.
	Poll, Sync time.Duration
	// HintInterval is how often a subscription is searched for changes, or 0 for never.
	// CoveredPoll, if above Poll, takes its place for the resources that this covers.
	HintInterval, CoveredPoll time.Duration
	// PollRate is the most polls that begin in a second.
	PollRate           int
	ManagementPolicies bool
	// DryRun has every object say what it would change, in place of changing it.
	DryRun bool
}

// A key names an object of any kind.
type key struct {
	kind       *kind.Kind
	namespaced bool
	types.NamespacedName
}

func (k key) gvk() schema.GroupVersionKind { return k.kind.GVK(k.namespaced) }

func (k key) empty() *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetGroupVersionKind(k.gvk())
	return u
}

func listOf(gvk schema.GroupVersionKind) *unstructured.UnstructuredList {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
	return list
}

type reconciler struct {
	Options

	cache     client.Reader
	live      client.Client
	directory *directory
	usages    *providerconfig.Tracker
	polls     *rate.Limiter
	yielding  *rate.Limiter
	queue     workqueue.TypedRateLimitingInterface[key]
	gate      gate
	memories  memories
	// retries paces the passes that could not write their object.
	retries workqueue.TypedRateLimiter[key]
	targets *references.Recent
	// held may be nil.
	held references.Cache
	// configMaps is set before the first object is watched.
	configMaps *configmaps.Store
	// hints is nil if there are none.
	hints *hints.Watcher

	// claims are to resources, and newcomers to names: see arrivalOf.
	claims, newcomers claims
	turns             turns
	// lookouts has the lookout of each kind that is watched, by a key without a name.
	lookouts sync.Map
	// What a deletion looks at: see candidates and refuseProtected.
	unsettled, kindsInUse, protectors census
}

// Setup adds the controller to a manager whose scheme holds the ProviderConfig
// kinds, and whose cache has Trim as its transform.
func Setup(mgr manager.Manager, o Options) error {
	live, err := wire.NewClient(mgr.GetConfig(), client.Options{HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper()})
	if err != nil {
		return err
	}
	served, err := discovery.NewDiscoveryClientForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return fmt.Errorf("cannot build a discovery client: %w", err)
	}
	caches := &views{Reader: mgr.GetCache()}
	r := newReconciler(caches, live, served, o)
	r.held = held{caches}
	c, err := controller.NewTyped("managed", mgr, controller.TypedOptions[key]{
		Reconciler: r, MaxConcurrentReconciles: workers,
		LogConstructor: func(k *key) logr.Logger {
			if k == nil {
				return mgr.GetLogger()
			}
			return mgr.GetLogger().WithValues("kind", k.gvk().GroupKind().String(), "namespace", k.Namespace, "name", k.Name)
		},
	})
	if err != nil {
		return fmt.Errorf("cannot set up the controller: %w", err)
	}
	return c.Watch(source.TypedFunc[key](func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[key]) error {
		r.use(queue)
		r.startHints(ctx, mgr.GetLogger())
		return r.watch(ctx, mgr, caches)
	}))
}

func newReconciler(cache client.Reader, live client.Client, served discovery.ServerResourcesInterface, o Options) *reconciler {
	r := &reconciler{
		Options: o, cache: cache, live: live, directory: &directory{served: served}, usages: providerconfig.NewTracker(live),
		polls: rate.NewLimiter(rate.Limit(o.PollRate), o.PollRate), yielding: rate.NewLimiter(yieldingRate, 1),
		retries: workqueue.NewTypedItemExponentialFailureRateLimiter[key](firstRetry, lastRetry), targets: references.NewRecent(o.Poll / 2),
	}
	r.unsettled = census{reader: live, keeper: r.isUnsettled}
	r.kindsInUse = census{reader: live, keeper: r.oneUsageOfEachKind}
	r.protectors = census{reader: live, keeper: r.protects}
	return r
}

// use gives the reconciler the queue that it is served from.
func (r *reconciler) use(queue workqueue.TypedRateLimitingInterface[key]) {
	r.queue, r.gate.wake = queue, queue.Add
	r.claims.wake = func(k key) {
		r.memories.poke(k)
		queue.Add(k)
	}
	r.newcomers.wake, r.turns.wake = r.claims.wake, r.claims.wake
}

// forget is for an object that is gone, or is another replica's.
func (r *reconciler) forget(k key) {
	r.memories.forget(k)
	r.retries.Forget(k)
	r.Metrics.Gone(k.gvk(), k.NamespacedName)
}

// Reconcile fails only if it can't read the object. A pass that gets a slot goes on
// without its worker, and no other pass of the object begins until it has ended.
func (r *reconciler) Reconcile(ctx context.Context, k key) (ctrl.Result, error) {
	if r.memories.postpone(k) {
		return ctrl.Result{}, nil
	}
	p := &pass{reconciler: r, key: k, log: logr.FromContextOrDiscard(ctx), object: managed.Object{Unstructured: k.empty()}}
	if err := p.fetch(ctx); err != nil {
		if r.gate.leave(k); apierrors.IsNotFound(err) {
			r.forget(k)
			r.withdraw(k)
		} else if isOutdated(err) {
			return ctrl.Result{RequeueAfter: cacheDelay}, nil
		}
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !p.enterShard() {
		return ctrl.Result{}, nil
	}
	if p.memory.knowsNewer(p.object) {
		r.gate.leave(k)
		p.leaveShard()
		return ctrl.Result{RequeueAfter: cacheDelay}, nil
	}
	p.stored, p.object = p.object, p.object.Copy()

	admitted, err := p.open(ctx)
	if !admitted {
		return ctrl.Result{RequeueAfter: p.end(ctx, err)}, nil
	}
	p.memory.beginReading()
	go func() {
		headroom.GrowStack()
		crash.Blame(p.object, readWork)
		next := p.end(ctx, p.proceed(ctx))
		if postponed := p.memory.endReading(); postponed {
			r.queue.Add(k)
		} else if next > 0 {
			r.queue.AddAfter(k, next)
		}
	}()
	return ctrl.Result{}, nil
}
