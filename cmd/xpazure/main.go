// Command xpazure checks, plans and imports the family's manifests.
package main

import (
	"os"

	"github.com/hashicorp/terraform-provider-azurerm/crossplane/members"

	"github.com/providerazure/provider-azure/internal/driver/bridge"
	"github.com/providerazure/provider-azure/internal/xpazure/command"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

func main() {
	os.Exit(command.Run(command.Family{Kinds: kinds.NewSet(members.Resources), Connect: bridge.Connect}))
}
