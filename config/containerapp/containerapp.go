// Package containerapp declares the kinds of provider-azure-containerapp.
package containerapp

import (
	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_container_app",
			TwoVersions(), secrets, AlsoFromSecret("secret.name"), formerProbes, Hooked("write-under-own-lock"),
			// A suffix works once, and Azure reports none for the revisions that follow without another.
			AzureMovesOften("template.revision_suffix"),
			RealState(States{Path: "properties.runningStatus", Serving: []string{"Running", "Ready"}, Changing: []string{"Progressing"}, Stopped: []string{"Stopped", "Suspended"}}),
			Connection(KeyIfSet("endpoint", "ingress.fqdn", "The app's host name, if it has ingress")),
		),
		Resource("azurerm_container_app_custom_domain",
			Hooked("delete-under-app-lock"), PutBackBy("azurerm_container_app"),
			ExampleOf("azurerm_container_app", "ingress.target_port", 80),
			ExampleOf("azurerm_container_app", "ingress.traffic_weight.latest_revision", true),
		),
		Resource("azurerm_container_app_environment",
			Ref("infrastructure_resource_group_name", "azurerm_resource_group", Reads(ReadName)),
			AzureAdds("Consumption", "workload_profile"), AtCreate(logToWorkspace), Hooked("write-under-own-lock"),
		),
		Resource("azurerm_container_app_environment_certificate",
			Ref("certificate_key_vault.key_vault_secret_id", "azurerm_key_vault_certificate", Reads("versionless_secret_id")),
		),
		Resource("azurerm_container_app_environment_custom_domain", ExistsWith("properties.customDomainConfiguration.dnsSuffix")),
		Resource("azurerm_container_app_environment_dapr_component", secrets),
		Resource("azurerm_container_app_environment_managed_certificate", Harmless("validation_token")),
		Resource("azurerm_container_app_environment_storage"),
		Resource("azurerm_container_app_job", Kind("ContainerJob"), secrets, Ref("secret.key_vault_secret_id", "azurerm_key_vault_secret"), formerProbes),
	}
}

var formerProbes = All(
	Reported("template.container.liveness_probe.termination_grace_period_seconds", Number(), nil),
	Reported("template.container.startup_probe.termination_grace_period_seconds", Number(), nil),
)

// logToWorkspace gives the destination that a workspace used to imply.
func logToWorkspace(environment values.Block) {
	if values.String(environment, "log_analytics_workspace_id") != "" && environment["logs_destination"] == nil {
		environment["logs_destination"] = "log-analytics"
	}
}
