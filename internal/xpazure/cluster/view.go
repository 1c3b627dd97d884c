package cluster

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/conversion"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// AsOurs returns the cluster as our providers would see it, when its CRDs are another
// provider's. Each of the managed kinds in stored is read in the version given there, which takes
// no webhook of that provider's, and is converted as our webhook would convert it.
func (c *Cluster) AsOurs(set kinds.Set, stored map[schema.GroupKind]string) *Cluster {
	view := *c
	view.Reader = converter{Reader: c.Reader, set: set, stored: stored}
	view.mapper = storedMapper{RESTMapper: c.mapper, stored: stored}
	return &view
}

// Without returns the cluster as if it did not serve some kinds. Get and List still reach them.
func (c *Cluster) Without(gks ...schema.GroupKind) *Cluster {
	view := *c
	view.mapper = hidingMapper{RESTMapper: c.mapper, hidden: gks}
	return &view
}

type hidingMapper struct {
	meta.RESTMapper

	hidden []schema.GroupKind
}

func (m hidingMapper) RESTMapping(gk schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	if slices.Contains(m.hidden, gk) {
		return nil, &meta.NoKindMatchError{GroupKind: gk, SearchedVersions: versions}
	}
	return m.RESTMapper.RESTMapping(gk, versions...)
}

// A storedMapper serves the kinds that are converted in any version that is asked for.
type storedMapper struct {
	meta.RESTMapper

	stored map[schema.GroupKind]string
}

func (m storedMapper) RESTMapping(gk schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	if m.stored[gk] == "" || len(versions) == 0 {
		return m.RESTMapper.RESTMapping(gk, versions...)
	}
	return &meta.RESTMapping{GroupVersionKind: gk.WithVersion(versions[0])}, nil
}

type converter struct {
	client.Reader

	set    kinds.Set
	stored map[schema.GroupKind]string
}

func (c converter) Get(ctx context.Context, key client.ObjectKey, into client.Object, opts ...client.GetOption) error {
	wanted := into.GetObjectKind().GroupVersionKind()
	o, isUnstructured := into.(*unstructured.Unstructured)
	stored := c.stored[wanted.GroupKind()]
	if !isUnstructured || stored == "" {
		return c.Reader.Get(ctx, key, into, opts...)
	}
	o.SetGroupVersionKind(wanted.GroupKind().WithVersion(stored))
	if err := c.Reader.Get(ctx, key, o, opts...); err != nil {
		o.SetGroupVersionKind(wanted)
		return err
	}
	return c.convert(o, wanted.Version)
}

func (c converter) List(ctx context.Context, into client.ObjectList, opts ...client.ListOption) error {
	wanted := into.GetObjectKind().GroupVersionKind()
	list, isUnstructured := into.(*unstructured.UnstructuredList)
	stored := c.stored[schema.GroupKind{Group: wanted.Group, Kind: strings.TrimSuffix(wanted.Kind, "List")}]
	if !isUnstructured || stored == "" {
		return c.Reader.List(ctx, into, opts...)
	}
	list.SetGroupVersionKind(wanted.GroupKind().WithVersion(stored))
	defer list.SetGroupVersionKind(wanted)
	if err := c.Reader.List(ctx, list, opts...); err != nil {
		return err
	}
	for i := range list.Items {
		if err := c.convert(&list.Items[i], wanted.Version); err != nil {
			return err
		}
	}
	return nil
}

func (c converter) convert(o *unstructured.Unstructured, version string) error {
	k, err := c.set.Find(o.GroupVersionKind().GroupKind())
	if err == nil {
		conversion.To(k, o, version)
	}
	return err
}
