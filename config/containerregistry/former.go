package containerregistry

import (
	"cmp"

	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

func formerRegistry() Option {
	const trust = "Azure has retired content trust"
	return All(
		Renamed("georeplications.regional_endpoint_enabled", "georeplications.global_endpoint_routing_enabled"),
		CreateDefault("georeplications.global_endpoint_routing_enabled", false),
		Unenforceable("trust_policy_enabled", Flag(), trust, nil),
		Unenforceable("trust_policy", Block(Members{"enabled": Flag()}), trust, func(b values.Block) bool { return values.Get(b, "trust_policy.enabled") == true }),
		Unenforceable("network_rule_set.virtual_network", Blocks(Members{"action": Text(), "subnet_id": Text()}), "Azure has retired it; use a PrivateEndpoint", nil),
		Was(Former{
			Path: "retention_policy", Schema: Block(Members{"days": Number(), "enabled": Flag()}), Successor: "retention_policy_in_days",
			Upgrade: func(b values.Block, _ Cloud) (any, error) {
				if values.Get(b, "retention_policy.enabled") != true {
					return nil, nil
				}
				return cmp.Or[any](values.Get(b, "retention_policy.days"), 7.0), nil
			},
		}),
		Was(Former{
			Path: "encryption", Successor: "encryption", Note: "Its other members don't count while enabled is false.",
			Upgrade: func(b values.Block, _ Cloud) (any, error) {
				if values.Get(b, "encryption.enabled") == false {
					return values.NoBlock(), nil
				}
				return nil, nil
			},
		}),
		Was(Former{Path: "encryption.enabled", Schema: Flag(), Note: "Deprecated: the block's presence turns encryption on."}),
	)
}
