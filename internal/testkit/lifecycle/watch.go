package lifecycle

import (
	"context"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/managed"
)

// lookAgain is the longest that objects go unread, as a watch may have ended.
const lookAgain = 10 * time.Second

// news has the latest event of each object. Many lives share a cluster, and to poll it would take most of its time.
type news struct {
	mu     sync.Mutex
	latest map[*object]watch.Event
	wake   chan struct{}
}

// follow watches objects until ctx ends. Where it can't, they are only read less often.
func follow(ctx context.Context, kube client.WithWatch, objects []*object) *news {
	n := &news{latest: map[*object]watch.Event{}, wake: make(chan struct{}, 1)}
	for _, o := range objects {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(o.want.GroupVersionKind())
		// Without a version, the server waits seconds for the cache of a quiet kind to catch up.
		cached := &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}}
		w, err := kube.Watch(ctx, list, cached, client.InNamespace(o.want.GetNamespace()), client.MatchingFields{"metadata.name": o.want.GetName()})
		if err != nil {
			continue
		}
		context.AfterFunc(ctx, w.Stop)
		go func() {
			for event := range w.ResultChan() {
				n.note(o, event)
			}
		}()
	}
	return n
}

func (n *news) note(o *object, event watch.Event) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.latest[o] = event
	select {
	case n.wake <- struct{}{}:
	default:
	}
}

// tell updates each object that exists and has a newer event, and reports whether there was one.
func (n *news) tell(objects []*object) (told bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, o := range objects {
		live, isObject := n.latest[o].Object.(*unstructured.Unstructured)
		if !isObject || !o.exists {
			continue
		}
		if order, err := resourceversion.CompareResourceVersion(live.GetResourceVersion(), o.live.GetResourceVersion()); err == nil && order > 0 {
			o.live, o.exists, told = managed.Object{Unstructured: live}, n.latest[o].Type != watch.Deleted, true
		}
	}
	return told
}

// readNews refreshes objects that have been read, once one has changed or a while has passed.
func (r *run) readNews(ctx context.Context, objects []*object) error {
	timeout := time.After(min(lookAgain, r.Patience/4))
	for !r.news.tell(objects) {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-timeout:
			return r.read(ctx, objects)
		case <-r.news.wake:
		}
	}
	return nil
}
