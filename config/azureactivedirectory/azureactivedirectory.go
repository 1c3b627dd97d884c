// Package azureactivedirectory declares the kinds of provider-azure-azureactivedirectory.
package azureactivedirectory

import (
	"github.com/providerazure/provider-azure/config/conventions"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_aadb2c_directory",
			FullID(conventions.InGroup+"Microsoft.AzureActiveDirectory/b2cDirectories/{domain_name}"),
			Example("country_code", "DE"), Example("display_name", Any),
			Example("data_residency_location", "Europe"), Example("domain_name", "example.onmicrosoft.com"),
		),
	}
}
