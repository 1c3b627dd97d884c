// Package relay declares the kinds of provider-azure-relay.
package relay

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_relay_hybrid_connection", FullID()),
		Resource("azurerm_relay_hybrid_connection_authorization_rule", Example("listen", true), ExampleUpdate("send", true)),
		Resource("azurerm_relay_namespace", Kind("EventRelayNamespace")),
		Resource("azurerm_relay_namespace_authorization_rule", Example("listen", true), ExampleUpdate("send", true)),
	}
}
