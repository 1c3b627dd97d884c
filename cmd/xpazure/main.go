// Command xpazure checks, plans and imports the family's manifests.
package main

import (
	"os"

	"github.com/go-logr/logr"
	"github.com/hashicorp/terraform-provider-azurerm/crossplane/members"

	entracatalog "github.com/providerazure/provider-azure/config/catalog/azuread"
	"github.com/providerazure/provider-azure/internal/driver/azuread"
	"github.com/providerazure/provider-azure/internal/driver/bridge"
	"github.com/providerazure/provider-azure/internal/driver/sdk"
	"github.com/providerazure/provider-azure/internal/xpazure/command"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

func main() {
	azurerm := bridge.Provider(members.Resources)
	azurerm.Unknown = unknown.In
	entra := azuread.New(entracatalog.Member().Schemas, logr.Discard())
	status := command.Run(command.Family{Kinds: kinds.NewSet(sdk.New(azurerm), kinds.Plugin{Driver: entra.Lenient(), Unavailable: entra.Unavailable})})
	entra.Close()
	os.Exit(status)
}
