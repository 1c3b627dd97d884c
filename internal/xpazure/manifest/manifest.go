// Package manifest reads Kubernetes manifests as kubectl does, and remembers
// where each object and field was written.
package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	// MaxBytes limits one file, and one document with its aliases expanded.
	MaxBytes = 64 << 20
	// MaxDepth limits how deeply the maps and lists of a document nest.
	MaxDepth = 200
	// Stdin is the path that stands for standard input.
	Stdin = "-"
)

// An Object is a Kubernetes object and the place where it was written.
type Object struct {
	*unstructured.Unstructured

	// File is the path as it was given or found, or "<stdin>".
	File string
	// Line is the object's first line, counted from 1.
	Line int

	// node counts lines from the start of its document, which has offset lines before it.
	node   *yaml.Node
	offset int
}

// Unstructured returns the objects without their places.
func Unstructured(objects []Object) []*unstructured.Unstructured {
	plain := make([]*unstructured.Unstructured, len(objects))
	for i, object := range objects {
		plain[i] = object.Unstructured
	}
	return plain
}

// An Error is a fault in a file's content.
type Error struct {
	File string
	// Line is 0 for a fault of the whole file.
	Line int
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Read returns the objects of files, folders and Stdin, in the order given. A
// folder stands for the .yaml, .yml and .json files below it, except hidden
// ones. A file that is named twice is read once.
//
// A fault does not stop the reading: Read returns every sound object, and the
// faults joined. Faults unpacks them.
func Read(stdin io.Reader, paths ...string) ([]Object, error) {
	var (
		objects []Object
		faults  []error
		seen    = map[string]bool{}
	)
	for _, path := range paths {
		files, err := expand(path)
		faults = append(faults, err)
		for _, file := range files {
			if seen[filepath.Clean(file)] {
				continue
			}
			seen[filepath.Clean(file)] = true
			found, err := readFile(stdin, file)
			objects = append(objects, found...)
			faults = append(faults, Faults(err)...)
		}
	}
	return objects, errors.Join(faults...)
}

// Faults returns the single faults in an error of Read or Parse. Those in a
// file's content are of type *Error.
func Faults(err error) []error {
	var joined interface{ Unwrap() []error }
	switch {
	case err == nil:
		return nil
	case errors.As(err, &joined):
		return joined.Unwrap()
	default:
		return []error{err}
	}
}

func readFile(stdin io.Reader, path string) ([]Object, error) {
	if path == Stdin {
		return Parse("<stdin>", stdin)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read manifests: %w", err)
	}
	defer f.Close()
	return Parse(path, f)
}

// expand returns the files that a path stands for.
func expand(path string) ([]string, error) {
	if info, err := os.Stat(path); path == Stdin || err != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // Opening the file reports it.
	}
	var files []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if !hidden && !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))) {
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	if err != nil {
		return files, fmt.Errorf("cannot read the folder %s: %w", path, err)
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("the folder %s holds no .yaml, .yml or .json file", path)
	}
	return files, nil
}
