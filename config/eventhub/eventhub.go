// Package eventhub declares the kinds of provider-azure-eventhub.
package eventhub

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_eventhub",
			Kind("EventHub"), TwoVersions(), InInit("namespace_id"), byNamespaceName(),
			NoCreateWith("status", "only an update can set that; start with Active", "SendDisabled"),
			Example("message_retention", 1), ExampleUpdate("message_retention", 2),
		),
		Resource("azurerm_eventhub_authorization_rule", Example("listen", true), ExampleUpdate("send", true)),
		Resource("azurerm_eventhub_cluster"),
		Resource("azurerm_eventhub_consumer_group"),
		Resource("azurerm_eventhub_namespace",
			Kind("EventHubNamespace"), TwoVersions(), conventions.MessagingNamespace("network_rulesets"),
			UnorderedBy("ip_mask", "network_rulesets.ip_rule"),
			AzureRaises("capacity", When("auto_inflate_enabled"), cmp.Compare[float64]),
		),
		Resource("azurerm_eventhub_namespace_authorization_rule", Example("listen", true), ExampleUpdate("send", true)),
		Resource("azurerm_eventhub_namespace_customer_managed_key", ExistsWith("properties.encryption.keySource")),
		Resource("azurerm_eventhub_namespace_disaster_recovery_config"),
		Resource("azurerm_eventhub_namespace_schema_group"),
	}
}

// byNamespaceName accepts a hub that names its namespace and group, as before azurerm 5.
func byNamespaceName() Option {
	const successor = "namespace_id"
	// Either field stands for the ID, so that each is checked against it.
	namespaceID := func(b values.Block, cloud Cloud) (any, error) {
		id := values.String(b, successor)
		group := cmp.Or(values.String(b, conventions.Group), kind.Segment(id, "resourceGroups"))
		name := cmp.Or(values.String(b, "namespace_name"), kind.Segment(id, "namespaces"))
		if group == "" || name == "" {
			return nil, errors.New("namespaceName and resourceGroupName must both be set")
		}
		subscription := cmp.Or(kind.Segment(id, "subscriptions"), cloud.Subscription)
		return fmt.Sprintf("/subscriptions/%s/resourceGroups/%s/providers/Microsoft.EventHub/namespaces/%s", subscription, group, name), nil
	}
	return All(
		Was(Former{Path: "namespace_name", Schema: Text(), Successor: successor, Upgrade: namespaceID, Status: conventions.SegmentOf(successor, "namespaces")}),
		Was(Former{Path: conventions.Group, Schema: Text(), Successor: successor, Upgrade: namespaceID, Status: conventions.SegmentOf(successor, "resourceGroups")}),
		Ref("namespace_name", "azurerm_eventhub_namespace", Reads(ReadName)), conventions.GroupRef, NotInInit("namespace_name", conventions.Group),
	)
}
