// Package network declares the kinds of provider-azure-network.
package network

import (
	"slices"

	"github.com/providerazure/provider-azure/config/conventions"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return slices.Concat(network(), networkManagement(), networkSecurity(), dns(), trafficRouting(), wideAreaNetwork())
}

func network() []Declaration {
	return []Declaration{
		Resource("azurerm_custom_ip_prefix", Hooked("patch-prefix-tags")),
		Resource("azurerm_nat_gateway", Resubmit()),
		Resource("azurerm_nat_gateway_public_ip_association"),
		Resource("azurerm_nat_gateway_public_ip_prefix_association"),
		Resource("azurerm_network_interface",
			Kind("NetworkInterface"), Resubmit(), Renamed("enable_accelerated_networking", "accelerated_networking_enabled"),
			Renamed("enable_ip_forwarding", "ip_forwarding_enabled"),
			Example("ip_configuration.subnet_id", Any),
		),
		Resource("azurerm_network_interface_application_gateway_backend_address_pool_association",
			Kind("NetworkInterfaceGatewayBackendAddressPoolAssociation"),
			Example("backend_address_pool_id", conventions.InExample+"Microsoft.Network/applicationGateways/example/backendAddressPools/example"),
		),
		Resource("azurerm_network_interface_application_security_group_association",
			Kind("NetworkInterfaceApplicationSecurityGroupAssociation"),
		),
		Resource("azurerm_network_interface_backend_address_pool_association", Kind("NetworkInterfaceBackendAddressPoolAssociation")),
		Resource("azurerm_network_interface_nat_rule_association", Kind("NetworkInterfaceNatRuleAssociation")),
		Resource("azurerm_network_interface_security_group_association", Kind("NetworkInterfaceSecurityGroupAssociation")),
		Resource("azurerm_network_profile", TwoVersions()),
		Resource("azurerm_private_endpoint",
			TwoVersions(), Resubmit(), Unordered("ip_configuration"), Example("private_service_connection.private_connection_resource_id", Any),
		),
		Resource("azurerm_private_endpoint_application_security_group_association"),
		Resource("azurerm_private_link_service", Renamed("enable_proxy_protocol", "proxy_protocol_enabled")),
		Resource("azurerm_public_ip", Resubmit(), NoCreateWith("sku", "Azure has retired that SKU; use Standard, with Static allocation", "Basic")),
		Resource("azurerm_public_ip_prefix"),
		Resource("azurerm_route"),
		Resource("azurerm_route_table", Resubmit(), Negated("disable_bgp_route_propagation", "bgp_route_propagation_enabled")),
		Resource("azurerm_subnet",
			TwoVersions(), formerSubnet(), UnorderedBy("service", "service_endpoint"), Unordered("delegation"),
			Settable("network_security_group_id", "route_table_id"),
			Hooked("write-one-per-network"),
		),
		Resource("azurerm_subnet_nat_gateway_association", PutBackBy("azurerm_virtual_network")),
		Resource("azurerm_subnet_network_security_group_association",
			InlineIn("azurerm_subnet", "network_security_group_id"),
			InlineIn("azurerm_virtual_network", "subnet.security_group", "name=subnet_id:subnets"),
			Hooked("write-one-per-network"),
		),
		Resource("azurerm_subnet_route_table_association",
			InlineIn("azurerm_subnet", "route_table_id"),
			InlineIn("azurerm_virtual_network", "subnet.route_table_id", "name=subnet_id:subnets"),
			Hooked("write-one-per-network"),
		),
		Resource("azurerm_subnet_service_endpoint_storage_policy"),
		Resource("azurerm_virtual_network",
			TwoVersions(), Resubmit(), formerEndpoints("subnet."), UnorderedBy("service", "subnet.service_endpoint"),
			Hooked("write-one-per-network"),
		),
		Resource("azurerm_virtual_network_dns_servers", Unnamed(), InInit("virtual_network_id")),
		Resource("azurerm_virtual_network_peering", PutBackBy("azurerm_virtual_network")),
	}
}
