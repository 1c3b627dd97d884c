// Package containerregistry declares the kinds of provider-azure-containerregistry.
package containerregistry

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_container_connected_registry", InInit("container_registry_id"), Unordered("client_token_ids")),
		Resource("azurerm_container_registry",
			Kind("Registry"), TwoVersions(), UnorderedBy("location", "georeplications"),
			Ref("encryption.identity_client_id", "azurerm_user_assigned_identity", Reads("client_id")), formerRegistry(),
		),
		Resource("azurerm_container_registry_agent_pool", Hooked("patch-agent-pool-tags")),
		Resource("azurerm_container_registry_cache_rule"),
		Resource("azurerm_container_registry_credential_set",
			Ref("authentication_credentials.password_secret_id", "azurerm_key_vault_secret", Reads("versionless_id")),
			Ref("authentication_credentials.username_secret_id", "azurerm_key_vault_secret", Reads("versionless_id")),
		),
		Resource("azurerm_container_registry_scope_map", Unordered("actions")),
		Resource("azurerm_container_registry_task", Example("platform.os", "Linux"), Example("encoded_step.task_content", Any)),
		Resource("azurerm_container_registry_token"),
		Resource("azurerm_container_registry_token_password",
			TwoVersions(), FullID("{container_registry_token_id*}/passwords/password"), Preexisting(),
			GivenOnce("password1.value", Always), GivenOnce("password2.value", Always),
		),
		Resource("azurerm_container_registry_webhook", InInit("registry_name"), Sensitive("service_uri")),
	}
}
