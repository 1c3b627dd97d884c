package bridge

import (
	azurerm "github.com/hashicorp/terraform-provider-azurerm/crossplane"

	"github.com/providerazure/provider-azure/apis/providerconfig"
)

// features sets azurerm's switches so that nothing is destroyed beyond the
// resource that is deleted, and nothing is recovered, unless the configuration asks for it.
func features(in providerconfig.Features) azurerm.Features {
	on := providerconfig.On
	f := azurerm.DefaultFeatures()

	f.ApiManagement.PurgeSoftDeleteOnDestroy = false
	f.ApiManagement.RecoverSoftDeleted = false
	f.AppConfiguration.PurgeSoftDeleteOnDestroy = false
	f.AppConfiguration.RecoverSoftDeleted = false
	f.CognitiveAccount.PurgeSoftDeleteOnDestroy = false
	f.TemplateDeployment.DeleteNestedItemsDuringDeletion = false
	// The reconciler makes this check itself. azurerm's would take ten minutes to refuse.
	f.ResourceGroup.PreventDeletionIfContainsResources = false

	vault := in.KeyVault
	f.KeyVault.PurgeSoftDeleteOnDestroy = vault.PurgeSoftDeleteOnDestroy
	f.KeyVault.PurgeSoftDeletedCertsOnDestroy = vault.PurgeSoftDeletedCertificatesOnDestroy
	f.KeyVault.PurgeSoftDeletedKeysOnDestroy = vault.PurgeSoftDeletedKeysOnDestroy
	f.KeyVault.PurgeSoftDeletedSecretsOnDestroy = vault.PurgeSoftDeletedSecretsOnDestroy
	f.KeyVault.PurgeSoftDeletedHSMsOnDestroy = vault.PurgeSoftDeletedHardwareSecurityModulesOnDestroy
	f.KeyVault.PurgeSoftDeletedHSMKeysOnDestroy = vault.PurgeSoftDeletedHardwareSecurityModuleKeysOnDestroy
	f.KeyVault.RecoverSoftDeletedKeyVaults = vault.RecoverSoftDeletedKeyVaults
	f.KeyVault.RecoverSoftDeletedCerts = vault.RecoverSoftDeletedCertificates
	f.KeyVault.RecoverSoftDeletedKeys = vault.RecoverSoftDeletedKeys
	f.KeyVault.RecoverSoftDeletedSecrets = vault.RecoverSoftDeletedSecrets
	f.KeyVault.RecoverSoftDeletedHSMKeys = vault.RecoverSoftDeletedHardwareSecurityModuleKeys

	f.ApplicationInsights.DisableGeneratedRule = in.ApplicationInsights.DisableGeneratedRule
	f.LogAnalyticsWorkspace.PermanentlyDeleteOnDestroy = in.LogAnalyticsWorkspace.PermanentlyDeleteOnDestroy
	f.MachineLearning.PurgeSoftDeletedWorkspaceOnDestroy = in.MachineLearning.PurgeSoftDeletedWorkspaceOnDestroy
	f.PostgresqlFlexibleServer.RestartServerOnConfigurationValueChange = on(in.PostgreSQLFlexibleServer.RestartServerOnConfigurationValueChange)
	f.Subscription.PreventCancellationOnDestroy = on(in.Subscription.PreventCancellationOnDestroy)
	return f
}
