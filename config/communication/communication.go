// Package communication declares the kinds of provider-azure-communication.
package communication

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_communication_service", CreateDefault("data_location", "United States")),
		Resource("azurerm_communication_service_email_domain_association", IfOmitted("properties.linkedDomains", []any{})),
		Resource("azurerm_email_communication_service"),
		Resource("azurerm_email_communication_service_domain"),
		Resource("azurerm_email_communication_service_domain_sender_username"),
	}
}
