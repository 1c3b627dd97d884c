// Package configmaps reads, writes and watches the ConfigMaps to which objects publish
// values. It holds no others, and asks the API server nothing until the first is needed.
package configmaps

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// Label marks a published ConfigMap. Its value is the member whose provider watches it.
const Label = family.Domain + "/published-by"

// listPatience is how long the first reads wait for the watch. Without it every read is live.
const listPatience = 5 * time.Second

// A Store is safe for concurrent use.
type Store struct {
	corev1client.ConfigMapsGetter

	// watched starts the watch at its first call.
	watched func() cache.Store
}

// New returns a Store that watches a member's ConfigMaps until ctx ends. It calls changed with each
// version that it sees, and with nil for a ConfigMap that has gone or lost its label.
func New(ctx context.Context, client corev1client.ConfigMapsGetter, member string, changed func(types.NamespacedName, *corev1.ConfigMap)) *Store {
	all, selector := client.ConfigMaps(metav1.NamespaceAll), Label+"="+member
	tell := func(item any, current *corev1.ConfigMap) {
		if name, err := cache.DeletionHandlingObjectToName(item); err == nil {
			changed(name.AsNamespacedName(), current)
		}
	}
	return &Store{ConfigMapsGetter: client, watched: sync.OnceValue(func() cache.Store {
		store, informer := cache.NewInformerWithOptions(cache.InformerOptions{
			ObjectType: &corev1.ConfigMap{},
			ListerWatcher: &cache.ListWatch{
				ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
					o.LabelSelector = selector
					return all.List(ctx, o)
				},
				WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
					o.LabelSelector = selector
					return all.Watch(ctx, o)
				},
			},
			Handler: cache.ResourceEventHandlerFuncs{
				AddFunc:    func(item any) { tell(item, item.(*corev1.ConfigMap)) },
				UpdateFunc: func(_, item any) { tell(item, item.(*corev1.ConfigMap)) },
				DeleteFunc: func(item any) { tell(item, nil) },
			},
		})
		go informer.RunWithContext(ctx)
		waiting, cancel := context.WithTimeout(ctx, listPatience)
		defer cancel()
		cache.WaitForCacheSync(waiting.Done(), informer.HasSynced)
		return store
	})}
}

// Watched returns a ConfigMap as the watch last saw it, or nil. The caller must not modify it.
func (s *Store) Watched(name types.NamespacedName) *corev1.ConfigMap {
	item, _, _ := s.watched().GetByKey(name.String()) // A store in memory does not fail.
	configMap, _ := item.(*corev1.ConfigMap)
	return configMap
}
