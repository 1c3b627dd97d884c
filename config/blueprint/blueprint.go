// Package blueprint declares the kinds of provider-azure-blueprint.
package blueprint

import (
	"github.com/providerazure/provider-azure/config/conventions"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_blueprint_assignment",
			Deploys(),
			Example("version_id", conventions.ExampleSubscription+"/providers/Microsoft.Blueprint/blueprints/example/versions/1"),
			Example("target_subscription_id", conventions.ExampleSubscription),
		),
	}
}
