package generator

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// writtenList names the files that Write has put into a folder, one to a line.
const writtenList = ".written"

// Write puts the files into a folder, in place of those that it wrote there before.
// It neither removes nor overwrites any other.
func (e *Explanation) Write(dir string) error {
	if err := e.write(dir); err != nil {
		return fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	return nil
}

func (e *Explanation) write(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	list, err := root.ReadFile(writtenList)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	before, names := strings.Fields(string(list)), slices.Sorted(maps.Keys(e.Files))
	for _, name := range names {
		if _, err := root.Lstat(name); err == nil && !slices.Contains(before, name) {
			return fmt.Errorf("%s is there already, and not from an earlier run; remove it, or choose another folder", name)
		}
	}
	for _, name := range before {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		_ = root.Remove(path.Dir(name)) // This fails until the folder is empty.
	}
	// The list comes first, so that it also covers a run that is cut short.
	if err := root.WriteFile(writtenList, []byte(strings.Join(names, "\n")+"\n"), 0o644); err != nil {
		return err
	}
	for _, name := range names {
		if err := errors.Join(root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, e.Files[name], 0o644)); err != nil {
			return err
		}
	}
	return nil
}
