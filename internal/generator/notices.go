package generator

import (
	"fmt"
	"io/fs"
	"strings"
)

// AzurermModule is the path of azurerm's Go module.
const AzurermModule = "github.com/hashicorp/terraform-provider-azurerm"

// A Module is the pinned azurerm.
type Module struct {
	Files fs.FS
	// Version is Go's for the module. It does not tell azurerm's release.
	Version string
}

const licenceFile = "LICENSE.azurerm"

// notices returns azurerm's licence, and the notice of what a release takes from it.
func (m Module) notices() (map[string][]byte, error) {
	licence, err := fs.ReadFile(m.Files, "LICENSE")
	if err != nil {
		return nil, fmt.Errorf("cannot read azurerm's licence: %w", err)
	}
	if !strings.Contains(string(licence), "Mozilla Public License Version 2.0") {
		return nil, fmt.Errorf("azurerm %s is not under MPL-2.0; see what its licence allows, and correct the notice", m.Version)
	}
	release, err := fs.ReadFile(m.Files, "version/VERSION")
	if err != nil {
		return nil, fmt.Errorf("cannot read azurerm's version: %w", err)
	}
	text, err := render("", "notice.md.tmpl", map[string]string{
		"Path": AzurermModule, "Version": m.Version, "Release": strings.TrimSpace(string(release)), "Licence": licenceFile,
	})
	return map[string][]byte{"notices/" + licenceFile: licence, "notices/NOTICE": text}, err
}
