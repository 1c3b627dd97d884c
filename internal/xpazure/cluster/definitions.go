package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// A Definition is what a CRD says of a kind's versions.
type Definition struct {
	Name string
	Kind schema.GroupKind
	// Storage is the version that objects are written in, and Stored has all that some may still be in.
	Storage        string
	Stored, Served []string
}

// Definitions returns the CRDs in the family's API groups, whoever has installed them, ordered by name.
func (c *Cluster) Definitions(ctx context.Context) ([]Definition, error) {
	// All the schemas of a cluster can take gigabytes, so each CRD is read by itself.
	crds, err := c.Metadata(ctx, extv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
	if err != nil {
		return nil, err
	}
	crds = slices.DeleteFunc(crds, func(crd metav1.PartialObjectMetadata) bool {
		_, group, _ := strings.Cut(crd.Name, ".")
		return !kinds.InFamily(schema.GroupKind{Group: group})
	})
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(listsAtATime)
	all := make([]Definition, len(crds))
	for i, named := range crds {
		group.Go(func() error {
			crd := &unstructured.Unstructured{}
			crd.SetGroupVersionKind(extv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
			if err := c.Get(ctx, client.ObjectKey{Name: named.Name}, crd); err != nil {
				return fmt.Errorf("cannot read the CRD %s: %w", named.Name, err)
			}
			all[i] = definitionOf(crd)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	slices.SortFunc(all, func(a, b Definition) int { return strings.Compare(a.Name, b.Name) })
	return all, nil
}

func definitionOf(crd *unstructured.Unstructured) Definition {
	d := Definition{
		Name:   crd.GetName(),
		Kind:   schema.GroupKind{Group: values.String(crd.Object, "spec.group"), Kind: values.String(crd.Object, "spec.names.kind")},
		Stored: values.Strings(values.Get(crd.Object, "status.storedVersions")),
	}
	for _, version := range values.BlocksAt(crd.Object, "spec.versions") {
		if version["storage"] == true {
			d.Storage = values.String(version, "name")
		}
		if version["served"] == true {
			d.Served = append(d.Served, values.String(version, "name"))
		}
	}
	return d
}

// Metadata returns that of all objects of a kind.
func (c *Cluster) Metadata(ctx context.Context, gvk schema.GroupVersionKind) ([]metav1.PartialObjectMetadata, error) {
	var all []metav1.PartialObjectMetadata
	for next := ""; ; {
		page := &metav1.PartialObjectMetadataList{}
		page.SetGroupVersionKind(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
		if err := c.List(ctx, page, client.Limit(pageSize), client.Continue(next)); err != nil {
			return nil, fmt.Errorf("cannot list %s: %w", gvk.GroupKind(), err)
		}
		if all, next = append(all, page.Items...), page.GetContinue(); next == "" {
			return all, nil
		}
	}
}

// Each lists every kind by itself, so that one which fails does not hide the others.
// Both results have an item for each kind. One that the cluster does not serve has neither objects nor an error.
func (c *Cluster) Each(ctx context.Context, gks ...schema.GroupKind) ([][]*unstructured.Unstructured, []error) {
	var group errgroup.Group
	group.SetLimit(listsAtATime)
	lists, errs := make([][]*unstructured.Unstructured, len(gks)), make([]error, len(gks))
	for i, gk := range gks {
		group.Go(func() error {
			lists[i], errs[i] = c.All(ctx, "", gk)
			return nil
		})
	}
	_ = group.Wait() // Failures are results, not errors.
	return lists, errs
}
