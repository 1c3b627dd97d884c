// Command anyprovider is the provider of whichever member it is named after, as by a
// symbolic link. Tests over all kinds run it, so that not every member has to be built.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-provider-azurerm/crossplane/members"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/controller/provider"
	"github.com/providerazure/provider-azure/internal/driver/azuread"
	"github.com/providerazure/provider-azure/internal/driver/bridge"
	"github.com/providerazure/provider-azure/internal/driver/sdk"
	"github.com/providerazure/provider-azure/internal/model/family"
)

func main() {
	name := filepath.Base(os.Args[0])
	for member, load := range catalog.Members {
		if family.Package(member) != name {
			continue
		}
		if m := load(); member == family.Entra {
			provider.Main(m, azuread.New(m.Schemas, provider.Log))
		} else {
			provider.Main(m, sdk.New(bridge.Provider(members.Resources)))
		}
		return
	}
	fmt.Fprintf(os.Stderr, "Error: no member's package is named %q. Run this through a link that has such a name.\n", name)
	os.Exit(1)
}
