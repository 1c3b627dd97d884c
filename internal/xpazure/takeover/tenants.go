package takeover

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/reconcile/spec"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// tenants finds what namespaces use that ours allows only under a flag. It
// returns, by the name of each Provider, those of the flags that it needs and lacks.
func (f findings) tenants(set kinds.Set, providers []provider, configs, objects []*unstructured.Unstructured) map[string][]string {
	flags := map[string][]string{}
	need := func(p provider, flag, message string, o *unstructured.Unstructured) {
		if name := p.key.Name; name != "" {
			flags[name] = slices.Compact(slices.Sorted(slices.Values(append(flags[name], "--"+flag))))
		}
		f.add(Changes, Tenants, message, kinds.KeyOf(o))
	}
	for _, o := range configs {
		ref, config, err := configOf(o)
		if err != nil {
			f.add(Unread, Tenants, "a configuration's spec: "+err.Error(), kinds.KeyOf(o))
			continue
		}
		// Any service may come to use a configuration of the family's, and the family's own provider checks it.
		for _, p := range serving(providers, func(member string) bool { return (member == family.Entra) == (ref.Domain == family.EntraDomain) }) {
			needs, err := p.allows().Needs(ref, config.GetSpec())
			if err != nil {
				f.add(Blocks, Tenants, err.Error(), kinds.KeyOf(o))
			}
			for _, n := range needs {
				need(p, n.Flag, fmt.Sprintf("%s in a namespaced ProviderConfig needs --%s, which allows it to every namespace", n.Field, n.Flag), o)
			}
		}
	}
	for _, o := range objects {
		k, err := set.Find(o.GroupVersionKind().GroupKind())
		if err != nil || o.GetNamespace() == "" {
			continue // The plan reports a kind that can't be loaded.
		}
		refusal := spec.RefuseFiles(k, decode(k, o).Arguments)
		if refusal == nil {
			continue
		}
		for _, p := range serving(providers, func(member string) bool { return member == k.Member }) {
			if !p.allows().AllowTenantFiles {
				need(p, credentials.FlagAllowTenantFiles, titled(kinds.KeyOf(o), refusal.Error()), o)
			}
		}
	}
	return flags
}

// serving returns the providers of some members. Where the cluster shows none, one with no name and no flag stands in.
func serving(providers []provider, wanted func(member string) bool) []provider {
	if some := slices.DeleteFunc(slices.Clone(providers), func(p provider) bool { return !wanted(p.member) }); len(some) > 0 {
		return some
	}
	return []provider{{}}
}

// allows returns what the provider's arguments allow tenants already.
func (p provider) allows() credentials.Options {
	accepted := slices.DeleteFunc(arguments(p.container), func(argument []string) bool {
		_, err := start(argument, corev1.EnvVar{})
		return err != nil
	})
	options, _ := start(slices.Concat(accepted...), corev1.EnvVar{}) // Each was accepted by itself.
	return options
}

func configOf(o *unstructured.Unstructured) (configuration.Ref, configuration.Config, error) {
	_, domain, namespaced := family.Split(o.GroupVersionKind().Group)
	ref := configuration.Ref{Namespaced: namespaced, Kind: o.GetKind()}.In(domain).Named(o)
	config, err := ref.NewConfig()
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, config)
	}
	return ref, config, err
}
