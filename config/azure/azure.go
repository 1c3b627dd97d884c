// Package azure declares the kinds of provider-family-azure.
package azure

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_resource_group", HoldsResources()),
		// azurerm reads an unregistered provider as missing.
		Resource("azurerm_resource_provider_registration", FullID(), Example("name", "Microsoft.Quantum")),
		Resource("azurerm_subscription",
			NameIn("alias"), NotReturned("billing_scope_id", "workload"), Example("subscription_name", "Example"),
			Example("billing_scope_id", "/providers/Microsoft.Billing/billingAccounts/1234567/enrollmentAccounts/123456"),
		),

		Resource("azurerm_resource_provider_feature_registration",
			Name("/subscriptions/{$subscription}/providers/Microsoft.Features/providers/{provider_name}/features/{name}"),
			Example("provider_name", "Microsoft.Compute"), Example("name", "EncryptionAtHost"),
		),
	}
}
