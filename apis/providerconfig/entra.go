package providerconfig

// An EntraSpec says who the provider is in Microsoft Entra. It is the part of a
// Spec that is not about subscriptions.
type EntraSpec struct {
	// Credentials says how the provider signs in.
	Credentials Credentials `json:"credentials"`

	// ClientID is the application (client) ID of the service principal or the
	// user-assigned identity. It overrides the one in the credentials.
	// +optional
	ClientID string `json:"clientID,omitempty"`

	// TenantID is the Microsoft Entra tenant that holds the resources. It
	// overrides the one in the credentials.
	// +optional
	TenantID string `json:"tenantID,omitempty"`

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

	// AllowedNamespaces lists the namespaces whose objects may use a
	// ClusterProviderConfig. In a name, * stands for any text. If unset, all
	// may, and if empty, none.
	// +optional
	AllowedNamespaces Namespaces `json:"allowedNamespaces,omitzero"`

	// IgnoreChanges lists paths under spec.forProvider, such as owners, that are
	// sent on create and then keep Entra's value. It adds to each object's
	// annotation azure.upbound.io/ignore-changes.
	// +optional
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	IgnoreChanges []string `json:"ignoreChanges,omitempty"`

	// DryRun has each object report what it would change, and write nothing to
	// Entra. A deleted object waits.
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

	// ReconciliationPolicy tunes how the objects that use this configuration
	// are retried.
	// +optional
	ReconciliationPolicy *ReconciliationPolicy `json:"reconciliationPolicy,omitempty"`
}

// Whole returns the Spec that says the same.
func (s *EntraSpec) Whole() *Spec {
	return &Spec{
		Credentials: s.Credentials, ClientID: s.ClientID, TenantID: s.TenantID, Environment: s.Environment, MetadataHost: s.MetadataHost,
		MSIEndpoint: s.MSIEndpoint, OIDCTokenFilePath: s.OIDCTokenFilePath,
		AllowedNamespaces: s.AllowedNamespaces, IgnoreChanges: s.IgnoreChanges, DryRun: s.DryRun,
		Adoption: s.Adoption, DeletionProtection: s.DeletionProtection, ReconciliationPolicy: s.ReconciliationPolicy,
	}
}
