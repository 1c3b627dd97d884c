// Package providerconfig looks after the three ProviderConfig kinds: it records
// and counts their users, keeps one that is in use from being deleted, and
// shows whether its credentials work.
package providerconfig

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	clusterv1beta1 "github.com/providerazure/provider-azure/apis/cluster/v1beta1"
	namespacedv1beta1 "github.com/providerazure/provider-azure/apis/namespaced/v1beta1"
	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/credentials"
	"github.com/providerazure/provider-azure/internal/secrets"
)

const (
	// workers keeps a sign-in that hangs from holding up other configurations.
	workers = 8
	// countDelay gathers a burst of new usages into one write of the count.
	countDelay = time.Second
)

type queue = workqueue.TypedRateLimitingInterface[credentials.Ref]

// Setup adds the controller of all three kinds to the family's manager, whose
// scheme must hold both API groups.
func Setup(mgr ctrl.Manager, resolver *credentials.Resolver, store *secrets.Store, log logging.Logger) error {
	r := &reconciler{kube: mgr.GetClient(), live: mgr.GetAPIReader(), resolver: resolver, log: log}
	err := builder.TypedControllerManagedBy[credentials.Ref](mgr).
		Named("providerconfig").
		WithOptions(controller.TypedOptions[credentials.Ref]{MaxConcurrentReconciles: workers}).
		Watches(&clusterv1beta1.ProviderConfig{}, enqueueConfig(false, providerconfig.KindProviderConfig)).
		Watches(&namespacedv1beta1.ProviderConfig{}, enqueueConfig(true, providerconfig.KindProviderConfig)).
		Watches(&namespacedv1beta1.ClusterProviderConfig{}, enqueueConfig(true, providerconfig.KindClusterProviderConfig)).
		Watches(newUsage(false), enqueueUsed()).
		Watches(newUsage(true), enqueueUsed()).
		WatchesRawSource(r.secretChanges(store)).
		Complete(r)
	if err != nil {
		return fmt.Errorf("cannot set up the ProviderConfig controller: %w", err)
	}
	return nil
}

func enqueueConfig(namespaced bool, kind string) handler.TypedEventHandler[client.Object, credentials.Ref] {
	return handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, config client.Object) []credentials.Ref {
		return []credentials.Ref{{Namespaced: namespaced, Kind: kind, Namespace: config.GetNamespace(), Name: config.GetName()}}
	})
}

func enqueueUsed() handler.TypedEventHandler[client.Object, credentials.Ref] {
	return handler.TypedFuncs[client.Object, credentials.Ref]{
		CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) { q.AddAfter(configOf(e.Object), countDelay) },
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { q.AddAfter(configOf(e.Object), countDelay) },
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) {
			q.AddAfter(configOf(e.ObjectOld), countDelay)
			q.AddAfter(configOf(e.ObjectNew), countDelay)
		},
	}
}

func (r *reconciler) secretChanges(store *secrets.Store) source.TypedFunc[credentials.Ref] {
	return func(_ context.Context, q queue) error {
		store.OnChange(func(changed types.NamespacedName) {
			for _, ref := range r.readers.of(changed) {
				q.Add(ref)
			}
		})
		return nil
	}
}
