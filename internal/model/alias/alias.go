// Package alias names the takeover packages, which Crossplane pulls in place of
// provider-upjet-azure's. They depend on no family package, as the cluster's has
// another name. Their tags meet what Configurations ask of provider-upjet-azure.
package alias

import (
	"fmt"

	"github.com/Masterminds/semver/v3"
)

// Prefix starts the name of every takeover package. They have repositories of their
// own, or a service would take their tags for the newest family package.
const Prefix = "takeover-"

const (
	// major is that of provider-upjet-azure, and firstMinor is above any of its minor versions.
	major, firstMinor      = 2, 100_000
	majors, minorsPerMajor = 100, 1000
)

// Package returns the name of a package's takeover package.
func Package(name string) string { return Prefix + name }

// Tag returns the tag of a version's takeover packages: v2.101002.3 for v1.2.3. Tags sort as their versions do.
func Tag(version string) (string, error) {
	v, err := semver.NewVersion(version)
	if err != nil || "v"+v.String() != version || v.Metadata() != "" {
		return "", fmt.Errorf("the version %q is not of the form v1.2.3 or v1.2.3-rc.1", version)
	}
	if v.Major() >= majors || v.Minor() >= minorsPerMajor {
		return "", fmt.Errorf("the version %q has no takeover tag: its major number must be below %d, and its minor below %d", version, majors, minorsPerMajor)
	}
	return "v" + semver.New(major, firstMinor+v.Major()*minorsPerMajor+v.Minor(), v.Patch(), v.Prerelease(), "").String(), nil
}

// Version is the inverse of Tag. It returns nil for any other tag.
func Version(tag string) *semver.Version {
	v, err := semver.NewVersion(tag)
	if err != nil || v.Major() != major || v.Minor() < firstMinor {
		return nil
	}
	both := v.Minor() - firstMinor
	return semver.New(both/minorsPerMajor, both%minorsPerMajor, v.Patch(), v.Prerelease(), "")
}
