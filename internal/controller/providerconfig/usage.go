package providerconfig

import (
	"context"
	"fmt"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1beta1 "github.com/providerazure/provider-azure/apis/cluster/v1beta1"
	namespacedv1beta1 "github.com/providerazure/provider-azure/apis/namespaced/v1beta1"
	"github.com/providerazure/provider-azure/internal/model/configuration"
)

// This file is all that tells the two kinds of usage record apart.

func newUsage(namespaced bool) client.Object {
	if namespaced {
		return &namespacedv1beta1.ProviderConfigUsage{}
	}
	return &clusterv1beta1.ProviderConfigUsage{}
}

// configOf returns the configuration that a usage record names.
func configOf(usage client.Object) configuration.Ref {
	var ref configuration.Ref
	switch u := usage.(type) {
	case *namespacedv1beta1.ProviderConfigUsage:
		ref = configuration.Ref{Namespaced: true, Kind: u.ProviderConfigReference.Kind, Namespace: u.Namespace, Name: u.ProviderConfigReference.Name}
	case *clusterv1beta1.ProviderConfigUsage:
		ref = configuration.Ref{Name: u.ProviderConfigReference.Name}
	}
	return ref.Canonical()
}

func setReferences(usage client.Object, config configuration.Ref, user xpv2.TypedReference) {
	switch u := usage.(type) {
	case *namespacedv1beta1.ProviderConfigUsage:
		u.ProviderConfigReference = xpv2.ProviderConfigReference{Kind: config.Kind, Name: config.Name}
		u.ResourceReference = user
	case *clusterv1beta1.ProviderConfigUsage:
		u.ProviderConfigReference = xpv2.Reference{Name: config.Name}
		u.ResourceReference = user
	}
}

// listUsages returns a configuration's usage records, read-only and in a stable
// order.
func listUsages(ctx context.Context, kube client.Reader, ref configuration.Ref) ([]client.Object, error) {
	options := []client.ListOption{client.InNamespace(ref.Namespace), client.UnsafeDisableDeepCopy}
	var usages []client.Object
	keep := func(usage client.Object) {
		if configOf(usage) == ref {
			usages = append(usages, usage)
		}
	}
	var err error
	if ref.Namespaced {
		var list namespacedv1beta1.ProviderConfigUsageList
		err = kube.List(ctx, &list, options...)
		for i := range list.Items {
			keep(&list.Items[i])
		}
	} else {
		var list clusterv1beta1.ProviderConfigUsageList
		err = kube.List(ctx, &list, options...)
		for i := range list.Items {
			keep(&list.Items[i])
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list the usages of %s: %w", ref, err)
	}
	slices.SortFunc(usages, func(a, b client.Object) int { return strings.Compare(a.GetName(), b.GetName()) })
	return usages, nil
}
