package lifecycle

import (
	"context"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// lookAgain is how often objects are read that no watch tells of, as one may have ended.
const lookAgain = 3 * time.Second

// changes says which objects are worth reading again. Many lives share a cluster, and to poll it would take most of its time.
type changes struct {
	mu      sync.Mutex
	changed sets.Set[*object]
	wake    chan struct{}
}

// watch follows objects until ctx ends. Where it can't, they are only read less often.
func watch(ctx context.Context, kube client.WithWatch, objects []*object) *changes {
	c := &changes{changed: sets.New[*object](), wake: make(chan struct{}, 1)}
	for _, o := range objects {
		list := &metav1.PartialObjectMetadataList{}
		list.SetGroupVersionKind(o.want.GroupVersionKind())
		w, err := kube.Watch(ctx, list, client.InNamespace(o.want.GetNamespace()), client.MatchingFields{"metadata.name": o.want.GetName()})
		if err != nil {
			continue
		}
		context.AfterFunc(ctx, w.Stop)
		go func() {
			for range w.ResultChan() {
				c.note(o)
			}
		}()
	}
	return c
}

func (c *changes) note(o *object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.changed.Insert(o)
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// take returns those of the objects that have changed since they were last taken.
func (c *changes) take(objects []*object) []*object {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.changed.Delete(objects...)
	return slices.DeleteFunc(slices.Clone(objects), func(o *object) bool { return !c.changed.Has(o) })
}

// next waits until some of the objects have changed, and returns them. After a while it returns all.
func (c *changes) next(ctx context.Context, objects []*object) ([]*object, error) {
	timeout := time.After(lookAgain)
	for {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-timeout:
			return objects, nil
		case <-c.wake:
			if changed := c.take(objects); len(changed) > 0 {
				return changed, nil
			}
		}
	}
}
