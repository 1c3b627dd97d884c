package providerconfig

// Features are azurerm's behaviour switches. Left unset, none of them destroys
// more than the deleted object's own resource, or makes that unrecoverable.
// Where nil stands for true, the field is a pointer.
type Features struct {
	// ApplicationInsights holds the switches of Application Insights.
	// +optional
	ApplicationInsights ApplicationInsightsFeatures `json:"applicationInsights,omitzero"`

	// KeyVault holds the switches of vaults, managed HSMs and their contents.
	// +optional
	KeyVault KeyVaultFeatures `json:"keyVault,omitzero"`

	// LogAnalyticsWorkspace holds the switches of Log Analytics workspaces.
	// +optional
	LogAnalyticsWorkspace LogAnalyticsWorkspaceFeatures `json:"logAnalyticsWorkspace,omitzero"`

	// MachineLearning holds the switches of machine learning workspaces.
	// +optional
	MachineLearning MachineLearningFeatures `json:"machineLearning,omitzero"`

	// PostgreSQLFlexibleServer holds the switches of PostgreSQL servers.
	// +optional
	PostgreSQLFlexibleServer PostgreSQLFlexibleServerFeatures `json:"postgreSQLFlexibleServer,omitzero"`

	// ResourceGroup holds the switches of resource groups.
	// +optional
	ResourceGroup ResourceGroupFeatures `json:"resourceGroup,omitzero"`

	// ResourceProviders says which resource providers to register.
	// +optional
	ResourceProviders ResourceProviderFeatures `json:"resourceProviders,omitzero"`

	// Subscription holds the switches of subscriptions.
	// +optional
	Subscription SubscriptionFeatures `json:"subscription,omitzero"`
}

// ApplicationInsightsFeatures are the switches of Application Insights.
type ApplicationInsightsFeatures struct {
	// DisableGeneratedRule turns off the "Failure Anomalies" alert rule that
	// Azure adds to a new component, and deletes it with the component.
	// Defaults to false.
	// +optional
	DisableGeneratedRule bool `json:"disableGeneratedRule,omitempty"`
}

// KeyVaultFeatures are the switches of Key Vault. Purging cannot be undone.
type KeyVaultFeatures struct {
	// PurgeSoftDeleteOnDestroy purges a vault after deleting it. Defaults to
	// false.
	// +optional
	PurgeSoftDeleteOnDestroy bool `json:"purgeSoftDeleteOnDestroy,omitempty"`

	// PurgeSoftDeletedCertificatesOnDestroy purges a certificate after
	// deleting it. Defaults to false.
	// +optional
	PurgeSoftDeletedCertificatesOnDestroy bool `json:"purgeSoftDeletedCertificatesOnDestroy,omitempty"`

	// PurgeSoftDeletedKeysOnDestroy purges a key after deleting it. Defaults
	// to false.
	// +optional
	PurgeSoftDeletedKeysOnDestroy bool `json:"purgeSoftDeletedKeysOnDestroy,omitempty"`

	// PurgeSoftDeletedSecretsOnDestroy purges a secret after deleting it.
	// Defaults to false.
	// +optional
	PurgeSoftDeletedSecretsOnDestroy bool `json:"purgeSoftDeletedSecretsOnDestroy,omitempty"`

	// PurgeSoftDeletedHardwareSecurityModulesOnDestroy purges a managed HSM
	// after deleting it. Defaults to false.
	// +optional
	PurgeSoftDeletedHardwareSecurityModulesOnDestroy bool `json:"purgeSoftDeletedHardwareSecurityModulesOnDestroy,omitempty"`

	// PurgeSoftDeletedHardwareSecurityModuleKeysOnDestroy purges a managed
	// HSM's key after deleting it. Defaults to false.
	// +optional
	PurgeSoftDeletedHardwareSecurityModuleKeysOnDestroy bool `json:"purgeSoftDeletedHardwareSecurityModuleKeysOnDestroy,omitempty"`

	// RecoverSoftDeletedKeyVaults recovers a soft-deleted vault of the same
	// name instead of failing to create one. Defaults to false.
	// +optional
	RecoverSoftDeletedKeyVaults bool `json:"recoverSoftDeletedKeyVaults,omitempty"`

	// RecoverSoftDeletedCertificates recovers a soft-deleted certificate of
	// the same name instead of failing to create one. Defaults to false.
	// +optional
	RecoverSoftDeletedCertificates bool `json:"recoverSoftDeletedCertificates,omitempty"`

	// RecoverSoftDeletedKeys recovers a soft-deleted key of the same name
	// instead of failing to create one. Defaults to false.
	// +optional
	RecoverSoftDeletedKeys bool `json:"recoverSoftDeletedKeys,omitempty"`

	// RecoverSoftDeletedSecrets recovers a soft-deleted secret of the same
	// name instead of failing to create one. Defaults to false.
	// +optional
	RecoverSoftDeletedSecrets bool `json:"recoverSoftDeletedSecrets,omitempty"`

	// RecoverSoftDeletedHardwareSecurityModuleKeys recovers a managed HSM's
	// soft-deleted key of the same name instead of failing to create one.
	// Defaults to false.
	// +optional
	RecoverSoftDeletedHardwareSecurityModuleKeys bool `json:"recoverSoftDeletedHardwareSecurityModuleKeys,omitempty"`
}

