package providerconfig

import (
	"context"
	"fmt"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterentra "github.com/providerazure/provider-azure/apis/cluster/azuread/v1beta1"
	clusterv1beta1 "github.com/providerazure/provider-azure/apis/cluster/v1beta1"
	namespacedentra "github.com/providerazure/provider-azure/apis/namespaced/azuread/v1beta1"
	namespacedv1beta1 "github.com/providerazure/provider-azure/apis/namespaced/v1beta1"
	"github.com/providerazure/provider-azure/internal/model/configuration"
)

// This file is all that tells the kinds of usage record apart.

// newUsage returns an empty record, and an empty list, for the configurations of a Ref's API group.
func newUsage(of configuration.Ref) (client.Object, client.ObjectList) {
	switch {
	case of.Domain == "" && of.Namespaced:
		return &namespacedv1beta1.ProviderConfigUsage{}, &namespacedv1beta1.ProviderConfigUsageList{}
	case of.Domain == "":
		return &clusterv1beta1.ProviderConfigUsage{}, &clusterv1beta1.ProviderConfigUsageList{}
	case of.Namespaced:
		return &namespacedentra.ProviderConfigUsage{}, &namespacedentra.ProviderConfigUsageList{}
	}
	return &clusterentra.ProviderConfigUsage{}, &clusterentra.ProviderConfigUsageList{}
}

// contentOf returns what a record says, in the form of its scope. The other result is nil.
func contentOf(usage client.Object) (namespaced *xpv2.TypedProviderConfigUsage, cluster *xpv2.ProviderConfigUsage) {
	switch u := usage.(type) {
	case *namespacedv1beta1.ProviderConfigUsage:
		namespaced = &u.TypedProviderConfigUsage
	case *namespacedentra.ProviderConfigUsage:
		namespaced = &u.TypedProviderConfigUsage
	case *clusterv1beta1.ProviderConfigUsage:
		cluster = &u.ProviderConfigUsage
	case *clusterentra.ProviderConfigUsage:
		cluster = &u.ProviderConfigUsage
	}
	return namespaced, cluster
}

// configOf returns the configuration that a usage record under a domain names.
func configOf(usage client.Object, domain string) configuration.Ref {
	namespaced, cluster := contentOf(usage)
	if cluster != nil {
		return configuration.Ref{Name: cluster.ProviderConfigReference.Name}.In(domain).Canonical()
	}
	named := namespaced.ProviderConfigReference
	return configuration.Ref{Namespaced: true, Kind: named.Kind, Namespace: usage.GetNamespace(), Name: named.Name}.In(domain).Canonical()
}

func setReferences(usage client.Object, config configuration.Ref, user xpv2.TypedReference) {
	if namespaced, cluster := contentOf(usage); cluster != nil {
		cluster.ProviderConfigReference, cluster.ResourceReference = xpv2.Reference{Name: config.Name}, user
	} else {
		namespaced.ProviderConfigReference, namespaced.ResourceReference = xpv2.ProviderConfigReference{Kind: config.Kind, Name: config.Name}, user
	}
}

// listUsages returns a configuration's usage records, read-only and in a stable
// order.
func listUsages(ctx context.Context, kube client.Reader, ref configuration.Ref) (usages []client.Object, err error) {
	_, list := newUsage(ref)
	if err := kube.List(ctx, list, client.InNamespace(ref.Namespace), client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("cannot list the usages of %s: %w", ref, err)
	}
	err = apimeta.EachListItem(list, func(item runtime.Object) error {
		if usage, ok := item.(client.Object); ok && configOf(usage, ref.Domain) == ref {
			usages = append(usages, usage)
		}
		return nil
	})
	slices.SortFunc(usages, func(a, b client.Object) int { return strings.Compare(a.GetName(), b.GetName()) })
	return usages, err
}
