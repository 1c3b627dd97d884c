//go:build linux

package crossplane_test

import (
	"archive/tar"
	"context"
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

// pulling is held while an entrypoint is extracted, as all kubelets share the files.
var pulling sync.Mutex

// pull extracts an image's entrypoint, once for all images that share its first layer.
func pull(ctx context.Context, reference string) (string, error) {
	ref, err := name.ParseReference(reference)
	if err != nil {
		return "", err
	}
	image, err := remote.Image(ref, remote.WithContext(ctx), remote.WithPlatform(platform))
	if err != nil {
		return "", err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return "", err
	}
	path := filepath.Join(os.TempDir(), config.RootFS.DiffIDs[0].Hex)
	pulling.Lock()
	defer pulling.Unlock()
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := extract(image, config.Config.Entrypoint[0], path); err != nil {
		return "", fmt.Errorf("cannot extract the entrypoint of %s: %w", reference, err)
	}
	return path, nil
}

// extract copies one file of an image to a path.
func extract(image v1.Image, file, path string) error {
	files := mutate.Extract(image)
	defer files.Close()
	for entries := tar.NewReader(files); ; {
		header, err := entries.Next()
		if err != nil {
			return err
		}
		if "/"+header.Name != file {
			continue
		}
		content := make([]byte, header.Size)
		if _, err := io.ReadFull(entries, content); err != nil {
			return err
		}
		return writeExecutable(path, content, header.FileInfo().Mode())
	}
}

func writeExecutable(path string, content []byte, mode os.FileMode) error {
	// A child forked while the file is open would make it "busy" to execute.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, content, mode)
}
