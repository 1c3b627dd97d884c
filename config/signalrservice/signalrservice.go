// Package signalrservice declares the kinds of provider-azure-signalrservice.
package signalrservice

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	signalRIn := func(sku string) Option { return ExampleOf("azurerm_signalr_service", "sku.name", sku) }
	webPubSubIn := func(sku string) Option { return ExampleOf("azurerm_web_pubsub", "sku", sku) }
	domain := Example("domain_name", "www.example.com")
	return []Declaration{
		Resource("azurerm_signalr_service", TwoVersions(), Sensitive("upstream_endpoint.url_template"), AzureMoves("sku.capacity")),
		Resource("azurerm_signalr_service_custom_certificate", signalRIn("Premium_P1")),
		Resource("azurerm_signalr_service_custom_domain", domain),
		Resource("azurerm_signalr_service_network_acl", Kind("NetworkACL"), TwoVersions(), Preexisting(), signalRIn("Standard_S1")),
		Resource("azurerm_signalr_shared_private_link_resource",
			Kind("SignalrSharedPrivateLinkResource"), FullID(), signalRIn("Standard_S1"), Example("sub_resource_name", "vault"),
		),
		Resource("azurerm_web_pubsub", TwoVersions(), FullID(), Carries("properties.networkACLs"), NotOfSort("kind", "SocketIO"), AzureMoves("capacity")),
		Resource("azurerm_web_pubsub_custom_certificate", webPubSubIn("Premium_P1")),
		Resource("azurerm_web_pubsub_custom_domain", domain),
		Resource("azurerm_web_pubsub_hub", TwoVersions(), FullID(), Sensitive("event_handler.url_template")),
		Resource("azurerm_web_pubsub_network_acl", TwoVersions(), Preexisting(), webPubSubIn("Standard_S1")),
		Resource("azurerm_web_pubsub_shared_private_link_resource", webPubSubIn("Standard_S1"), Example("subresource_name", "vault")),
		Resource("azurerm_web_pubsub_socketio", Kind("WebPubsubSocketIO"), OfSort("kind", "SocketIO"), AzureMoves("sku.capacity")),
	}
}
