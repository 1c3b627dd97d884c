// Package eventgrid declares the kinds of provider-azure-eventgrid.
package eventgrid

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_eventgrid_domain", TwoVersions()),
		Resource("azurerm_eventgrid_domain_topic"),
		Resource("azurerm_eventgrid_event_subscription",
			TwoVersions(), FullID(), subscription(),
			Example("webhook_endpoint.url", "https://example.com/events"),
		),
		Resource("azurerm_eventgrid_namespace",
			Kind("EventGridNamespace"),
			Harmless("topic_spaces_configuration.dynamic_routing_enrichment.key", "topic_spaces_configuration.static_routing_enrichment.key"),
		),
		Resource("azurerm_eventgrid_namespace_topic"),
		Resource("azurerm_eventgrid_partner_configuration", Unnamed(), UnderParentsID()),
		Resource("azurerm_eventgrid_partner_namespace"),
		Resource("azurerm_eventgrid_partner_registration"),
		Resource("azurerm_eventgrid_system_topic",
			TwoVersions(), Renamed("metric_arm_resource_id", "metric_resource_id"), Renamed("source_arm_resource_id", "source_resource_id"),
			Ref("source_arm_resource_id", "azurerm_storage_account"),
			Example("topic_type", "Microsoft.Storage.StorageAccounts"),
		),
		Resource("azurerm_eventgrid_system_topic_event_subscription",
			Ref("system_topic", "azurerm_eventgrid_system_topic", Reads(ReadName)), subscription(),
			Example("webhook_endpoint.url", "https://example.com/events"),
		),
		Resource("azurerm_eventgrid_topic", TwoVersions()),
	}
}

// subscription is what the two sorts of event subscription share.
func subscription() Option {
	// A webhook's URL has its credential in the query, which is why Azure tells it only when asked.
	options := []Option{Sensitive("webhook_endpoint.url")}
	for _, handler := range []string{"eventhub", "hybrid_connection", "service_bus_queue", "service_bus_topic"} {
		options = append(options, Renamed(handler+"_endpoint_id", handler+"_id"))
	}
	// A filter's key names a field of the event.
	for _, filter := range []string{
		"bool_equals", "is_not_null", "is_null_or_undefined", "number_greater_than", "number_greater_than_or_equals", "number_in", "number_in_range",
		"number_less_than", "number_less_than_or_equals", "number_not_in", "number_not_in_range", "string_begins_with", "string_contains",
		"string_ends_with", "string_in", "string_not_begins_with", "string_not_contains", "string_not_ends_with", "string_not_in",
	} {
		options = append(options, Harmless("advanced_filter."+filter+".key"))
	}
	return All(options...)
}
