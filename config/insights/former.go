package insights

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

func formerDiagnostics() Option {
	retention := func(block string) Option {
		return Ignored(block+".retention_policy", Block(Members{"days": Number(), "enabled": Flag()}),
			"Azure has retired it; use the storage account's ManagementPolicy")
	}
	return All(
		switchedBlocks("metric", "category"), switchedBlocks("log", "category", "category_group"),
		retention("metric"), retention("log"), retention("enabled_log"),
	)
}

// switchedBlocks accepts blocks with an "enabled" switch, whose successor lists only those that are on.
func switchedBlocks(name string, members ...string) Option {
	schemas := Members{"enabled": Flag()}
	for _, member := range members {
		schemas[member] = Text()
	}
	enabled := func(blocks any, more values.Block) []any {
		out := []any{}
		for _, b := range slices.DeleteFunc(values.Blocks(blocks), func(b values.Block) bool { return b["enabled"] == false }) {
			item := values.CopyBlock(more)
			for _, member := range members {
				if !values.IsZero(b[member]) {
					item[member] = b[member]
				}
			}
			out = append(out, item)
		}
		return out
	}
	return Was(Former{
		Path: name, Schema: Blocks(schemas), Successor: "enabled_" + name,
		Upgrade: func(b values.Block, _ Cloud) (any, error) { return enabled(b[name], nil), nil },
		Status:  func(b values.Block, _ Setting) any { return enabled(b["enabled_"+name], values.Block{"enabled": true}) },
	})
}

// formerEventHubID accepts the ID that a receiver's namespace, name and subscription were taken from.
func formerEventHubID() Option {
	return Was(Former{Path: "event_hub_receiver.event_hub_id", Schema: Text(), Successor: "event_hub_receiver.event_hub_name",
		Upgrade: func(b values.Block, _ Cloud) (any, error) {
			id := values.String(b, "event_hub_id")
			for member, key := range map[string]string{"event_hub_namespace": "namespaces", "subscription_id": "subscriptions"} {
				if b[member] == nil {
					b[member] = kind.Segment(id, key)
				}
			}
			return kind.Segment(id, "eventhubs"), nil
		},
	})
}
