package generator

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// generatedDirs hold nothing but generated files. Elsewhere, those start with "zz_".
var generatedDirs = []string{family.CRDDir, family.PolicyDir, family.KustomizeDir, pagesDir, examplesDir}

// Write puts the files into the repository at root, and removes generated files
// that are no longer among them. An unchanged file is not touched.
func (files Files) Write(root string) error {
	for name, content := range files {
		path := filepath.Join(root, name)
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return fmt.Errorf("cannot write %s: %w", name, err)
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return fmt.Errorf("cannot write %s: %w", name, err)
		}
	}
	for _, dir := range append([]string{"apis", "cmd/provider", catalogDir, "internal/azurerm/members"}, generatedDirs...) {
		err := fs.WalkDir(os.DirFS(root), dir, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || !files.outdates(root, dir, name) {
				return err
			}
			return os.Remove(filepath.Join(root, name))
		})
		if err != nil {
			return fmt.Errorf("cannot remove outdated files: %w", err)
		}
	}
	return nil
}

func (files Files) outdates(root, dir, name string) bool {
	base := filepath.Base(name)
	switch {
	case files[name] != nil || slices.Contains(configurationCRDs, base):
		return false
	case base == deepCopyFile: // controller-tools keeps it for a package of written types.
		written, _ := filepath.Glob(filepath.Join(root, filepath.Dir(name), "[^z]*.go"))
		return len(written) == 0
	}
	return slices.Contains(generatedDirs, dir) || strings.HasPrefix(base, "zz_")
}
