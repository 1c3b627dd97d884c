// Package sqlvirtualmachine declares the kinds of provider-azure-sqlvirtualmachine.
package sqlvirtualmachine

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_mssql_virtual_machine",
			Sensitive("auto_backup.storage_account_access_key"),
			Ref("virtual_machine_id", "azurerm_windows_virtual_machine"), Example("sql_license_type", "PAYG"),
			Example("sql_virtual_machine_group_id", Any),
		),
		Resource("azurerm_mssql_virtual_machine_availability_group_listener"),
		Resource("azurerm_mssql_virtual_machine_group"),
	}
}
