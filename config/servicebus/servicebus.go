// Package servicebus declares the kinds of provider-azure-servicebus.
package servicebus

import (
	"strings"

	"github.com/providerazure/provider-azure/config/conventions"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_servicebus_namespace", Kind("ServiceBusNamespace"), TwoVersions(), conventions.MessagingNamespace("network_rule_set")),
		Resource("azurerm_servicebus_namespace_authorization_rule", Example("listen", true), ExampleUpdate("send", true)),
		Resource("azurerm_servicebus_namespace_customer_managed_key", ExistsWith("properties.encryption.keySource")),
		Resource("azurerm_servicebus_namespace_disaster_recovery_config"),
		Resource("azurerm_servicebus_queue", forwards, durations("lock_duration", "duplicate_detection_history_time_window")),
		Resource("azurerm_servicebus_queue_authorization_rule", Example("listen", true), ExampleUpdate("send", true)),
		Resource("azurerm_servicebus_subscription",
			TwoVersions(), forwards, durations("lock_duration"), InInit("client_scoped_subscription.client_id"),
			Name("{topic_id*}/subscriptions/{name}${client_scoped_subscription.client_id}$D", "{topic_id*}/subscriptions/{name}"),
			ExampleUpdate("dead_lettering_on_message_expiration", true),
		),
		Resource("azurerm_servicebus_subscription_rule",
			TwoVersions(), Example("filter_type", "SqlFilter"), Example("sql_filter", "colour = 'red'"),
			ExampleUpdate("sql_filter", "colour = 'blue'"),
		),
		Resource("azurerm_servicebus_topic", durations("duplicate_detection_history_time_window")),
		Resource("azurerm_servicebus_topic_authorization_rule", Example("listen", true), ExampleUpdate("send", true)),
	}
}

// forwards name other entities, whose letter case means nothing.
var forwards = All(SameWhen("forward_to", strings.EqualFold), SameWhen("forward_dead_lettered_messages_to", strings.EqualFold))

// durations sends an entity's durations in Azure's spelling. An update of a queue waits until it reads back what it has sent.
func durations(own ...string) Option {
	return Respelt(conventions.SpellDuration, append(own, "auto_delete_on_idle", "default_message_ttl")...)
}
