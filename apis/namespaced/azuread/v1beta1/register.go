// Package v1beta1 holds provider-azuread's configuration kinds of namespaced resources.
//
// +kubebuilder:object:generate=true
// +groupName=azuread.m.upbound.io
// +versionName=v1beta1
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/apis/providerconfig"
)

// SchemeGroupVersion is the API group and version of this package's kinds.
var SchemeGroupVersion = schema.GroupVersion{Group: providerconfig.EntraNamespacedGroup, Version: "v1beta1"}

// AddToScheme registers this package's kinds.
func AddToScheme(s *runtime.Scheme) error { return AddToSchemeAs(s, SchemeGroupVersion) }

// AddToSchemeAs registers them in another API group, for the provider of another plugin.
func AddToSchemeAs(s *runtime.Scheme, version schema.GroupVersion) error {
	s.AddKnownTypes(version,
		&ProviderConfig{}, &ProviderConfigList{},
		&ClusterProviderConfig{}, &ClusterProviderConfigList{},
		&ProviderConfigUsage{}, &ProviderConfigUsageList{},
	)
	metav1.AddToGroupVersion(s, version)
	return nil
}
