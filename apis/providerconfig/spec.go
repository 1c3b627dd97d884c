// Package providerconfig holds what the three ProviderConfig kinds share.
//
// +kubebuilder:object:generate=true
package providerconfig

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The API groups of the configurations, in which those of all managed kinds end.
const (
	ClusterGroup    = "azure.upbound.io"
	NamespacedGroup = "azure.m.upbound.io"

	EntraClusterGroup    = "azuread.upbound.io"
	EntraNamespacedGroup = "azuread.m.upbound.io"
)

// Names of the kinds.
const (
	KindProviderConfig        = "ProviderConfig"
	KindClusterProviderConfig = "ClusterProviderConfig"
	KindUsage                 = "ProviderConfigUsage"
)

// A Source says where credentials come from.
//
// +kubebuilder:validation:Enum=None;Secret;UserAssignedManagedIdentity;SystemAssignedManagedIdentity;OIDCTokenFile;Upbound;Filesystem;ServiceAccount
type Source string

// The sources of credentials.
const (
	SourceNone                          Source = "None"
	SourceSecret                        Source = "Secret"
	SourceFilesystem                    Source = "Filesystem"
	SourceServiceAccount                Source = "ServiceAccount"
	SourceOIDCTokenFile                 Source = "OIDCTokenFile"
	SourceUpbound                       Source = "Upbound"
	SourceSystemAssignedManagedIdentity Source = "SystemAssignedManagedIdentity"
	SourceUserAssignedManagedIdentity   Source = "UserAssignedManagedIdentity"
)

// A Spec says who the provider is in Azure, and how it behaves there.
type Spec struct {
	// Credentials says how the provider signs in.
	Credentials Credentials `json:"credentials"`

	// ClientID is the application (client) ID of the service principal or the
	// user-assigned identity. It overrides the one in the credentials.
	// +optional
	ClientID string `json:"clientID,omitempty"`

	// TenantID is the Microsoft Entra tenant. It overrides the one in the
	// credentials.
	// +optional
	TenantID string `json:"tenantID,omitempty"`

	// SubscriptionID is the subscription that holds the resources. It
	// overrides the one in the credentials, so that one identity can serve
	// many subscriptions.
	// +optional
	SubscriptionID string `json:"subscriptionID,omitempty"`

	// AuxiliaryTenantIDs are further tenants that the identity signs in to, so
	// that a resource can be linked to one of theirs, as by a peering.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=3
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=253
	AuxiliaryTenantIDs []string `json:"auxiliaryTenantIDs,omitempty"`

	// Environment is the Azure cloud: public (the default), usgovernment or
	// china.
	// +optional
	Environment string `json:"environment,omitempty"`

	// MetadataHost is the host, or host:port, that describes a custom cloud
	// at /metadata/endpoints. It takes the place of environment.
	// +optional
	MetadataHost string `json:"metadataHost,omitempty"`

	// MSIEndpoint is the URL that issues a managed identity's tokens. It
	// defaults to Azure's instance metadata service.
	// +optional
	MSIEndpoint string `json:"msiEndpoint,omitempty"`

	// OIDCTokenFilePath is the file that holds the federated token of the
	// source OIDCTokenFile. It defaults to the pod's
	// AZURE_FEDERATED_TOKEN_FILE, and then to
	// /var/run/secrets/azure/tokens/azure-identity-token.
	// +optional
	OIDCTokenFilePath string `json:"oidcTokenFilePath,omitempty"`

	// StorageUseAzureAD signs in to Storage's data plane with this identity
	// instead of the account's keys.
	// +optional
	StorageUseAzureAD bool `json:"storageUseAzureAD,omitempty"`

	// AllowedNamespaces lists the namespaces whose objects may use a
	// ClusterProviderConfig. In a name, * stands for any text. If unset, all
	// may, and if empty, none.
	// +optional
	AllowedNamespaces Namespaces `json:"allowedNamespaces,omitzero"`

	// AllowedScopes lists, by their IDs, the subscriptions, resource groups and
	// management groups in which objects may have their resources and give
	// grants. The ID of a single resource only lets their specs name it. If
	// unset, there is no limit, and if empty, nothing is allowed.
	// +optional
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:items:Pattern=`^(?i)(/subscriptions/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(/resourceGroups/[^/*\s]+(/providers(/[^/*]+){3,})?)?|/providers/Microsoft\.Management/managementGroups/[^/\s]+)/?$`
	AllowedScopes []string `json:"allowedScopes,omitzero"`

	// DefaultTags are given to every resource that has tags. An object's own
	// tags override them.
	// +optional
	// +kubebuilder:validation:MaxProperties=50
	DefaultTags map[string]string `json:"defaultTags,omitempty"`

	// IgnoreChanges lists paths under spec.forProvider, such as tags.owner or
	// tags[cost.centre], that are sent on create and then keep Azure's value. It
	// adds to each object's annotation azure.upbound.io/ignore-changes.
	// +optional
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	IgnoreChanges []string `json:"ignoreChanges,omitempty"`

	// DryRun has each object report what it would change, and write nothing to
	// Azure. A deleted object waits.
	// +optional
	DryRun bool `json:"dryRun,omitempty"`

	// Adoption says what an object does about a resource that exists already,
	// and that its external name does not name.
	// +optional
	Adoption Adoption `json:"adoption,omitzero"`

	// DeletionProtection makes a deleted object wait and delete nothing, unless
	// its annotation azure.upbound.io/deletion-protection is "false".
	// +optional
	DeletionProtection bool `json:"deletionProtection,omitempty"`

	// Features switches behaviour that no single resource's fields decide.
	// +optional
	Features Features `json:"features,omitzero"`

	// ReconciliationPolicy tunes how the objects that use this configuration
	// are retried.
	// +optional
	ReconciliationPolicy *ReconciliationPolicy `json:"reconciliationPolicy,omitempty"`
}

