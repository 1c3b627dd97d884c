package dist

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/archive"
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

// WriteSchemas writes the archive of all kinds' JSON schemas, and returns its path.
func (d Dist) WriteSchemas() (string, error) {
	schemas, err := d.explained("schemas")
	if err != nil {
		return "", err
	}
	legal, err := d.legal(borrowed{azurerm: true, azuread: true})
	if err != nil {
		return "", err
	}
	return writeTarGz(d.sharedPath(schemasFile), slices.Concat(schemas, legal))
}

// notices is the folder of other projects' licences and notices.
const notices = "notices"

// borrowed says whose code or prose an image or an archive holds.
type borrowed struct{ azurerm, azuread bool }

// legal returns the licences and notices of an image or an archive.
func (d Dist) legal(from borrowed) ([]archive.Entry, error) {
	licence, err := os.ReadFile(filepath.Join(d.Repository, "LICENSE"))
	if err != nil {
		return nil, err
	}
	entries := []archive.Entry{archive.Dir(notices, 0o755)}
	if from.azurerm {
		if entries, err = d.explained(notices); err != nil {
			return nil, err
		}
	}
	if from.azuread {
		more, err := d.noticesOf(family.EntraPlugin, family.Entra)
		if err != nil {
			return nil, err
		}
		entries = append(entries, more...)
	}
	return append(entries, archive.File("LICENSE", 0o644, licence)), nil
}

// explained returns the entries of a folder of xpkg.Explained.
func (d Dist) explained(dir string) ([]archive.Entry, error) {
	entries, err := entriesOf(os.DirFS(filepath.Join(d.Repository, xpkg.Explained)), dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the files of %s/%s, which `make explain` writes: %w", xpkg.Explained, dir, err)
	}
	return entries, nil
}

// entriesOf returns a folder with all that it holds, in order of name. One without a file counts as missing.
func entriesOf(root fs.FS, dir string) ([]archive.Entry, error) {
	var entries []archive.Entry
	empty := true
	err := fs.WalkDir(root, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			entries = append(entries, archive.Dir(name, 0o755))
			return nil
		}
		content, err := fs.ReadFile(root, name)
		entries, empty = append(entries, archive.File(name, 0o644, content)), false
		return err
	})
	if err == nil && empty {
		err = fs.ErrNotExist
	}
	return entries, err
}
