// Package dist turns the binaries in bin/ into the files of a release in dist/,
// and publishes those.
package dist

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

// A Dist is one release's files in a checkout.
type Dist struct {
	xpkg.Release

	Repository string
}

// HasImages tells whether a platform runs packages and container images.
func HasImages(platform v1.Platform) bool { return platform.OS == "linux" }

// WritePackage writes a member's package and its SBOM, and returns the package's path.
func (d Dist) WritePackage(member family.Member, platform v1.Platform) (string, error) {
	if !HasImages(platform) {
		return "", fmt.Errorf("cannot package %s for %s: Crossplane runs packages on linux only", member.Package, platform)
	}
	if err := Lacks(member, platform); err != nil {
		return "", fmt.Errorf("cannot package %s for %s: %w", member.Package, platform, err)
	}
	program, err := d.describe(member.Package, platform)
	if err != nil {
		return "", err
	}
	provider, err := xpkg.NewRuntime(program)
	if err != nil {
		return "", err
	}
	stream, err := d.Stream(d.Repository, member)
	if err != nil {
		return "", err
	}
	image, err := xpkg.Image(platform, provider, stream)
	if err != nil {
		return "", err
	}
	return d.writeImage(member.Package, d.path(member.Package, platform, packageExtension), image)
}

// WriteImage writes a command's container image and its SBOM, and returns the image's path.
func (d Dist) WriteImage(command string, platform v1.Platform) (string, error) {
	program, err := d.describe(command, platform)
	if err != nil {
		return "", err
	}
	image, err := xpkg.CommandImage(platform, command, program)
	if err != nil {
		return "", err
	}
	return d.writeImage(command, d.path(command, platform, imageExtension), image)
}

func (d Dist) writeImage(name, path string, image v1.Image) (string, error) {
	tag, err := d.Tag(name)
	if err != nil {
		return "", err
	}
	return path, tarball.WriteToFile(path, tag, image)
}

// WriteArchive writes a command's tarball and its SBOM, and returns the tarball's path.
func (d Dist) WriteArchive(command string, platform v1.Platform) (string, error) {
	program, err := d.describe(command, platform)
	if err != nil {
		return "", err
	}
	return writeTarGz(d.path(command, platform, archiveExtension), slices.Concat(program.Legal, program.Executables(command)))
}

// describe writes a built binary's SBOM, and returns what ships of it.
func (d Dist) describe(name string, platform v1.Platform) (program xpkg.Program, err error) {
	dir := filepath.Join(d.Repository, "bin")
	if platform.OS != runtime.GOOS || platform.Architecture != runtime.GOARCH {
		dir = filepath.Join(dir, platform.OS+"_"+platform.Architecture)
	}
	path := filepath.Join(dir, name)
	if program.Binary, err = os.ReadFile(path); err != nil {
		return program, fmt.Errorf("cannot read the binary, which `make build` writes: %w", err)
	}
	info, err := buildinfo.Read(bytes.NewReader(program.Binary))
	if err != nil {
		return program, fmt.Errorf("cannot read how %s was built: %w", path, err)
	}
	// An image holds no C library, and the wrong architecture fails only in a cluster.
	for _, want := range []debug.BuildSetting{{Key: "GOOS", Value: platform.OS}, {Key: "GOARCH", Value: platform.Architecture}, {Key: "CGO_ENABLED", Value: "0"}} {
		if !slices.Contains(info.Settings, want) {
			return program, fmt.Errorf("%s was not built with %s=%s", path, want.Key, want.Value)
		}
	}
	if shipsPlugin(name, platform) {
		if err := d.addPlugin(&program, dir, platform); err != nil {
			return program, err
		}
	}
	if program.Legal, err = d.legal(borrowed{azurerm: name != family.Package(family.Entra), azuread: program.Plugin != nil}); err != nil {
		return program, err
	}
	bom, err := sbom(name, d.Version, program, info)
	if err != nil {
		return program, fmt.Errorf("cannot write the SBOM of %s: %w", name, err)
	}
	return program, write(d.path(name, platform, sbomExtension), bom)
}
