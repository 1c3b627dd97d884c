package convert

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Bytes returns the new text in the encoding of the source.
func (f File) Bytes() ([]byte, error) {
	if !f.Changed {
		return f.Raw, nil
	}
	return f.Encode(f.Text)
}

// Print writes one file as it would be saved, and several as one stream in UTF-8.
func Print(out io.Writer, files []File) error {
	if len(files) == 1 {
		text, err := files[0].Bytes()
		if err == nil {
			_, err = out.Write(text)
		}
		return err
	}
	var all []byte
	for _, f := range files {
		if !bytes.HasPrefix(f.Text, []byte("---")) {
			all = append(all, "---\n"...)
		}
		if all = append(all, f.Text...); !bytes.HasSuffix(all, []byte("\n")) {
			all = append(all, '\n')
		}
	}
	_, err := out.Write(all)
	return err
}

// A replacement is a file with its new and its old content beside it.
type replacement struct{ target, next, previous string }

// Save replaces the files that have changed, each in one step, and all or none. A symbolic link stays one.
func Save(files []File) error {
	var staged []replacement
	defer func() {
		for _, r := range staged {
			_, _ = os.Remove(r.next), os.Remove(r.previous) // One that was renamed is gone.
		}
	}()
	for _, f := range files {
		if !f.Changed {
			continue
		}
		r, err := stage(f)
		if staged = append(staged, r); err != nil {
			return fmt.Errorf("cannot write %s, so no file was changed: %w", f.File, err)
		}
	}
	for i, r := range staged {
		if err := os.Rename(r.next, r.target); err != nil {
			err = fmt.Errorf("cannot replace %s, so the other files are put back: %w", r.target, err)
			for _, done := range staged[:i] {
				err = errors.Join(err, os.Rename(done.previous, done.target))
			}
			return err
		}
	}
	return nil
}

func stage(f File) (r replacement, err error) {
	if r.target, err = filepath.EvalSymlinks(f.File); err != nil {
		return r, err
	}
	info, err := os.Stat(r.target)
	if err != nil {
		return r, err
	}
	if !info.Mode().IsRegular() {
		return r, errors.New("it is no regular file")
	}
	if now, err := os.ReadFile(r.target); err != nil || !bytes.Equal(now, f.Raw) {
		return r, cmp.Or(err, errors.New("it has changed since it was read"))
	}
	text, err := f.Bytes()
	if err == nil {
		r.next, err = writeBeside(r.target, text, info.Mode())
	}
	if err == nil {
		r.previous, err = writeBeside(r.target, f.Raw, info.Mode())
	}
	return r, err
}

// writeBeside writes a hidden file in the folder of another. It returns its path if it exists, whatever the error.
func writeBeside(path string, text []byte, mode os.FileMode) (string, error) {
	f, err := os.CreateTemp(filepath.Dir(path), ".xpazure-*")
	if err != nil {
		return "", err
	}
	_, err = f.Write(text)
	return f.Name(), errors.Join(err, f.Chmod(mode), f.Sync(), f.Close())
}
