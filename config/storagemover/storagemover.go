// Package storagemover declares the kinds of provider-azure-storagemover.
package storagemover

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_storage_mover"),
		Resource("azurerm_storage_mover_agent"),
		Resource("azurerm_storage_mover_job_definition"),
		Resource("azurerm_storage_mover_project"),
		Resource("azurerm_storage_mover_source_endpoint", OfSort("properties.endpointType", "NfsMount"), Example("name", "source")),
		Resource("azurerm_storage_mover_target_endpoint",
			OfSort("properties.endpointType", "AzureStorageBlobContainer"),
			Example("name", "target"),
		),
	}
}
