package xpkg

import (
	"path"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/archive"
)

// LoaderPin is the dynamic loader in conda-forge's sysroot, which scripts/tools.sh fetches.
var LoaderPin = family.Pin{
	Name: "glibc", Version: "2.28-236.el8_9.13", Licence: "LGPL-2.1-or-later",
	Source: "https://repo.almalinux.org/vault/8.9/BaseOS/Source/Packages/glibc-2.28-236.el8_9.13.src.rpm",
	SHA256: map[string]string{"linux/amd64": "ecb0930b6f9764026cdeb577da5f0e8227d0750af6f62f1ef845b142426e7eff"},
}

// loaderPaths says where an architecture's executables look for their loader.
var loaderPaths = map[string]string{"amd64": "lib64/ld-linux-x86-64.so.2", "arm64": "lib/ld-linux-aarch64.so.1"}

// A Loader starts a plugin in an image. conda-forge's plugins need no library, but
// they are position-independent, and Linux runs those only through the loader that they name.
type Loader struct {
	Pinned

	// Legal holds its licence and notice.
	Legal []archive.Entry

	path string
}

// ReadLoader reads ld.so from a folder, and fails unless it has the platform's checksum.
func ReadLoader(dir string, platform v1.Platform) (*Loader, error) {
	pinned, err := readPinned(LoaderPin, filepath.Join(dir, "ld.so"), "package", platform)
	if err != nil {
		return nil, err
	}
	return &Loader{Pinned: *pinned, path: loaderPaths[platform.Architecture]}, nil
}

func (l *Loader) entries() []archive.Entry {
	if l == nil {
		return nil
	}
	return append([]archive.Entry{archive.Dir(path.Dir(l.path), 0o755), archive.File(l.path, 0o755, l.binary)}, l.Legal...)
}