// Namespaces are names of namespaces, in which * stands for any text.
//
// +kubebuilder:validation:MaxItems=1000
// +kubebuilder:validation:items:MaxLength=63
// +kubebuilder:validation:items:Pattern=`^[a-z0-9*-]+$`
type Namespaces []string

// An AdoptionPolicy says when an object takes over a resource that it found.
//
// +kubebuilder:validation:Enum=IfMatching;Always
type AdoptionPolicy string

// The adoption policies.
const (
	AdoptIfMatching AdoptionPolicy = "IfMatching"
	AdoptAlways     AdoptionPolicy = "Always"
)

// An OnDelete says what becomes of a resource when its object is deleted.
//
// +kubebuilder:validation:Enum=Delete;Keep
type OnDelete string

// The answers.
const (
	OnDeleteDelete OnDelete = "Delete"
	OnDeleteKeep   OnDelete = "Keep"
)

// Adoption holds defaults, which an object's annotations override.
type Adoption struct {
	// Policy is IfMatching, the default, to adopt only a resource that matches
	// the spec, and not to own it. With Always, an object adopts whatever it
	// finds, overwrites it with its spec, and deletes it when it is deleted.
	// +optional
	Policy AdoptionPolicy `json:"policy,omitempty"`

	// OnDelete says whether to Delete or Keep a resource that was adopted only
	// because it matched. If unset, its deleted object waits to be told.
	// +optional
	OnDelete OnDelete `json:"onDelete,omitempty"`
}

// Credentials selects a source of credentials.
type Credentials struct {
	// Source is where the credentials come from.
	Source Source `json:"source"`

	// SecretRef names the JSON credentials of the source Secret.
	// +optional
	SecretRef *SecretKeySelector `json:"secretRef,omitempty"`

	// ServiceAccountRef names the account of the source ServiceAccount, whose
	// token is exchanged as a federated credential.
	// +optional
	ServiceAccountRef *ServiceAccountReference `json:"serviceAccountRef,omitempty"`

	// Fs names the JSON credentials of the source Filesystem.
	// +optional
	Fs *xpv2.FsSelector `json:"fs,omitempty"`

	// Env is accepted and not used.
	// +optional
	Env *xpv2.EnvSelector `json:"env,omitempty"`
}

// A SecretKeySelector names one key of a Secret.
type SecretKeySelector struct {
	// Name of the Secret.
	Name string `json:"name"`

	// Namespace of the Secret. A cluster-scoped configuration needs it. A
	// namespaced one reads its own namespace, whatever is written here.
	// +optional
	Namespace string `json:"namespace,omitempty"`

	// Key that holds the credentials.
	Key string `json:"key"`
}

// A ServiceAccountReference names a ServiceAccount.
type ServiceAccountReference struct {
	// Name of the ServiceAccount.
	Name string `json:"name"`

	// Namespace of the ServiceAccount. A cluster-scoped configuration needs it.
	// A namespaced one uses its own namespace, whatever is written here.
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// A ReconciliationPolicy tunes retries.
type ReconciliationPolicy struct {
	// ExponentialFailureRateLimiter sets the wait after a failure, which
	// doubles with each further one.
	// +optional
	ExponentialFailureRateLimiter *ExponentialFailureRateLimiter `json:"exponentialFailureRateLimiter,omitempty"`
}

// An ExponentialFailureRateLimiter bounds the wait between retries.
//
// +kubebuilder:validation:XValidation:rule="!has(self.baseDelay) || !has(self.maxDelay) || duration(self.baseDelay) <= duration(self.maxDelay)",message="baseDelay cannot exceed maxDelay"
type ExponentialFailureRateLimiter struct {
	// BaseDelay is the wait after the first failure, 1s or more.
	// +optional
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="baseDelay must be 1s or more"
	BaseDelay *metav1.Duration `json:"baseDelay,omitempty"`

	// MaxDelay is the longest wait, 60s or more.
	// +optional
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('60s')",message="maxDelay must be 60s or more"
	MaxDelay *metav1.Duration `json:"maxDelay,omitempty"`
}

// A Status says whether the credentials work and how many objects use them.
type Status struct {
	xpv2.ProviderConfigStatus `json:",inline"`

	// ObservedGeneration is the generation that the conditions describe.
	// +optional
	// +kubebuilder:default=-1
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
}
