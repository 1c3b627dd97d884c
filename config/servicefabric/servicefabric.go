// Package servicefabric declares the kinds of provider-azure-servicefabric.
package servicefabric

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_service_fabric_cluster", TwoVersions()),
		Resource("azurerm_service_fabric_managed_cluster",
			TwoVersions(),
			Example("client_connection_port", 19000), Example("http_gateway_port", 19080), Example("lb_rule.probe_protocol", "tcp"),
			Example("lb_rule.frontend_port", 443), Example("lb_rule.backend_port", 443),
		),
	}
}
