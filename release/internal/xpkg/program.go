package xpkg

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/archive"
)

// A Program is a static binary, and what ships with it.
type Program struct {
	Binary []byte
	// Plugin is nil if the program runs none.
	Plugin *Pinned
	// Loader goes with a plugin into an image. Elsewhere the system has one.
	Loader *Loader
	// Legal holds the licences and notices.
	Legal []archive.Entry
}

// Executables returns the binary under a name, and its plugin in the same folder, where it looks for that.
func (p Program) Executables(name string) []archive.Entry {
	entries := []archive.Entry{archive.File(name, 0o755, p.Binary)}
	if p.Plugin != nil {
		entries = append(entries, archive.File(path.Join(path.Dir(name), p.Plugin.File()), 0o755, p.Plugin.binary))
	}
	return entries
}

// env returns what the program needs of its image's environment. A plugin makes a socket in
// TMPDIR, and a container can write to /dev/shm even if its root file system is read-only.
func (p Program) env() []string {
	if p.Plugin == nil {
		return nil
	}
	return []string{"TMPDIR=/dev/shm"}
}

// Pinned is the binary of a pin, for one platform.
type Pinned struct {
	family.Pin

	// Checksum is the binary's SHA-256, in hex.
	Checksum string

	binary []byte
}

// ReadPlugin reads azuread's plugin from a folder, and fails unless it has the platform's checksum.
func ReadPlugin(dir string, platform v1.Platform) (*Pinned, error) {
	return readPinned(family.EntraPlugin, filepath.Join(dir, family.EntraPlugin.File()), "build", platform)
}

// readPinned reads a file that a target of make fetches.
func readPinned(pin family.Pin, file, target string, platform v1.Platform) (*Pinned, error) {
	binary, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the binary of %s, which `make %s` fetches: %w", pin.Name, target, err)
	}
	checksum := fmt.Sprintf("%x", sha256.Sum256(binary))
	if pinned := pin.SHA256[platform.String()]; checksum != pinned {
		return nil, fmt.Errorf("cannot package %s: its SHA-256 checksum is %s, but %q is pinned for %s", file, checksum, pinned, platform)
	}
	return &Pinned{Pin: pin, Checksum: checksum, binary: binary}, nil
}
