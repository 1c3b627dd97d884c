package bridge

import (
	azurerm "github.com/hashicorp/terraform-provider-azurerm/crossplane"

	"github.com/providerazure/provider-azure/internal/driver/sdk"
)

// Provider returns azurerm for a binary that links the given resources.
func Provider(resources func(member string) (sdk.Resources, error)) sdk.Provider {
	return sdk.Provider{Resources: resources, Hooks: azurerm.Hooks(), SoftDeletes: azurerm.SoftDeletes(), Connect: connect}
}

// Driver returns the driver of a binary that links one set of resources.
func Driver(resources func() (sdk.Resources, error)) *sdk.Driver {
	return sdk.New(Provider(func(string) (sdk.Resources, error) { return resources() }))
}
