package prune

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// linkPath is a symbolic link to azurerm, in the repository. Go takes no overlay for a file in
// the module cache, so the overlay's go.mod has it look there.
const linkPath = ".cache/azurerm"

// WriteOverlay replaces a folder with a program's files, for the module at root. It returns
// the value of go build's -overlay. Both paths must be absolute.
func (s *Source) WriteOverlay(program Program, root, folder string) (string, error) {
	module, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		return "", err
	}
	if err := errors.Join(s.writeLink(filepath.Join(root, linkPath)), os.RemoveAll(folder)); err != nil {
		return "", err
	}
	contents := map[string][]byte{"go.mod": fmt.Appendf(module, "\nreplace %s => ./%s\n", Azurerm, linkPath)}
	for path, text := range program.Files {
		contents[filepath.Join(linkPath, path)] = text
	}
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for path, text := range contents {
		written := filepath.Join(folder, path)
		overlay.Replace[filepath.Join(root, path)] = written
		if err := errors.Join(os.MkdirAll(filepath.Dir(written), 0o755), os.WriteFile(written, text, 0o644)); err != nil {
			return "", err
		}
	}
	text, err := json.Marshal(overlay)
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, "overlay.json")
	return path, os.WriteFile(path, text, 0o644)
}

func (s *Source) writeLink(path string) error {
	if target, _ := os.Readlink(path); target == s.module.Dir { // Any failure shows below.
		return nil
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.Symlink(s.module.Dir, path))
}
