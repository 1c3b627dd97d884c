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
	return d.writeGenerated(family.PolicyDir, policiesFile)
}

// WriteComponents writes the archive of the Kustomize Components, and returns its path.
func (d Dist) WriteComponents() (string, error) {
	return d.writeGenerated(family.KustomizeDir, kustomizeFile)
}

// writeGenerated archives a folder of generated files under its own name.
func (d Dist) writeGenerated(dir, file string) (string, error) {
	entries, err := entriesOf(os.DirFS(filepath.Join(d.Repository, path.Dir(dir))), path.Base(dir))
	if err != nil {
		return "", fmt.Errorf("cannot read the files of %s, which `make generate` writes: %w", dir, err)
	}
	legal, err := d.legal(borrowed{azurerm: true})
	if err != nil {
		return "", err
	}
	return writeTarGz(d.sharedPath(file), slices.Concat(entries, legal))
}
