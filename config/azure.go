package config

import . "github.com/providerazure/provider-azure/internal/declare"

func azure() []Declaration {
	return []Declaration{
		Resource("azurerm_resource_group",
			Name("/subscriptions/{$subscription}/resourceGroups/{name}"),
			HoldsResources(),
		),
		// azurerm reads an unregistered provider as missing.
		Resource("azurerm_resource_provider_registration",
			FullID("/subscriptions/{$subscription}/providers/{name}"),
		),
		Resource("azurerm_subscription",
			NameIn("alias", "/providers/Microsoft.Subscription/aliases/{alias}"),
		),
	}
}
