// Package synapse declares the kinds of provider-azure-synapse.
package synapse

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_synapse_firewall_rule"),
		Resource("azurerm_synapse_integration_runtime_azure", OfSort("properties.type", "Managed")),
		Resource("azurerm_synapse_integration_runtime_self_hosted",
			OfSort("properties.type", "SelfHosted"), Sensitive("authorization_key_primary", "authorization_key_secondary"),
		),
		Resource("azurerm_synapse_linked_service",
			Sensitive("type_properties_json"),
			inWorkspace(),
			TwoVersions(), Ref("integration_runtime.name", "azurerm_synapse_integration_runtime_azure", Reads(ReadName)),
		),
		Resource("azurerm_synapse_managed_private_endpoint", inWorkspace(), FullID()),
		Resource("azurerm_synapse_private_link_hub"),
		Resource("azurerm_synapse_role_assignment", inWorkspace(), AssignedID()),
		Resource("azurerm_synapse_spark_pool", TwoVersions()),
		Resource("azurerm_synapse_sql_pool",
			TwoVersions(), NotReturned("recovery_database_id", "restore"),
			RequiredToWrite("storage_account_type"), CreateDefault("storage_account_type", "GRS"),
			RealState(States{
				Path: "properties.status", Serving: []string{"Online"}, Passing: []string{"Creating", "Pausing", "Restoring", "Resuming", "Scaling"},
				Deleting: []string{"Deleting"}, Stopped: []string{"Paused"},
			}),
			Example("sku_name", "DW100c"), Example("storage_account_type", "GRS"),
		),
		Resource("azurerm_synapse_sql_pool_extended_auditing_policy",
			auditing(),
			Unnamed(), Ref("storage_endpoint", "azurerm_storage_account", Reads("primary_blob_endpoint")),
		),
		Resource("azurerm_synapse_sql_pool_security_alert_policy",
			Preexisting(),
			Unnamed(), Ref("storage_endpoint", "azurerm_storage_account", Reads("primary_blob_endpoint")),
		),
		Resource("azurerm_synapse_sql_pool_vulnerability_assessment",
			Preexisting(),
			FullID("{sql_pool_security_alert_policy_id:sqlPools*}/vulnerabilityAssessments/default"),
			scans("azurerm_synapse_sql_pool_security_alert_policy"),
		),
		Resource("azurerm_synapse_sql_pool_vulnerability_assessment_baseline", Example("rule_name", "VA1017")),
		Resource("azurerm_synapse_sql_pool_workload_classifier", Example("member_name", "dbo")),
		Resource("azurerm_synapse_sql_pool_workload_group",
			Example("min_resource_percent", 0), Example("max_resource_percent", 100), Example("min_resource_percent_per_request", 25),
		),
		Resource("azurerm_synapse_workspace",
			TwoVersions(), Ref("customer_managed_key.key_versionless_id", "azurerm_key_vault_key", Reads("versionless_id")),
			Ref("managed_resource_group_name", "azurerm_resource_group", Reads(ReadName)),
		),
		Resource("azurerm_synapse_workspace_aad_admin", Kind("WorkspaceAADAdmin"), Unnamed()),
		Resource("azurerm_synapse_workspace_extended_auditing_policy",
			auditing(),
			Unnamed(), Ref("storage_endpoint", "azurerm_storage_account", Reads("primary_blob_endpoint")),
		),
		// A workspace that is created with a key has it already, and waits for this to activate it.
		Resource("azurerm_synapse_workspace_key", Preexisting()),
		Resource("azurerm_synapse_workspace_security_alert_policy",
			Preexisting(),
			Unnamed(), Ref("storage_endpoint", "azurerm_storage_account", Reads("primary_blob_endpoint")),
		),
		Resource("azurerm_synapse_workspace_sql_aad_admin", Kind("WorkspaceSQLAADAdmin")),
		Resource("azurerm_synapse_workspace_vulnerability_assessment",
			Preexisting(),
			TwoVersions(), FullID("{workspace_security_alert_policy_id:workspaces*}/vulnerabilityAssessments/default"),
			scans("azurerm_synapse_workspace_security_alert_policy"),
		),
	}
}

func inWorkspace() Option { return InDataPlaneOf("workspaces", "2021-06-01") }

// auditing is for a policy that always exists, and that azurerm reads alike whether it is on or off.
func auditing() Option {
	return All(Preexisting(), RealState(States{Path: "properties.state", Serving: []string{"Enabled"}, Stopped: []string{"Disabled"}}))
}

// scans gives the example of an assessment its container, and the alerts that it needs.
func scans(alertPolicy string) Option {
	return All(ExampleOf(alertPolicy, "policy_state", "Enabled"), Example("storage_container_path", "https://example.blob.core.windows.net/scans/"))
}
