package dist

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// WritePolicies writes the archive of all members' admission policies, and returns its path.
func (d Dist) WritePolicies() (string, error) {
	policies, err := entriesOf(os.DirFS(filepath.Join(d.Repository, path.Dir(family.PolicyDir))), path.Base(family.PolicyDir))
	if err != nil {
		return "", fmt.Errorf("cannot read the files of %s, which `make generate` writes: %w", family.PolicyDir, err)
	}
	legal, err := d.legal(borrowed{azurerm: true})
	if err != nil {
		return "", err
	}
	return writeTarGz(d.sharedPath(policiesFile), slices.Concat(policies, legal))
}
