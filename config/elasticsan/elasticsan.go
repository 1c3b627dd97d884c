// Package elasticsan declares the kinds of provider-azure-elasticsan.
package elasticsan

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_elastic_san", Kind("ElasticSAN")),
		Resource("azurerm_elastic_san_volume"),
		Resource("azurerm_elastic_san_volume_group", ExampleUpdate("identity.type", "SystemAssigned")),
	}
}
