// Package web declares the kinds of provider-azure-web.
package web

import (
	"github.com/providerazure/provider-azure/config/conventions"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

const exampleHost = "www.example.com"

// Resources returns the member's declarations.
func Resources() []Declaration {
	ofApp := Ref("app_service_name", "azurerm_linux_web_app", Reads(ReadName))
	repository := All(Example("repo_url", "https://github.com/Azure-Samples/python-docs-hello-world"), Example("branch", "master"), Example("use_manual_integration", true))
	return []Declaration{
		Resource("azurerm_api_connection",
			Sensitive("parameter_values"), Hooked("keep-secret-parameters"),
			Example("managed_api_id", conventions.ExampleSubscription+"/providers/Microsoft.Web/locations/westeurope/managedApis/servicebus"),
		),
		Resource("azurerm_app_service_certificate",
			Ref("key_vault_secret_id", "azurerm_key_vault_certificate", Reads("versionless_secret_id")), Example("key_vault_secret_id", Any),
			NotReturned("key_vault_id", "key_vault_secret_id"),
		),
		Resource("azurerm_app_service_certificate_binding", Example("certificate_id", From("azurerm_app_service_certificate", ReadID)), Example("ssl_state", "SniEnabled")),
		Resource("azurerm_app_service_custom_hostname_binding",
			Kind("AppServiceCustomHostNameBinding"), NameIn("hostname"), ofApp, Example("hostname", exampleHost),
			RequiredToWrite("app_service_name"),
		),
		Resource("azurerm_app_service_environment_v3"),
		Resource("azurerm_app_service_managed_certificate", AssignedID(), FoundBy(findManagedCertificate, "custom_hostname_binding_id")),
		Resource("azurerm_app_service_public_certificate",
			ofApp, Ref("blob", "azurerm_key_vault_certificate", Reads("certificate_data_base64")), Example("blob", Any), Hooked("shorten-wait-for-missing"),
		),
		Resource("azurerm_app_service_slot_custom_hostname_binding", Ref("app_service_slot_id", "azurerm_linux_web_app_slot"), Example("hostname", exampleHost)),
		Resource("azurerm_app_service_slot_virtual_network_swift_connection",
			integrates("linux_function_app_slot", "linux_web_app_slot", "windows_function_app_slot", "windows_web_app_slot"),
			FullID("{app_service_id*}/slots/{slot_name}/config/virtualNetwork"),
			Ref("app_service_id", "azurerm_linux_web_app"), Ref("slot_name", "azurerm_linux_web_app_slot", Reads("name")),
		),
		Resource("azurerm_app_service_source_control", repository, InAzureAt("{app_id*}/sourcecontrols/web")),
		Resource("azurerm_app_service_source_control_slot", repository),
		Resource("azurerm_app_service_virtual_network_swift_connection",
			FullID("{app_service_id*}/config/virtualNetwork"), Ref("app_service_id", "azurerm_linux_web_app"),
			integrates("function_app_flex_consumption", "linux_function_app", "linux_web_app", "logic_app_standard", "windows_function_app", "windows_web_app"),
		),
		Resource("azurerm_function_app_active_slot", activeSlot),
		Resource("azurerm_function_app_flex_consumption",
			app, deploysFile, OfSort(tier, "FlexConsumption"), Sensitive("storage_access_key"),
			Ref("site_config.container_registry_managed_identity_client_id", "azurerm_user_assigned_identity"),
			Ref("storage_access_key", "azurerm_storage_account", Reads("primary_access_key")),
			Ref("storage_container_endpoint", "azurerm_storage_container", Reads("url")),
			ExampleOf("azurerm_service_plan", "sku_name", "FC1"), Example("storage_authentication_type", "SystemAssignedIdentity"),
			Example("storage_container_endpoint", "https://example.blob.core.windows.net/example"),
		),
		Resource("azurerm_function_app_function", FullID()),
		Resource("azurerm_function_app_hybrid_connection", Ref("function_app_id", "azurerm_windows_function_app")),
		Resource("azurerm_linux_function_app", linuxFunctionApp, deploysFile, FullID()),
		Resource("azurerm_linux_function_app_slot", linuxFunctionApp),
		Resource("azurerm_linux_web_app", linuxWebApp),
		Resource("azurerm_linux_web_app_slot", linuxWebApp, FullID("{app_service_id*}/slots/{name}")),
		Resource("azurerm_logic_app_standard", site, OfSort("kind", "workflowapp"), SentIfConfigured("key_vault_reference_identity_id")),
		Resource("azurerm_service_plan", AzureMovesOften("worker_count")),
		Resource("azurerm_source_control_token", FullID("/providers/Microsoft.Web/sourceControls/{type}"), ExistsWith("properties.token"), Example("type", "GitHub")),
		Resource("azurerm_static_web_app", Sensitive("app_settings"), Connection(KeyFrom("endpoint", "default_host_name", "The app's host name"))),
		Resource("azurerm_static_web_app_custom_domain", NotReturned("validation_type"), Example("domain_name", exampleHost)),
		Resource("azurerm_static_web_app_function_app_registration"),
		Resource("azurerm_web_app_active_slot", Kind("AppActiveSlot"), activeSlot),
		Resource("azurerm_web_app_hybrid_connection", Kind("AppHybridConnection")),
		Resource("azurerm_windows_function_app", windowsFunctionApp, deploysFile),
		Resource("azurerm_windows_function_app_slot", windowsFunctionApp),
		Resource("azurerm_windows_web_app", windowsWebApp),
		Resource("azurerm_windows_web_app_slot", windowsWebApp),
	}
}

// integrates is for a connection that sets the subnet of any of some apps.
func integrates(apps ...string) Option {
	var options []Option
	for _, app := range apps {
		options = append(options, InlineIn("azurerm_"+app, "virtual_network_subnet_id"))
	}
	return All(options...)
}
