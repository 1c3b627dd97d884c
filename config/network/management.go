package network

import (
	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/kind"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

func networkManagement() []Declaration {
	return []Declaration{
		Resource("azurerm_network_connection_monitor", TwoVersions()),
		Resource("azurerm_network_manager", TwoVersions()),
		Resource("azurerm_network_manager_admin_rule"),
		Resource("azurerm_network_manager_admin_rule_collection"),
		Resource("azurerm_network_manager_connectivity_configuration"),
		Resource("azurerm_network_manager_deployment",
			FullID("{network_manager_id*}/commit|{location}|{scope_access}"), SpeltInID("location", kind.LocationName),
		),
		Resource("azurerm_network_manager_ipam_pool", Ref("parent_pool_name", "azurerm_network_manager_ipam_pool", Reads(ReadName))),
		Resource("azurerm_network_manager_ipam_pool_static_cidr"),
		Resource("azurerm_network_manager_management_group_connection"),
		Resource("azurerm_network_manager_network_group"),
		Resource("azurerm_network_manager_routing_configuration"),
		Resource("azurerm_network_manager_routing_rule", Example("destination.address", "10.0.0.0/24")),
		Resource("azurerm_network_manager_routing_rule_collection"),
		Resource("azurerm_network_manager_scope_connection", ForeignTenant("tenant_id")),
		Resource("azurerm_network_manager_security_admin_configuration"),
		Resource("azurerm_network_manager_static_member"),
		Resource("azurerm_network_manager_subscription_connection", InInit("subscription_id")),
		Resource("azurerm_network_manager_verifier_workspace"),
		Resource("azurerm_network_manager_verifier_workspace_reachability_analysis_intent"),
		Resource("azurerm_network_watcher"),
		Resource("azurerm_network_watcher_flow_log",
			TwoVersions(), Ref("network_security_group_id", "azurerm_network_security_group"),
			Ref("traffic_analytics.workspace_id", "azurerm_log_analytics_workspace", Reads("workspace_id")),
			Renamed("network_security_group_id", "target_resource_id"),
			NoCreateFor("target_resource_id", "Azure retires such flow logs on 30 September 2027; log a virtual network, a subnet or an interface",
				"azurerm_network_security_group", "networkSecurityGroups"),
			Example("target_resource_id", conventions.InExample+"Microsoft.Network/virtualNetworks/example"),
		),
		Resource("azurerm_virtual_machine_packet_capture", Example("storage_location.storage_account_id", Any)),
		Resource("azurerm_virtual_machine_scale_set_packet_capture", Example("storage_location.storage_account_id", Any)),
	}
}
