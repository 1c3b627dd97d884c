// Command xpazure checks, plans and imports the family's manifests.
package main

import (
	"os"

	"github.com/hashicorp/terraform-provider-azurerm/crossplane/members"

	"github.com/providerazure/provider-azure/internal/driver/bridge"
	"github.com/providerazure/provider-azure/internal/driver/sdk"
	"github.com/providerazure/provider-azure/internal/xpazure/command"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

func main() {
	azurerm := bridge.Provider(members.Resources)
	azurerm.Unknown = unknown.In
	os.Exit(command.Run(command.Family{Kinds: kinds.NewSet(sdk.New(azurerm))}))
}
