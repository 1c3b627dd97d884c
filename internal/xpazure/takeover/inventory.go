package takeover

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/xpazure/cluster"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/takeover/route"
)

const packageGroup = "pkg.crossplane.io"

var compositionKind = schema.GroupKind{Group: "apiextensions.crossplane.io", Kind: "Composition"}

// An inventory is what could be read of a cluster.
type inventory struct {
	route.Installation

	// cluster shows objects as our providers would see them, and lacks the kinds that can't be listed.
	cluster     *cluster.Cluster
	definitions []cluster.Definition
	// managed are the objects of the kinds that we ship, and unshipped those of the others.
	managed, unshipped, configs, compositions []*unstructured.Unstructured
	// partial says that something is missing which the steps depend on.
	partial bool

	found findings
	// namespace returns the one that the providers run in.
	namespace func() (string, error)
}

func read(ctx context.Context, found findings, set kinds.Set, c *cluster.Cluster) *inventory {
	in := &inventory{cluster: c, found: found, namespace: sync.OnceValues(func() (string, error) { return providersNamespace(ctx, c) })}
	in.readPackages(ctx)
	in.configs = in.require(ctx, Tenants, kinds.Configs()...)
	in.compositions, _ = in.list(ctx, Compositions, compositionKind)

	var err error
	if in.definitions, err = c.Definitions(ctx); err != nil {
		in.lack(Kinds, err.Error())
	}
	var lacked []schema.GroupKind
	stored := map[schema.GroupKind]string{}
	for _, d := range in.definitions {
		_, _, isManaged := catalog.Find(d.Kind)
		switch ours := versionsOf(d.Kind); {
		case ours == nil && !c.Serves(d.Kind):
			in.lack(Kinds, fmt.Sprintf("the cluster has the CRD %s and does not serve it, so its objects can't be listed", d.Name))
		case ours == nil:
			lacked = append(lacked, d.Kind)
		case isManaged && slices.Contains(ours, d.Storage) && slices.Contains(d.Served, d.Storage):
			stored[d.Kind] = d.Storage
		case !c.Serves(d.Kind):
			in.lack(Kinds, fmt.Sprintf("the CRD %s is served in no version that we know, so its objects were not looked at", d.Name))
		}
	}
	in.unshipped = in.require(ctx, Kinds, lacked...)
	for _, o := range in.unshipped {
		in.Unshipped = append(in.Unshipped, kinds.KeyOf(o))
	}

	in.cluster = c.AsOurs(set, stored)
	var unlisted []schema.GroupKind
	in.managed, unlisted = in.list(ctx, Reconcile, cluster.ManagedKinds()...)
	in.cluster = in.cluster.Without(unlisted...)
	return in
}

func (in *inventory) readPackages(ctx context.Context) {
	if !in.cluster.Serves(schema.GroupKind{Group: packageGroup, Kind: "Provider"}) {
		in.lack(Packages, "the cluster does not serve Crossplane's kind Provider: check that the kubeconfig leads to the right one")
		return
	}
	of := func(kind string) []*unstructured.Unstructured {
		return in.require(ctx, Packages, schema.GroupKind{Group: packageGroup, Kind: kind})
	}
	in.Providers, in.ProviderRevisions = of("Provider"), of("ProviderRevision")
	in.Configurations, in.ConfigurationRevisions = of("Configuration"), of("ConfigurationRevision")
	in.ImageConfigs, in.RuntimeConfigs = of("ImageConfig"), of("DeploymentRuntimeConfig")
	in.Lock = named(of("Lock"), "lock")
}

// list returns the objects of some kinds, and those of the kinds that it could not list.
func (in *inventory) list(ctx context.Context, topic Topic, gks ...schema.GroupKind) (_ []*unstructured.Unstructured, unlisted []schema.GroupKind) {
	lists, errs := in.cluster.Each(ctx, gks...)
	for i, err := range errs {
		if err != nil {
			in.found.add(Unread, topic, err.Error())
			unlisted = append(unlisted, gks[i])
		}
	}
	return slices.Concat(lists...), unlisted
}

// require is list for the kinds that the steps depend on.
func (in *inventory) require(ctx context.Context, topic Topic, gks ...schema.GroupKind) []*unstructured.Unstructured {
	objects, unlisted := in.list(ctx, topic, gks...)
	in.partial = in.partial || len(unlisted) > 0
	return objects
}

func (in *inventory) lack(topic Topic, message string) {
	in.found.add(Unread, topic, message)
	in.partial = true
}

// variablesFrom returns the names of the variables that a provider takes from whole Secrets and ConfigMaps.
func (in *inventory) variablesFrom(ctx context.Context, p provider) (names []string) {
	for _, source := range p.container.EnvFrom {
		keys, err := in.keysOf(ctx, source)
		if err != nil {
			in.found.add(Unread, Variables, fmt.Sprintf("the variables of an envFrom in DeploymentRuntimeConfig %s: %v", p.runtimeConfig, err), p.key)
		}
		for _, key := range keys {
			names = append(names, source.Prefix+key)
		}
	}
	return names
}

func (in *inventory) keysOf(ctx context.Context, source corev1.EnvFromSource) ([]string, error) {
	var key kinds.Key
	var optional *bool
	switch {
	case source.SecretRef != nil:
		key, optional = kinds.Key{Kind: "Secret", Name: source.SecretRef.Name}, source.SecretRef.Optional
	case source.ConfigMapRef != nil:
		key, optional = kinds.Key{Kind: "ConfigMap", Name: source.ConfigMapRef.Name}, source.ConfigMapRef.Optional
	default:
		return nil, nil
	}
	var err error
	if key.Namespace, err = in.namespace(); err != nil {
		return nil, fmt.Errorf("cannot tell the namespace of %s: %w", key, err)
	}
	switch o, err := in.cluster.Find(ctx, key); {
	case err != nil:
		return nil, err
	case o != nil:
		data, _ := o.Object["data"].(map[string]any)
		return slices.Collect(maps.Keys(data)), nil
	case optional != nil && *optional:
		return nil, nil
	}
	return nil, fmt.Errorf("there is no %s, and no new pod starts without it", key)
}

// providersNamespace finds Crossplane's namespace, which no package names.
func providersNamespace(ctx context.Context, c *cluster.Cluster) (string, error) {
	deployments, err := c.Metadata(ctx, appsv1.SchemeGroupVersion.WithKind("Deployment"))
	if err != nil {
		return "", err
	}
	var namespaces []string
	for _, d := range deployments {
		if slices.ContainsFunc(d.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.Kind == "ProviderRevision" }) {
			namespaces = append(namespaces, d.Namespace)
		}
	}
	if namespaces = slices.Compact(slices.Sorted(slices.Values(namespaces))); len(namespaces) != 1 {
		return "", fmt.Errorf("the Deployments of ProviderRevisions are in %d namespaces, not in one", len(namespaces))
	}
	return namespaces[0], nil
}

func named(objects []*unstructured.Unstructured, name string) *unstructured.Unstructured {
	if i := slices.IndexFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetName() == name }); i >= 0 {
		return objects[i]
	}
	return nil
}
