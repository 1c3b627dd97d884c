// Package deviceupdate declares the kinds of provider-azure-deviceupdate.
package deviceupdate

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_iothub_device_update_account", TwoVersions()),
		Resource("azurerm_iothub_device_update_instance", TwoVersions(), ExampleOf("azurerm_iothub", "sku.name", "S1")),
	}
}
