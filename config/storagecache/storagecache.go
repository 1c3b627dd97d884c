// Package storagecache declares the kinds of provider-azure-storagecache.
package storagecache

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_managed_lustre_file_system",
			Example("maintenance_window.time_of_day_in_utc", "22:00"),
			Example("storage_capacity_in_tb", 16), Example("zones", "1"),
		),
	}
}
