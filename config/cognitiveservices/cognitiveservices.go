// Package cognitiveservices declares the kinds of provider-azure-cognitiveservices.
package cognitiveservices

import (
	"github.com/providerazure/provider-azure/config/conventions"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_cognitive_account",
			softDeletes(),
			TwoVersions(), Ref("network_acls.virtual_network_rules.subnet_id", "azurerm_subnet"),
			Ref("storage.identity_client_id", "azurerm_user_assigned_identity", Reads("client_id")),
			Connection(KeyFrom("endpoint", "endpoint", "The account's URL")),
		),
		Resource("azurerm_cognitive_account_connection_account_key", signsInBy("AccountKey")),
		Resource("azurerm_cognitive_account_connection_account_managed_identity", signsInBy("AccountManagedIdentity")),
		Resource("azurerm_cognitive_account_connection_api_key",
			signsInBy("ApiKey"), SentIfConfigured("target"),
			Example("category", "ApiKey"), Example("target", "https://example.com"),
		),
		Resource("azurerm_cognitive_account_connection_custom_keys", signsInBy("CustomKeys")),
		Resource("azurerm_cognitive_account_connection_entra_id", signsInBy("AAD")),
		Resource("azurerm_cognitive_account_customer_managed_key"),
		Resource("azurerm_cognitive_account_project"),
		Resource("azurerm_cognitive_account_rai_blocklist"),
		Resource("azurerm_cognitive_account_rai_policy", Unordered("content_filter"), NotOfSort("properties.type", "SystemManaged")),
		Resource("azurerm_cognitive_deployment",
			TwoVersions(),
			AzureRaises("model.version", WhenOneOf("version_upgrade_option", "OnceNewDefaultVersionAvailable", "OnceCurrentVersionExpired"), conventions.CompareNumerals),
		),
	}
}

// signsInBy tells the sorts of an account's connections apart.
func signsInBy(authType string) Option { return OfSort("properties.authType", authType) }
