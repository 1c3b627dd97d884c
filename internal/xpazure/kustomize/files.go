package kustomize

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// files is the disk as one build sees it. Kustomize reads every file with ReadFile.
type files struct {
	filesys.FileSystem

	reader *manifest.Reader
	// dir is the folder as it was given. Like every other path here, root is absolute and free of links.
	dir, root string
	// bounds are the folders whose files may be read: the repository, and each kustomization's own.
	bounds []string
	// madeUp is the root's kustomization, if it has none on disk.
	madeUp []byte
	// keepOrigins is true if the kustomization itself asks for origin annotations.
	keepOrigins bool

	// written has the objects of each file that was read.
	written map[string][]manifest.Object
	// faults has what is wrong with each file, if it is meant to be YAML.
	faults map[string]error
	// resources are the paths that kustomizations list as resources.
	resources []string
	// count is the number of objects read, and of files that hold none.
	count int
	// refusal is the first reason for which a file was withheld.
	refusal error
}

func newFiles(reader *manifest.Reader, dir string) (*files, error) {
	disk := filesys.MakeFsOnDisk()
	if info, err := os.Stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, errors.New("it is a file; name the folder that holds the kustomization")
	}
	root, err := filesys.ConfirmDir(disk, dir)
	if err != nil {
		return nil, err
	}
	f := &files{
		FileSystem: disk, reader: reader, dir: dir, root: root.String(), bounds: []string{repositoryOf(root.String())},
		written: map[string][]manifest.Object{}, faults: map[string]error{},
	}
	if manifest.KustomizationIn(dir) == "" {
		f.madeUp, err = makeUp(f.root)
	}
	return f, err
}

// repositoryOf returns the Git repository that holds a folder, else the working
// directory if that holds it, else the folder.
func repositoryOf(dir string) string {
	for above := dir; above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Lstat(filepath.Join(above, ".git")); err == nil {
			return above
		}
	}
	if cwd, err := filesys.ConfirmDir(filesys.MakeFsOnDisk(), "."); err == nil && cwd != "/" && within(cwd.String(), dir) {
		return cwd.String()
	}
	return dir
}

// within reports whether a path is in a folder, and not in Git's own files, which may hold a token.
func within(dir, path string) bool {
	below, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(below) && !slices.Contains(strings.Split(strings.ToLower(below), string(filepath.Separator)), ".git")
}

// shown returns a path as the user would write it.
func (f *files) shown(path string) string {
	below, err := filepath.Rel(f.root, path)
	if err != nil {
		return path
	}
	return filepath.Join(f.dir, below)
}

func (f *files) refuse(err error) error {
	f.refusal = cmp.Or(f.refusal, err)
	return err
}

// ReadFile returns a file that is within the bounds and the limits.
func (f *files) ReadFile(path string) ([]byte, error) {
	if f.refusal != nil {
		return nil, f.refusal
	}
	if f.madeUp != nil && path == filepath.Join(f.root, konfig.DefaultKustomizationFileName()) {
		return f.kustomization(path, f.madeUp)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(target)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, errFolder
	}
	if manifest.IsKustomization(path) {
		f.bounds = append(f.bounds, filepath.Dir(path))
	}
	if !info.Mode().IsRegular() || !slices.ContainsFunc(f.bounds, func(dir string) bool { return within(dir, target) }) {
		return nil, f.refuse(&manifest.Error{File: f.shown(path), Err: errOutside})
	}
	text, err := f.load(path)
	if err != nil {
		return nil, f.refuse(err)
	}
	if manifest.IsKustomization(path) {
		return f.kustomization(path, text)
	}
	return text, nil
}

var (
	errFolder  = errors.New("it is a folder")
	errMany    = fmt.Errorf("the build reads more than the limit of %d objects and other files: split it, or %s", MaxObjects, pipeInstead)
	errOutside = errors.New("a build reads only plain files of its repository or of a kustomization's folder, and none in .git")
)

// load reads a file, and counts it as YAML whatever it is for.
func (f *files) load(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text bytes.Buffer
	objects, err := f.reader.Parse(f.shown(path), io.TeeReader(file, &text))
	if limit := limitIn(err); limit != nil {
		return nil, limit
	}
	if f.count += max(1, len(objects)); f.count > MaxObjects {
		return nil, &manifest.Error{File: f.entry(), Err: errMany}
	}
	f.written[path], f.faults[path] = objects, err
	return text.Bytes(), f.weighPlugins(path, objects)
}

// limitIn returns the fault that says that a limit was passed, if there is one.
func limitIn(err error) error {
	for _, fault := range manifest.Faults(err) {
		if errors.As(fault, new(*manifest.LimitError)) {
			return fault
		}
	}
	return nil
}
