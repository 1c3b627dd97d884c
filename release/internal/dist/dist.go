// Package dist turns the binaries in bin/ into the files of a release in dist/,
// and publishes those.
package dist

import (
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/archive"
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

const folder = "dist"

// A Dist is one release's files in a checkout.
type Dist struct {
	xpkg.Release

	Repository string
}

// WritePackage writes a member's package and its SBOM, and returns the package's path.
func (d Dist) WritePackage(member family.Member, platform v1.Platform) (string, error) {
	if platform.OS != "linux" {
		return "", fmt.Errorf("cannot package %s for %s: Crossplane runs packages on linux only", member.Package, platform)
	}
	binary, licence, err := d.describe(member.Package, platform)
	if err != nil {
		return "", err
	}
	layer, err := xpkg.Runtime(binary, licence)
	if err != nil {
		return "", err
	}
	stream, err := d.Stream(d.Repository, member)
	if err != nil {
		return "", err
	}
	image, err := xpkg.Image(platform, layer, stream)
	if err != nil {
		return "", err
	}
	tag, err := d.Tag(member.Package)
	if err != nil {
		return "", err
	}
	path := d.path(member.Package, platform, ".xpkg")
	return path, tarball.WriteToFile(path, tag, image)
}

// WriteArchive writes a command's tarball and its SBOM, and returns the tarball's path.
func (d Dist) WriteArchive(command string, platform v1.Platform) (string, error) {
	binary, licence, err := d.describe(command, platform)
	if err != nil {
		return "", err
	}
	content, err := archive.TarGz(archive.File(command, 0o755, binary), archive.File("LICENSE", 0o644, licence))
	if err != nil {
		return "", err
	}
	path := d.path(command, platform, ".tar.gz")
	return path, os.WriteFile(path, content, 0o644)
}

// describe writes a built binary's SBOM, and returns what ships of it.
func (d Dist) describe(name string, platform v1.Platform) (binary, licence []byte, err error) {
	path := filepath.Join(d.Repository, "bin", platform.OS+"_"+platform.Architecture, name)
	if platform.OS == runtime.GOOS && platform.Architecture == runtime.GOARCH {
		path = filepath.Join(d.Repository, "bin", name)
	}
	if binary, err = os.ReadFile(path); err != nil {
		return nil, nil, fmt.Errorf("cannot read the binary, which `make build` writes: %w", err)
	}
	info, err := buildinfo.Read(bytes.NewReader(binary))
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read how %s was built: %w", path, err)
	}
	// An image holds no C library, and the wrong architecture fails only in a cluster.
	for _, want := range []debug.BuildSetting{{Key: "GOOS", Value: platform.OS}, {Key: "GOARCH", Value: platform.Architecture}, {Key: "CGO_ENABLED", Value: "0"}} {
		if !slices.Contains(info.Settings, want) {
			return nil, nil, fmt.Errorf("%s was not built with %s=%s", path, want.Key, want.Value)
		}
	}
	if licence, err = os.ReadFile(filepath.Join(d.Repository, "LICENSE")); err != nil {
		return nil, nil, err
	}
	bom, err := sbom(name, d.Version, binary, info)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot write the SBOM of %s: %w", name, err)
	}
	if err := os.MkdirAll(filepath.Join(d.Repository, folder), 0o755); err != nil {
		return nil, nil, err
	}
	return binary, licence, os.WriteFile(d.path(name, platform, ".cdx.json"), bom, 0o644)
}

// WriteChecksums lists the version's files as sha256sum does, and returns the list's path.
func (d Dist) WriteChecksums() (string, error) {
	dir := filepath.Join(d.Repository, folder)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	var list []byte
	for _, entry := range entries {
		if !strings.Contains(entry.Name(), "_"+d.Version+"_") {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return "", err
		}
		list = fmt.Appendf(list, "%x  %s\n", sha256.Sum256(content), entry.Name())
	}
	if list == nil {
		return "", fmt.Errorf("%s holds no file of %s", dir, d.Version)
	}
	path := filepath.Join(dir, "checksums_"+d.Version+".txt")
	return path, os.WriteFile(path, list, 0o644)
}

func (d Dist) path(name string, platform v1.Platform, extension string) string {
	return filepath.Join(d.Repository, folder, strings.Join([]string{name, d.Version, platform.OS, platform.Architecture}, "_")+extension)
}
