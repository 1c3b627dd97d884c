// Package qumulo declares the kinds of provider-azure-qumulo.
package qumulo

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_qumulo_file_system",
			Example("zone", "1"), ExampleOf("azurerm_subnet", "delegation.service_delegation.name", "Qumulo.Storage/fileSystems"),
		),
	}
}
