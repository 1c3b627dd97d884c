//go:build linux

package crossplane_test

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// pulling is held while an image is extracted, as all kubelets share the files.
var pulling sync.Mutex

// pull extracts an image's entrypoint and the files beside it, once for all images that share
// its first layer. It returns the entrypoint's path, and the image's environment.
func pull(ctx context.Context, reference string) (entrypoint string, env []string, err error) {
	ref, err := name.ParseReference(reference)
	if err != nil {
		return "", nil, err
	}
	image, err := remote.Image(ref, remote.WithContext(ctx), remote.WithPlatform(platform))
	if err != nil {
		return "", nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return "", nil, err
	}
	from, file := filepath.Split(config.Config.Entrypoint[0])
	dir := filepath.Join(os.TempDir(), config.RootFS.DiffIDs[0].Hex)
	pulling.Lock()
	defer pulling.Unlock()
	if _, err := os.Stat(dir); err != nil {
		if err := extract(image, from, dir); err != nil {
			return "", nil, errors.Join(fmt.Errorf("cannot extract the programs of %s: %w", reference, err), os.RemoveAll(dir))
		}
	}
	return filepath.Join(dir, file), config.Config.Env, nil
}

// extract copies the files of an image's folder, whose name ends in a slash, to a new folder.
func extract(image v1.Image, from, to string) error {
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	files := mutate.Extract(image)
	defer files.Close()
	for entries := tar.NewReader(files); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		dir, file := filepath.Split("/" + header.Name)
		if dir != from || header.Typeflag != tar.TypeReg {
			continue
		}
		content := make([]byte, header.Size)
		if _, err := io.ReadFull(entries, content); err != nil {
			return err
		}
		if err := writeExecutable(filepath.Join(to, file), content, header.FileInfo().Mode()); err != nil {
			return err
		}
	}
}

func writeExecutable(path string, content []byte, mode os.FileMode) error {
	// A child forked while the file is open would make it "busy" to execute.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, content, mode)
}
