// Package paloaltonetworks declares the kinds of provider-azure-paloaltonetworks.
package paloaltonetworks

import . "github.com/providerazure/provider-azure/internal/model/declare"

// What tells the sorts of firewall apart.
const (
	network  = "properties.networkProfile.networkType"
	panorama = "properties.isPanoramaManaged"
	strata   = "properties.isStrataCloudManaged"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	committed := CommittedIn("localRulestacks", "2025-10-08")
	return []Declaration{
		Resource("azurerm_palo_alto_local_rulestack", committed),
		Resource("azurerm_palo_alto_local_rulestack_certificate", committed, Example("self_signed", true)),
		Resource("azurerm_palo_alto_local_rulestack_fqdn_list",
			committed, Kind("LocalRulestackFQDNList"),
			Example("fully_qualified_domain_names", "www.example.com"),
		),
		Resource("azurerm_palo_alto_local_rulestack_outbound_trust_certificate_association", committed, Hooked("missing-without-certificate")),
		Resource("azurerm_palo_alto_local_rulestack_outbound_untrust_certificate_association", committed, Hooked("missing-without-certificate")),
		Resource("azurerm_palo_alto_local_rulestack_prefix_list", committed),
		Resource("azurerm_palo_alto_local_rulestack_rule", committed, FullID("{rulestack_id*}/localRules/{priority}"), Example("applications", "any")),
		Resource("azurerm_palo_alto_next_generation_firewall_virtual_hub_local_rulestack",
			OfSort(network, "VWAN"), NotOfSort(panorama, "TRUE"), NotOfSort(strata, "TRUE"),
		),
		Resource("azurerm_palo_alto_next_generation_firewall_virtual_hub_panorama",
			OfSort(panorama, "TRUE"), NotOfSort(strata, "TRUE"), NotOfSort(network, "VNET"),
		),
		Resource("azurerm_palo_alto_next_generation_firewall_virtual_hub_strata_cloud_manager",
			OfSort(strata, "TRUE"), NotOfSort(panorama, "TRUE"), NotOfSort(network, "VNET"),
			Example("strata_cloud_manager_tenant_name", "example"),
		),
		Resource("azurerm_palo_alto_next_generation_firewall_virtual_network_local_rulestack",
			OfSort(network, "VNET"), NotOfSort(panorama, "TRUE"), NotOfSort(strata, "TRUE"),
		),
		Resource("azurerm_palo_alto_next_generation_firewall_virtual_network_panorama",
			OfSort(panorama, "TRUE"), NotOfSort(strata, "TRUE"), NotOfSort(network, "VWAN"),
		),
		Resource("azurerm_palo_alto_next_generation_firewall_virtual_network_strata_cloud_manager",
			OfSort(strata, "TRUE"), NotOfSort(panorama, "TRUE"), NotOfSort(network, "VWAN"),
			Example("strata_cloud_manager_tenant_name", "example"),
		),
		Resource("azurerm_palo_alto_virtual_network_appliance"),
	}
}
