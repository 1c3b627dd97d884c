// Package servicelinker declares the kinds of provider-azure-servicelinker.
package servicelinker

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_app_service_connection"),
		Resource("azurerm_function_app_connection", Ref("function_app_id", "azurerm_linux_function_app")),
		Resource("azurerm_spring_cloud_connection",
			TwoVersions(), FullID(), IgnoredValues("client_type", "azurerm sends it whenever the field is unset", "none"),
		),
	}
}
