// Package cluster holds the spec that all cluster-scoped managed kinds share.
// The kinds are in the folders below it.
package cluster

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerazure/provider-azure/apis/managed"
)

// A Spec is the wanted state of an object. Each kind embeds it, and so has its methods.
type Spec[Parameters, InitParameters any] struct {
	// ForProvider is what the resource should be in Azure. An unset field keeps Azure's value.
	ForProvider Parameters `json:"forProvider"`
	// InitProvider holds values that count only when the resource is created.
	InitProvider InitParameters `json:"initProvider,omitzero"`

	// ManagementPolicies say what the provider may do to the resource. Nil allows
	// everything, and an empty list pauses the object. Crossplane's own spec type
	// would write both as nil, which is why it is not embedded here.
	ManagementPolicies xpv2.ManagementPolicies `json:"managementPolicies,omitzero"`
	// DeletionPolicy says whether deleting the object deletes the resource. The default is Delete.
	DeletionPolicy xpv2.DeletionPolicy `json:"deletionPolicy,omitzero"`
	// ProviderConfigReference names the configuration whose credentials manage the resource.
	ProviderConfigReference *xpv2.Reference `json:"providerConfigRef,omitzero"`
	// WriteConnectionSecretToReference names the Secret that receives the resource's connection details.
	WriteConnectionSecretToReference *xpv2.SecretReference `json:"writeConnectionSecretToRef,omitzero"`
	// Publish hands values of the resource to applications, under keys of your choice.
	Publish *Publication `json:"publish,omitzero"`
}

// A Publication says which values of a resource go where.
type Publication struct {
	// ConfigMap is one that the object makes and owns.
	ConfigMap *PublishedConfigMap `json:"configMap,omitzero"`
	// SecretKeys are further keys of the connection Secret. Each has a path under
	// status.atProvider, or one of the kind's own connection keys.
	SecretKeys map[string]string `json:"secretKeys,omitzero"`
}

// A PublishedConfigMap holds values that are not sensitive.
type PublishedConfigMap struct {
	// Name of the ConfigMap.
	Name string `json:"name"`
	// Namespace of the ConfigMap.
	Namespace string `json:"namespace"`
	// Keys has a path for each key, such as status.atProvider.id.
	Keys map[string]string `json:"keys"`
}

// GetManagementPolicies returns the field of that name.
func (s *Spec[Parameters, InitParameters]) GetManagementPolicies() xpv2.ManagementPolicies {
	return s.ManagementPolicies
}

// SetManagementPolicies sets the field of that name.
func (s *Spec[Parameters, InitParameters]) SetManagementPolicies(to xpv2.ManagementPolicies) {
	s.ManagementPolicies = to
}

// GetDeletionPolicy returns the field of that name.
func (s *Spec[Parameters, InitParameters]) GetDeletionPolicy() xpv2.DeletionPolicy {
	return s.DeletionPolicy
}

// SetDeletionPolicy sets the field of that name.
func (s *Spec[Parameters, InitParameters]) SetDeletionPolicy(to xpv2.DeletionPolicy) {
	s.DeletionPolicy = to
}

// GetProviderConfigReference returns the field of that name.
func (s *Spec[Parameters, InitParameters]) GetProviderConfigReference() *xpv2.Reference {
	return s.ProviderConfigReference
}

// SetProviderConfigReference sets the field of that name.
func (s *Spec[Parameters, InitParameters]) SetProviderConfigReference(to *xpv2.Reference) {
	s.ProviderConfigReference = to
}

// GetWriteConnectionSecretToReference returns the field of that name.
func (s *Spec[Parameters, InitParameters]) GetWriteConnectionSecretToReference() *xpv2.SecretReference {
	return s.WriteConnectionSecretToReference
}

// SetWriteConnectionSecretToReference sets the field of that name.
func (s *Spec[Parameters, InitParameters]) SetWriteConnectionSecretToReference(to *xpv2.SecretReference) {
	s.WriteConnectionSecretToReference = to
}

// GetPublish returns the field of that name.
func (s *Spec[Parameters, InitParameters]) GetPublish() *Publication {
	return s.Publish
}

// SetPublish sets the field of that name.
func (s *Spec[Parameters, InitParameters]) SetPublish(to *Publication) {
	s.Publish = to
}

// DeepCopy returns a copy that shares no memory with s.
func (s *Spec[Parameters, InitParameters]) DeepCopy() *Spec[Parameters, InitParameters] {
	return managed.DeepCopy(s)
}

// DeepCopyInto overwrites out with a deep copy of s.
func (s *Spec[Parameters, InitParameters]) DeepCopyInto(out *Spec[Parameters, InitParameters]) {
	*out = *managed.DeepCopy(s)
}
