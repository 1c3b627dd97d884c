// Package xpkg builds Crossplane packages and other images, and pushes them, with
// no container engine. The same inputs always give the same bytes.
package xpkg

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/google/go-containerregistry/pkg/name"
	"golang.org/x/mod/semver"

	"github.com/providerazure/provider-azure/internal/model/alias"
	"github.com/providerazure/provider-azure/internal/model/family"
)

const (
	// Explained is the folder that `generate explain` writes, relative to the
	// repository. It holds azurerm's prose, and so is never committed.
	Explained = ".cache/explained"

	metadataTemplate = "package/crossplane.yaml.tmpl"
)

// A Release is one version of the family in one registry.
type Release struct {
	// Registry is a host and an organisation, such as registry.example.com/team.
	Registry string
	// Version is a semantic version with a leading v. It becomes the tag.
	Version string
	// Takeover selects the packages that stand in for provider-upjet-azure's, in place of the ordinary ones.
	Takeover bool
}

// NewRelease checks that Crossplane could install from such a release.
func NewRelease(registry, version string) (Release, error) {
	r := Release{Registry: strings.TrimRight(registry, "/"), Version: version}
	if err := CheckVersion(version); err != nil {
		return r, err
	}
	if _, err := alias.Tag(version); err != nil {
		return r, err
	}
	// Crossplane tells a family's members by registry and organisation, and
	// would take each package's own name for a missing organisation.
	_, organisation, _ := strings.Cut(r.Registry, "/")
	if _, err := r.Tag(family.Package(family.Root)); err != nil || organisation == "" || strings.Contains(registry, "://") {
		return r, fmt.Errorf("the registry %q is not a host and a lower-case organisation, such as registry.example.com/team", registry)
	}
	return r, nil
}

// CheckVersion fails unless a version can be both an image's tag and a Go module's version.
func CheckVersion(version string) error {
	if version == "" || semver.Canonical(version) != version {
		return fmt.Errorf("the version %q is not of the form v1.2.3 or v1.2.3-rc.1", version)
	}
	return nil
}

// ForTakeover returns the same release as takeover packages.
func (r Release) ForTakeover() Release {
	r.Takeover = true
	return r
}

// Tag returns the reference of one of the release's packages.
func (r Release) Tag(pkg string) (_ name.Tag, err error) {
	version := r.Version
	if r.Takeover {
		if version, err = alias.Tag(version); err != nil {
			return name.Tag{}, err
		}
		pkg = alias.Package(pkg)
	}
	return name.NewTag(r.Registry+"/"+pkg+":"+version, name.StrictValidation)
}

// Stream returns a member's package.yaml: its metadata, then its own CRDs from Explained.
func (r Release) Stream(repository string, member family.Member) ([]byte, error) {
	stream, err := r.Metadata(repository, member)
	if err != nil {
		return nil, err
	}
	for _, file := range member.CRDs {
		crd, err := os.ReadFile(filepath.Join(repository, Explained, "crds", file))
		if err != nil {
			return nil, fmt.Errorf("cannot read a CRD of %s, which `make explain` writes: %w", member.Package, err)
		}
		stream = fmt.Appendf(stream, "---\n%s\n", bytes.TrimSpace(bytes.TrimPrefix(crd, []byte("---\n"))))
	}
	return stream, nil
}

// Metadata returns the first document of a member's Stream.
func (r Release) Metadata(repository string, member family.Member) ([]byte, error) {
	tmpl, err := template.ParseFiles(filepath.Join(repository, metadataTemplate))
	if err != nil {
		return nil, fmt.Errorf("cannot read the packages' metadata: %w", err)
	}
	var metadata bytes.Buffer
	err = tmpl.Execute(&metadata, struct {
		Release
		family.Member
		Family    string
		IsService bool
		IsEntra   bool
	}{r, member, family.Package(family.Root), member.Name != family.Root, member.Name == family.Entra})
	return metadata.Bytes(), err
}
