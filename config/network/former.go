package network

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// byZoneName accepts a private DNS zone's group and name in place of its ID.
func byZoneName(zone string) Option {
	const successor = "private_dns_zone_id"
	// Either field stands for the ID, so that each is checked against it.
	zoneID := func(b values.Block, cloud Cloud) (any, error) {
		id := values.String(b, successor)
		group := cmp.Or(values.String(b, "resource_group_name"), kind.Segment(id, "resourceGroups"))
		name := cmp.Or(values.String(b, zone), kind.Segment(id, "privateDnsZones"))
		if group == "" || name == "" {
			return nil, errors.New("the zone's name and its resourceGroupName must both be set")
		}
		subscription := cmp.Or(kind.Segment(id, "subscriptions"), cloud.Subscription)
		return fmt.Sprintf("/subscriptions/%s/resourceGroups/%s/providers/Microsoft.Network/privateDnsZones/%s", subscription, group, name), nil
	}
	return All(
		Was(Former{Path: zone, Schema: Text(), Successor: successor, Upgrade: zoneID, Status: conventions.SegmentOf(successor, "privateDnsZones")}),
		Was(Former{Path: "resource_group_name", Schema: Text(), Successor: successor, Upgrade: zoneID, Status: conventions.SegmentOf(successor, "resourceGroups")}),
		Ref(zone, "azurerm_private_dns_zone", Reads(ReadName)),
		conventions.GroupRef,
		NotInInit(zone, "resource_group_name"),
	)
}

// formerEndpoints accepts a subnet's service endpoints as a list of services.
func formerEndpoints(in string) Option {
	return Was(Former{
		Path: in + "service_endpoints", Schema: SetOf(Text()), Successor: in + "service_endpoint",
		Upgrade: func(b values.Block, _ Cloud) (any, error) {
			return conventions.BlocksOf("service", b["service_endpoints"]), nil
		},
		Status: func(b values.Block, _ Setting) any { return conventions.MembersOf("service", b["service_endpoint"]) },
	})
}

func formerSubnet() Option {
	const policies = "private_endpoint_network_policies"
	return All(
		formerEndpoints(""),
		Translated(policies+"_enabled", Flag(), policies, conventions.EnabledOrDisabled),
		Translated("enforce_private_link_endpoint_network_policies", Flag(), policies, map[bool]string{true: "Disabled", false: "Enabled"}),
		Negated("enforce_private_link_service_network_policies", "private_link_service_network_policies_enabled"),
	)
}

func formerGateway() Option {
	const retired = "azurerm has dropped it with the V1 SKUs; use trusted root certificates"
	return All(
		Renamed("enable_http2", "http2_enabled"),
		Renamed("ssl_profile.verify_client_cert_issuer_dn", "ssl_profile.verify_client_certificate_issuer_dn"),
		Ignored("authentication_certificate", Blocks(Members{"name": Text(), "data": Secret(), "id": Attribute()}), retired),
		Unenforceable("backend_http_settings.authentication_certificate", Blocks(Members{"name": Text(), "id": Attribute()}), retired, nil),
	)
}

var (
	formerFloatingIP = Renamed("enable_floating_ip", "floating_ip_enabled")
	formerTCPReset   = Renamed("enable_tcp_reset", "tcp_reset_enabled")
	formerBGP        = Renamed("enable_bgp", "bgp_enabled")
)

func formerDisabledRules() Option {
	const override = "managed_rules.managed_rule_set.rule_group_override."
	return Was(Former{
		Path: override + "disabled_rules", Schema: ListOf(Text()), Successor: override + "rule",
		Upgrade: func(b values.Block, _ Cloud) (any, error) {
			rules := conventions.BlocksOf("id", b["disabled_rules"])
			for _, rule := range values.Blocks(rules) {
				rule["enabled"] = false
			}
			return rules, nil
		},
	})
}
