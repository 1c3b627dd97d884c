// Package advisor declares the kinds of provider-azure-advisor.
package advisor

import (
	"github.com/providerazure/provider-azure/config/conventions"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_advisor_suppression",
			Example("resource_id", conventions.ExampleSubscription), Example("recommendation_id", "11111111-1111-4111-8111-111111111111"),
		),
	}
}
