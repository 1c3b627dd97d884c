package route

import (
	"path"
	"strings"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/alias"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/xpazure/packages"
)

var (
	familyPackage, entraPackage = family.Package(family.Root), family.Package(family.Entra)
	// servicePrefix starts the name of every service's package.
	servicePrefix = family.Package("")
)

// A reference names a package, with or without a version. It stays text, as Crossplane matches it as text.
type reference string

// split returns the source, and the digest or else the tag.
func (r reference) split() (source reference, version string) {
	text, digest, pinned := strings.Cut(string(r), "@")
	if at := strings.LastIndex(text, ":"); at > strings.LastIndex(text, "/") {
		text, version = text[:at], text[at+1:]
	}
	if pinned {
		version = digest
	}
	return reference(text), version
}

func (r reference) source() reference {
	source, _ := r.split()
	return source
}

func (r reference) version() string {
	_, version := r.split()
	return version
}

// at returns the same source with another tag or digest.
func (r reference) at(version string) reference {
	if isDigest(version) {
		return r.source() + "@" + reference(version)
	}
	return r.source() + ":" + reference(version)
}

func isDigest(version string) bool { return strings.HasPrefix(version, "sha256:") }

// pkg returns the last part of the source, and registry all before it.
func (r reference) pkg() string      { return path.Base(string(r.source())) }
func (r reference) registry() string { return path.Dir(string(r.source())) }

// organisation returns the host and the first folder. Crossplane lets only packages of one organisation read each other's kinds.
func organisation(registry string) string {
	parts := strings.SplitN(registry, "/", 3)
	return strings.Join(parts[:min(len(parts), 2)], "/")
}

// dependencyName is the name of the Provider that Crossplane creates while the source is not in its Lock.
func (r reference) dependencyName() string {
	_, repository, _ := strings.Cut(string(r.source()), "/")
	return packages.DependencyName(repository)
}

func (r reference) isTakeover() bool { return strings.HasPrefix(r.pkg(), alias.Prefix) }

// isShipped reports whether we have a package of this name.
func (r reference) isShipped() bool {
	member, isService := strings.CutPrefix(r.pkg(), servicePrefix)
	_, exists := catalog.Members[member]
	return r.pkg() == familyPackage || r.pkg() == entraPackage || (isService && exists && family.Package(member) == r.pkg())
}