// LogAnalyticsWorkspaceFeatures are the switches of Log Analytics.
type LogAnalyticsWorkspaceFeatures struct {
	// PermanentlyDeleteOnDestroy deletes a workspace and its data with no
	// period of recovery. Defaults to false.
	// +optional
	PermanentlyDeleteOnDestroy bool `json:"permanentlyDeleteOnDestroy,omitempty"`

	// RecoverSoftDeleted recovers a soft-deleted workspace of the same name,
	// with its data, instead of failing to create one. Defaults to false.
	// +optional
	RecoverSoftDeleted bool `json:"recoverSoftDeleted,omitempty"`
}

// MachineLearningFeatures are the switches of Azure Machine Learning.
type MachineLearningFeatures struct {
	// PurgeSoftDeletedWorkspaceOnDestroy deletes a workspace with no period of
	// recovery, which frees its name. Defaults to false.
	// +optional
	PurgeSoftDeletedWorkspaceOnDestroy bool `json:"purgeSoftDeletedWorkspaceOnDestroy,omitempty"`
}

// PostgreSQLFlexibleServerFeatures are the switches of PostgreSQL servers.
type PostgreSQLFlexibleServerFeatures struct {
	// RestartServerOnConfigurationValueChange restarts a server when a
	// parameter that needs a restart changes. Defaults to true.
	// +optional
	RestartServerOnConfigurationValueChange *bool `json:"restartServerOnConfigurationValueChange,omitempty"`
}

// ResourceGroupFeatures are the switches of resource groups.
type ResourceGroupFeatures struct {
	// PreventDeletionIfContainsResources refuses to delete a group that is not
	// empty. With false, Azure deletes all that it holds. Defaults to true.
	// +optional
	PreventDeletionIfContainsResources *bool `json:"preventDeletionIfContainsResources,omitempty"`
}

// ResourceProviderFeatures say which resource providers are registered in the
// subscription before it is first used. By default none is.
type ResourceProviderFeatures struct {
	// Registrations names one of azurerm's sets of resource providers.
	// Defaults to none.
	// +optional
	// +kubebuilder:validation:Enum=none;core;extended;all
	Registrations string `json:"registrations,omitempty"`

	// Register lists further resource providers, such as
	// Microsoft.ContainerService.
	// +optional
	// +listType=set
	// +kubebuilder:validation:items:Pattern=`^[A-Za-z0-9]+(\.[A-Za-z0-9]+)+$`
	Register []string `json:"register,omitempty"`
}

// SubscriptionFeatures are the switches of subscriptions.
type SubscriptionFeatures struct {
	// PreventCancellationOnDestroy removes only the alias when a Subscription
	// is deleted. With false, the subscription is cancelled with all that it
	// holds. Defaults to true.
	// +optional
	PreventCancellationOnDestroy *bool `json:"preventCancellationOnDestroy,omitempty"`
}

// On returns the value of a switch that defaults to true.
func On(b *bool) bool {
	return b == nil || *b
}

// GuardsContents reports whether a resource that holds others is kept until it is empty.
func (f Features) GuardsContents() bool {
	return On(f.ResourceGroup.PreventDeletionIfContainsResources)
}
