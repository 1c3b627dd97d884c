// Package automation declares the kinds of provider-azure-automation.
package automation

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations. A link to content is often signed, and a variable may be an encrypted one.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_automation_account",
			TwoVersions(), Harmless("hybrid_service_url"), Ignored("encryption.key_source", Text(), "the encryption block itself chooses a vault's key"),
		),
		Resource("azurerm_automation_certificate"),
		Resource("azurerm_automation_connection",
			Sensitive("values"), Hooked("keep-connection-values"),
			Ref("type", "azurerm_automation_connection_type", Reads("name")),
			ExampleOf("azurerm_automation_connection_type", "field.name", "example"),
			RequiredToWrite("type"),
		),
		Resource("azurerm_automation_connection_certificate", OfSort("properties.connectionType.name", "Azure")),
		Resource("azurerm_automation_connection_classic_certificate", OfSort("properties.connectionType.name", "AzureClassicCertificate")),
		Resource("azurerm_automation_connection_service_principal", OfSort("properties.connectionType.name", "AzureServicePrincipal")),
		Resource("azurerm_automation_connection_type", FullID(), Unordered("field")),
		Resource("azurerm_automation_credential"),
		Resource("azurerm_automation_dsc_configuration"),
		Resource("azurerm_automation_dsc_nodeconfiguration", Kind("DscNodeConfiguration"), Sensitive("content_embedded")),
		Resource("azurerm_automation_hybrid_runbook_worker"),
		Resource("azurerm_automation_hybrid_runbook_worker_group", Kind("HybridRunBookWorkerGroup"), FullID()),
		Resource("azurerm_automation_job_schedule",
			Ref("automation_account_name", "azurerm_automation_account", Reads(ReadName)),
			Ref("runbook_name", "azurerm_automation_runbook", Reads("name")), Ref("schedule_name", "azurerm_automation_schedule", Reads(ReadName)),
		),
		Resource("azurerm_automation_module", TwoVersions(), Sensitive("module_link.uri")),
		Resource("azurerm_automation_powershell72_module", Kind("PowerShell72Module"), Sensitive("module_link.uri"), Hooked("update-by-create")),
		Resource("azurerm_automation_python3_package", Sensitive("content_uri")),
		Resource("azurerm_automation_runbook",
			Kind("RunBook"), TwoVersions(), FullID(),
			Harmless("draft.parameters.key"), Ignored("job_schedule.job_schedule_id", nil, "each link to a schedule gets its ID when it is made"),
			Sensitive("publish_content_link.uri", "draft.content_link.uri"),
			Example("runbook_type", "PowerShell"), Example("publish_content_link.uri", "https://example.com/runbook.ps1"),
		),
		Resource("azurerm_automation_runtime_environment"),
		Resource("azurerm_automation_runtime_environment_package", Sensitive("content_uri")),
		Resource("azurerm_automation_schedule", TwoVersions()),
		Resource("azurerm_automation_source_control", Sensitive("security.token", "security.refresh_token")),
		Resource("azurerm_automation_variable_bool"),
		Resource("azurerm_automation_variable_datetime", Kind("VariableDateTime"), Example("value", "2030-01-01T00:00:00Z")),
		Resource("azurerm_automation_variable_int"),
		Resource("azurerm_automation_variable_object", Sensitive("value"), Example("value", `{"greeting":"hello"}`)),
		Resource("azurerm_automation_variable_string", Sensitive("value")),
		Resource("azurerm_automation_watcher"),
		Resource("azurerm_automation_webhook", FullID(), GivenOnce("uri", Always)),
	}
}
