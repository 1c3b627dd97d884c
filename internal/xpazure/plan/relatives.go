package plan

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// relativesOf lists a subject's parents and children as they would be after the apply.
func (w *world) relativesOf(s *subject) reconcile.Relatives {
	return func(ctx context.Context, resource, _ string) (all []reconcile.Relative, _ error) {
		siblings := w.Kinds.Siblings(s.kind)
		k := siblings[slices.IndexFunc(siblings, func(k *kind.Kind) bool { return k.Resource == resource })]
		for _, other := range w.subjects {
			if other.kind == k {
				all = append(all, reconcile.Relative{Kind: k, Object: other.object, Policy: other.object.Policy(true), Foreseen: other.isNew()})
			}
		}
		live, err := w.liveObjects(ctx, k, s.object.GetNamespace())
		for _, u := range live {
			if o, planned := (managed.Object{Unstructured: u}), w.byKey[kinds.KeyOf(u)]; planned == nil || planned.kind == nil {
				all = append(all, reconcile.Relative{Kind: k, Object: o, Policy: o.Policy(true)})
			}
		}
		return all, err
	}
}

// liveObjects returns the cluster's objects of a kind, or those of one namespace if no more may be read.
func (w *world) liveObjects(ctx context.Context, k *kind.Kind, namespace string) ([]*unstructured.Unstructured, error) {
	if w.Cluster.IsNone() {
		return nil, nil
	}
	in := func(namespace string) ([]*unstructured.Unstructured, error) {
		list, _ := w.live.LoadOrStore(k.Resource+" "+namespace, sync.OnceValues(func() ([]*unstructured.Unstructured, error) {
			return w.Cluster.All(ctx, namespace, k.GVK(true).GroupKind(), k.GVK(false).GroupKind())
		}))
		return list.(func() ([]*unstructured.Unstructured, error))()
	}
	objects, err := in("")
	if err != nil && namespace != "" {
		objects, err = in(namespace)
	}
	if err != nil {
		return nil, fmt.Errorf("it is not known what objects of the kind %s manage of it: %w", k.Name, err)
	}
	return objects, nil
}

// specDiffers reports whether an apply would raise an object's generation by its forProvider.
func specDiffers(live *unstructured.Unstructured, applied managed.Object) bool {
	return values.Format(managed.Object{Unstructured: live}.ForProvider()) != values.Format(applied.ForProvider())
}
