// Package configuration names the family's configurations: their kinds, and which one an object uses.
package configuration

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1beta1 "github.com/providerazure/provider-azure/apis/cluster/v1beta1"
	namespacedv1beta1 "github.com/providerazure/provider-azure/apis/namespaced/v1beta1"
	"github.com/providerazure/provider-azure/apis/providerconfig"
)

// FlagAllowTenantFiles lets what is written in a namespace name files of the provider's pod.
const FlagAllowTenantFiles = "allow-tenant-files"

// A Config is a configuration of any of the three kinds.
type Config interface {
	client.Object
	GetSpec() *providerconfig.Spec
	GetStatus() *providerconfig.Status
}

// A Ref names a configuration.
type Ref struct {
	// Namespaced selects the API group of namespaced resources.
	Namespaced bool
	// Kind is ProviderConfig or, in that group, ClusterProviderConfig.
	Kind string
	// Namespace is ignored for the cluster-scoped kinds.
	Namespace string
	Name      string
}

// Kinds returns a Ref with no name for each kind of configuration.
func Kinds() []Ref {
	return []Ref{
		{Kind: providerconfig.KindProviderConfig},
		{Kind: providerconfig.KindProviderConfig, Namespaced: true},
		{Kind: providerconfig.KindClusterProviderConfig, Namespaced: true},
	}
}

// Default returns the configuration of an object that names none.
func Default(namespaced bool) Ref {
	return Ref{Namespaced: namespaced, Kind: providerconfig.KindClusterProviderConfig, Name: "default"}.Canonical()
}

// UsageKind returns the kind that records the use of a configuration in one scope.
func UsageKind(namespaced bool) schema.GroupVersionKind {
	return groupVersion(namespaced).WithKind(providerconfig.KindUsage)
}

func groupVersion(namespaced bool) schema.GroupVersion {
	if namespaced {
		return namespacedv1beta1.SchemeGroupVersion
	}
	return clusterv1beta1.SchemeGroupVersion
}

// GVK returns the configuration's kind.
func (r Ref) GVK() schema.GroupVersionKind {
	return groupVersion(r.Namespaced).WithKind(r.Canonical().Kind)
}

// Named returns the Ref of an object of r's kind.
func (r Ref) Named(config client.Object) Ref {
	r.Namespace, r.Name = config.GetNamespace(), config.GetName()
	return r
}

// String names the configuration as messages do.
func (r Ref) String() string {
	r = r.Canonical()
	if r.Namespace != "" {
		return fmt.Sprintf("%s %q", r.Kind, r.Namespace+"/"+r.Name)
	}
	return fmt.Sprintf("%s %q", r.Kind, r.Name)
}

// Canonical returns the one Ref that all Refs to a configuration share.
func (r Ref) Canonical() Ref {
	if !r.Namespaced {
		r.Kind = providerconfig.KindProviderConfig
	}
	if !r.IsTenant() {
		r.Namespace = ""
	}
	return r
}

// Key returns the configuration's key in the API server.
func (r Ref) Key() types.NamespacedName {
	return types.NamespacedName{Namespace: r.Canonical().Namespace, Name: r.Name}
}

// NewConfig returns an empty object of the configuration's kind.
func (r Ref) NewConfig() (Config, error) {
	switch {
	case !r.Namespaced:
		return &clusterv1beta1.ProviderConfig{}, nil
	case r.Kind == providerconfig.KindProviderConfig:
		return &namespacedv1beta1.ProviderConfig{}, nil
	case r.Kind == providerconfig.KindClusterProviderConfig:
		return &namespacedv1beta1.ClusterProviderConfig{}, nil
	}
	return nil, fmt.Errorf("spec.providerConfigRef.kind must be %s or %s, not %q",
		providerconfig.KindProviderConfig, providerconfig.KindClusterProviderConfig, r.Kind)
}

// IsTenant reports whether the configuration lives in a namespace, and so is
// written by someone other than the cluster's owner.
func (r Ref) IsTenant() bool {
	return r.Namespaced && r.Kind == providerconfig.KindProviderConfig
}
