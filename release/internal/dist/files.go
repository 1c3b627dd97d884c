package dist

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/providerazure/provider-azure/release/internal/archive"
)

const folder = "dist"

// The extensions of the files that a binary has for each platform.
const (
	packageExtension = ".xpkg"
	imageExtension   = ".image.tar"
	archiveExtension = ".tar.gz"
	sbomExtension    = ".cdx.json"
)

// The files that a release has once. The star is the version.
const (
	schemasFile   = "schemas_*.tar.gz"
	policiesFile  = "admission_*.tar.gz"
	kustomizeFile = "kustomize_*.tar.gz"
	sbomsFile     = "sboms_*.tar.gz"
	digestsFile   = "digests_*.txt"
	checksumsFile = "checksums_*.txt"
	signatureFile = "checksums_*.txt.sigstore.json"
)

// WriteSBOMs gathers the version's SBOMs in one archive, and returns its path.
func (d Dist) WriteSBOMs() (string, error) {
	paths, err := d.platformFiles(sbomExtension)
	if err != nil {
		return "", err
	}
	var entries []archive.Entry
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		entries = append(entries, archive.File(filepath.Base(path), 0o644, content))
	}
	return writeTarGz(d.sharedPath(sbomsFile), entries)
}

// WriteChecksums lists the version's files as sha256sum does, and returns the list's path.
func (d Dist) WriteChecksums() (string, error) {
	paths, err := d.platformFiles("")
	if err != nil {
		return "", err
	}
	for _, file := range []string{policiesFile, digestsFile, kustomizeFile, sbomsFile, schemasFile} {
		if _, err := os.Stat(d.sharedPath(file)); !os.IsNotExist(err) {
			paths = append(paths, d.sharedPath(file))
		}
	}
	var list []byte
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		list = fmt.Appendf(list, "%x  %s\n", sha256.Sum256(content), filepath.Base(path))
	}
	path := d.sharedPath(checksumsFile)
	return path, write(path, list)
}

// Assets returns the files for the release's page, relative to the repository, and
// fails if one is missing. Their number doesn't grow with the family: packages
// and images are in the registry, and the SBOMs in one archive.
func (d Dist) Assets() ([]string, error) {
	paths, err := d.platformFiles(archiveExtension)
	if err != nil {
		return nil, err
	}
	for _, file := range []string{schemasFile, policiesFile, kustomizeFile, sbomsFile, digestsFile, checksumsFile, signatureFile} {
		paths = append(paths, d.sharedPath(file))
	}
	for i, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("the release is not complete before `make package push sign`: %w", err)
		}
		paths[i] = filepath.Join(folder, filepath.Base(path))
	}
	return paths, nil
}

// platformFiles returns the paths of the version's files for any platform that
// end in an extension. It fails if there are none.
func (d Dist) platformFiles(extension string) ([]string, error) {
	dir := filepath.Join(d.Repository, folder)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if strings.Contains(entry.Name(), "_"+d.Version+"_") && strings.HasSuffix(entry.Name(), extension) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	if paths == nil {
		return nil, fmt.Errorf("%s holds no *_%s_*%s, which `make package` writes", dir, d.Version, extension)
	}
	return paths, nil
}

func (d Dist) path(name string, platform v1.Platform, extension string) string {
	return filepath.Join(d.Repository, folder, strings.Join([]string{name, d.Version, platform.OS, platform.Architecture}, "_")+extension)
}

func (d Dist) sharedPath(file string) string {
	return filepath.Join(d.Repository, folder, strings.Replace(file, "*", d.Version, 1))
}

func writeTarGz(path string, entries []archive.Entry) (string, error) {
	content, err := archive.TarGz(entries...)
	if err != nil {
		return "", err
	}
	return path, write(path, content)
}

func write(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}
