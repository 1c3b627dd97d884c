// Package devopsinfrastructure declares the kinds of provider-azure-devopsinfrastructure.
package devopsinfrastructure

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_managed_devops_pool",
			Example("azure_devops_organization.organization.url", "https://dev.azure.com/example"),
			Example("virtual_machine_scale_set_fabric.sku_name", "Standard_D2ads_v5"),
			Example("virtual_machine_scale_set_fabric.image.well_known_image_name", "ubuntu-24.04"),
		),
	}
}
