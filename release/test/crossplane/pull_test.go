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

// pull extracts an image, once for all that share its first layer. It returns the folder, and how to run it.
func pull(ctx context.Context, reference string) (root string, run v1.Config, err error) {
	ref, err := name.ParseReference(reference)
	if err != nil {
		return "", run, err
	}
	image, err := remote.Image(ref, remote.WithContext(ctx), remote.WithPlatform(platform))
	if err != nil {
		return "", run, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return "", run, err
	}
	root = filepath.Join(os.TempDir(), config.RootFS.DiffIDs[0].Hex)
	pulling.Lock()
	defer pulling.Unlock()
	if _, err := os.Stat(root); err != nil {
		if err := extract(image, root); err != nil {
			return "", run, errors.Join(fmt.Errorf("cannot extract %s: %w", reference, err), os.RemoveAll(root))
		}
	}
	return root, config.Config, nil
}

// extract copies an image's executables to their places below a folder.
func extract(image v1.Image, root string) error {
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
		path, mode := filepath.Join(root, header.Name), header.FileInfo().Mode()
		if !mode.IsRegular() || mode&0o111 == 0 {
			continue
		}
		content := make([]byte, header.Size)
		if _, err := io.ReadFull(entries, content); err != nil {
			return err
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), writeExecutable(path, content, mode)); err != nil {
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
