// Package operationalinsights declares the kinds of provider-azure-operationalinsights.
package operationalinsights

import (
	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/config/conventions"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_log_analytics_cluster"),
		Resource("azurerm_log_analytics_cluster_customer_managed_key"),
		Resource("azurerm_log_analytics_data_export_rule", Name("{workspace_resource_id*}/dataExports/{name}")),
		Resource("azurerm_log_analytics_datasource_windows_event", OfSort("kind", "WindowsEvent"), Kind("LogAnalyticsDataSourceWindowsEvent")),
		Resource("azurerm_log_analytics_datasource_windows_performance_counter", OfSort("kind", "WindowsPerformanceCounter"), Kind("LogAnalyticsDataSourceWindowsPerformanceCounter")),
		Resource("azurerm_log_analytics_linked_service",
			Unnamed("{workspace_id*}/linkedServices/{read_access_id}", "{workspace_id*}/linkedServices/Cluster"), SpeltInID("read_access_id", func(string) string { return "Automation" }),
			InInit("read_access_id"),
		),
		Resource("azurerm_log_analytics_linked_storage_account",
			FullID("{workspace_id*}/linkedStorageAccounts/{data_source_type}"),
			Renamed("workspace_resource_id", "workspace_id"),
		),
		Resource("azurerm_log_analytics_query_pack"),
		Resource("azurerm_log_analytics_query_pack_query"),
		Resource("azurerm_log_analytics_saved_search"),
		Resource("azurerm_log_analytics_storage_insights", Name("{workspace_id*}/storageInsightConfigs/{name}")),
		Resource("azurerm_log_analytics_workspace",
			Kind("Workspace"), TwoVersions(),
			SoftDeletes("workspaces", func(f providerconfig.Features) bool { return f.LogAnalyticsWorkspace.PermanentlyDeleteOnDestroy }),
			NoCreateWith("sku", "Azure has closed those tiers; use PerGB2018 or CapacityReservation", "Standard", "Premium"),
			Negated("local_authentication_disabled", "local_authentication_enabled"),
			Translated("internet_ingestion_enabled", Flag(), "internet_ingestion_access_type", conventions.EnabledOrDisabled),
			Translated("internet_query_enabled", Flag(), "internet_query_access_type", conventions.EnabledOrDisabled),
		),
		Resource("azurerm_log_analytics_workspace_table", Preexisting(), Example("name", "AppTraces"), Example("retention_in_days", 60)),
		Resource("azurerm_log_analytics_workspace_table_custom_log", OfSort("properties.schema.tableType", "CustomLog"), Example("name", "example_CL")),
		Resource("azurerm_log_analytics_workspace_table_microsoft", Preexisting()),
	}
}
