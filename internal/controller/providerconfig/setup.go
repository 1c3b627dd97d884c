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

	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/controller/secrets"
	"github.com/providerazure/provider-azure/internal/model/configuration"
)

const (
	// workers keeps a sign-in that hangs from holding up other configurations.
	workers = 8
	// countDelay gathers a burst of new usages into one write of the count.
	countDelay = time.Second
)

type queue = workqueue.TypedRateLimitingInterface[configuration.Ref]

// Setup adds the controller of all three kinds to the family's manager, whose
// scheme must hold both API groups.
func Setup(mgr ctrl.Manager, resolver *credentials.Resolver, store *secrets.Store, log logging.Logger) error {
	r := &reconciler{kube: mgr.GetClient(), live: mgr.GetAPIReader(), resolver: resolver, log: log}
	b := builder.TypedControllerManagedBy[configuration.Ref](mgr).
		Named("providerconfig").
		WithOptions(controller.TypedOptions[configuration.Ref]{MaxConcurrentReconciles: workers}).
		Watches(newUsage(false), enqueueUsed()).
		Watches(newUsage(true), enqueueUsed()).
		WatchesRawSource(r.secretChanges(store))
	for _, of := range configuration.Kinds() {
		empty, _ := of.NewConfig() // These are the kinds that it knows.
		b = b.Watches(empty, enqueueConfig(of))
	}
	if err := b.Complete(r); err != nil {
		return fmt.Errorf("cannot set up the ProviderConfig controller: %w", err)
	}
	return nil
}

func enqueueConfig(of configuration.Ref) handler.TypedEventHandler[client.Object, configuration.Ref] {
	return handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, config client.Object) []configuration.Ref {
		return []configuration.Ref{of.Named(config)}
	})
}

func enqueueUsed() handler.TypedEventHandler[client.Object, configuration.Ref] {
	return handler.TypedFuncs[client.Object, configuration.Ref]{
		CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) { q.AddAfter(configOf(e.Object), countDelay) },
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { q.AddAfter(configOf(e.Object), countDelay) },
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) {
			q.AddAfter(configOf(e.ObjectOld), countDelay)
			q.AddAfter(configOf(e.ObjectNew), countDelay)
		},
	}
}

func (r *reconciler) secretChanges(store *secrets.Store) source.TypedFunc[configuration.Ref] {
	return func(_ context.Context, q queue) error {
		store.OnChange(func(changed types.NamespacedName) {
			for _, ref := range r.readers.of(changed) {
				q.Add(ref)
			}
		})
		return nil
	}
}
