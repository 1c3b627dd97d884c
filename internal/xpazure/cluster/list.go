package cluster

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

const (
	pageSize     = 500
	listsAtATime = 16
)

// ManagedKinds are the family's managed kinds, in both scopes.
func ManagedKinds() []schema.GroupKind {
	var all []schema.GroupKind
	for _, entry := range catalog.Entries() {
		all = append(all, entry.GVK(true).GroupKind(), entry.GVK(false).GroupKind())
	}
	return all
}

// All returns the objects of those of the family's kinds that the cluster
// serves, ordered by key. A namespace leaves the cluster-scoped kinds out.
func (c *Cluster) All(ctx context.Context, namespace string, gks ...schema.GroupKind) ([]*unstructured.Unstructured, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(listsAtATime)
	lists := make([][]*unstructured.Unstructured, len(gks))
	for i, gk := range gks {
		if gvk, ok := c.version(gk); ok && (namespace == "" || kinds.IsNamespaced(gk)) {
			group.Go(func() (err error) {
				lists[i], err = c.list(ctx, gvk, namespace)
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	all := slices.Concat(lists...)
	slices.SortFunc(all, func(a, b *unstructured.Unstructured) int { return kinds.KeyOf(a).Compare(kinds.KeyOf(b)) })
	return all, nil
}

func (c *Cluster) list(ctx context.Context, gvk schema.GroupVersionKind, namespace string) ([]*unstructured.Unstructured, error) {
	var all []*unstructured.Unstructured
	for next := ""; ; {
		page := &unstructured.UnstructuredList{}
		page.SetGroupVersionKind(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
		if err := c.List(ctx, page, client.InNamespace(namespace), client.Limit(pageSize), client.Continue(next)); err != nil {
			return nil, fmt.Errorf("cannot list %s: %w", gvk.GroupKind(), err)
		}
		for i := range page.Items {
			all = append(all, &page.Items[i])
		}
		if next = page.GetContinue(); next == "" {
			return all, nil
		}
	}
}
