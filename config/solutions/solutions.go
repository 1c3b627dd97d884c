// Package solutions declares the kinds of provider-azure-solutions.
package solutions

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		// Its read puts the secure parameters back among the others.
		Resource("azurerm_managed_application", Deploys(), Sensitive("parameter_values")),
		Resource("azurerm_managed_application_definition", Sensitive("package_file_uri")),
	}
}
