// Package scvmm declares the kinds of provider-azure-scvmm.
package scvmm

import (
	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	power := States{Path: "properties.powerState", Serving: []string{"Running"}, Stopped: []string{"PowerOff", "Stopped"}}
	viewed := power
	viewed.View = &View{APIVersion: "2023-10-07", Word: func(machine values.Block) string { return values.String(machine, power.Path) }}
	return []Declaration{
		Resource("azurerm_system_center_virtual_machine_manager_availability_set"),
		Resource("azurerm_system_center_virtual_machine_manager_cloud"),
		Resource("azurerm_system_center_virtual_machine_manager_server"),
		Resource("azurerm_system_center_virtual_machine_manager_virtual_machine_instance",
			RealState(power), Stops("id", viewed, "hardware", "network_interface", "storage_disk"),
		),
		Resource("azurerm_system_center_virtual_machine_manager_virtual_machine_instance_guest_agent",
			Example("scoped_resource_id", From("azurerm_system_center_virtual_machine_manager_virtual_machine_instance", "scoped_resource_id")),
		),
		Resource("azurerm_system_center_virtual_machine_manager_virtual_machine_template"),
		Resource("azurerm_system_center_virtual_machine_manager_virtual_network"),
	}
}
