// Package config decides which member owns each resource. Its folders hold the
// members' declarations, and are all that a maintainer edits to add or refine a kind.
// docs/kinds.md explains the declarations.
package config

import (
	"slices"

	"github.com/providerazure/provider-azure/config/alertsmanagement"
	"github.com/providerazure/provider-azure/config/authorization"
	"github.com/providerazure/provider-azure/config/azure"
	"github.com/providerazure/provider-azure/config/containerregistry"
	"github.com/providerazure/provider-azure/config/containerservice"
	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/config/dataprotection"
	"github.com/providerazure/provider-azure/config/dbforpostgresql"
	"github.com/providerazure/provider-azure/config/insights"
	"github.com/providerazure/provider-azure/config/keyvault"
	"github.com/providerazure/provider-azure/config/machinelearningservices"
	"github.com/providerazure/provider-azure/config/managedidentity"
	"github.com/providerazure/provider-azure/config/network"
	"github.com/providerazure/provider-azure/config/operationalinsights"
	"github.com/providerazure/provider-azure/config/storage"
	"github.com/providerazure/provider-azure/internal/model/family"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Get returns the configuration of the whole family.
func Get() Family {
	return Family{
		Rules: []Rule{
			{Service: "resource", Package: family.Root},
			{Service: "subscription", Package: family.Root},
			{Service: "authorization", Package: "authorization"},
			{Service: "policy", Package: "authorization"},
			{Service: "containers", Only: "kubernetes_", Package: "containerservice"},
			{Service: "storage", Package: "storage", Trim: "storage_"},
			{Service: "applicationinsights", Package: "insights"},
			{Service: "containers", Provider: "Microsoft.ContainerRegistry", Package: "containerregistry", Trim: "container_registry_"},
			{Service: "dataprotection", Package: "dataprotection", Trim: "data_protection_"},
			{Service: "dns", Package: "network"},
			{Service: "firewall", Package: "network"},
			{Service: "frontdoor", Package: "network"},
			{Service: "keyvault", Package: "keyvault", Trim: "key_vault_"},
			{Service: "loadbalancer", Package: "network", Trim: "lb", Prefix: "load_balancer"},
			{Service: "loganalytics", Provider: "Microsoft.OperationalInsights", Package: "operationalinsights"},
			{Service: "machinelearning", Package: "machinelearningservices", Trim: "machine_learning_"},
			{Service: "managedhsm", Package: "keyvault", Trim: "key_vault_"},
			{Service: "managedidentity", Package: "managedidentity"},
			{Service: "monitor", Provider: "Microsoft.AlertsManagement", Package: "alertsmanagement"},
			{Service: "monitor", Provider: "Microsoft.Insights", Package: "insights"},
			{Service: "network", Package: "network", Trim: "network_"},
			{Service: "postgres", Package: "dbforpostgresql", Trim: "postgresql_"},
			{Service: "privatedns", Package: "network"},
			{Service: "privatednsresolver", Package: "network"},
			{Service: "trafficmanager", Package: "network"},
		},
		Owners: []Owner{
			// A lock decides who may do what, though azurerm files it with resource groups.
			Own("azurerm_management_lock", "authorization", "ManagementLock"),
			// Trusted access grants roles, so it ships with the other grants and not with the cluster.
			Own("azurerm_kubernetes_cluster_trusted_access_role_binding", "authorization", "TrustedAccessRoleBinding"),
			// These are Azure Monitor's too, though other resource providers hold them.
			Own("azurerm_monitor_workspace", "insights", "MonitorWorkspace"),
			Own("azurerm_monitor_diagnostic_setting", "insights", "MonitorDiagnosticSetting"),
			Own("azurerm_monitor_aad_diagnostic_setting", "insights", "MonitorAADDiagnosticSetting"),
			// Its page gives no ID that would tell its resource provider.
			Own("azurerm_log_analytics_linked_storage_account", "operationalinsights", "LogAnalyticsLinkedStorageAccount"),
		},
		Resources: slices.Concat(
			alertsmanagement.Resources(),
			authorization.Resources(),
			azure.Resources(),
			containerregistry.Resources(),
			containerservice.Resources(),
			dataprotection.Resources(),
			dbforpostgresql.Resources(),
			insights.Resources(),
			keyvault.Resources(),
			machinelearningservices.Resources(),
			managedidentity.Resources(),
			network.Resources(),
			operationalinsights.Resources(),
			storage.Resources(),
		),
		Conventions: conventions.Get(),
	}
}
