// Package maintenance declares the kinds of provider-azure-maintenance.
package maintenance

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_maintenance_assignment_dedicated_host"),
		Resource("azurerm_maintenance_assignment_dynamic_scope"),
		Resource("azurerm_maintenance_assignment_virtual_machine", Unnamed(), InInit("maintenance_configuration_id")),
		Resource("azurerm_maintenance_assignment_virtual_machine_scale_set",
			Ref("virtual_machine_scale_set_id", "azurerm_linux_virtual_machine_scale_set"), ExampleOf("azurerm_maintenance_configuration", "scope", "OSImage"),
		),
		Resource("azurerm_maintenance_configuration", TwoVersions()),
	}
}
