package providers

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// AKS offers every patch up to lastPatch of each minor version in this
// range. A version without a patch starts at defaultPatch, which leaves room
// for a test to upgrade it as Azure would.
const (
	defaultKubernetes       = "1.33"
	firstMinor, lastMinor   = 28, 36
	defaultPatch, lastPatch = 5, 20
)

// A version is Kubernetes 1.minor.patch.
type version struct{ minor, patch int }

func (v version) String() string { return fmt.Sprintf("1.%d.%d", v.minor, v.patch) }
func (v version) alias() string  { return fmt.Sprintf("1.%d", v.minor) }

func (v version) compare(other version) int {
	return cmp.Or(cmp.Compare(v.minor, other.minor), cmp.Compare(v.patch, other.patch))
}

var versionPattern = regexp.MustCompile(`^1\.(\d{1,3})(?:\.(\d{1,3}))?$`)

func parseVersion(text string) (v version, offered bool) {
	parts := versionPattern.FindStringSubmatch(text)
	if parts == nil {
		return v, false
	}
	v.minor, _ = strconv.Atoi(parts[1])
	v.patch, _ = strconv.Atoi(cmp.Or(parts[2], strconv.Itoa(defaultPatch)))
	return v, v.minor >= firstMinor && v.minor <= lastMinor && v.patch <= lastPatch
}

// resolveVersion returns the version that runs after a write asks for
// wanted. running is empty for a create.
func resolveVersion(wanted, running string) (version, *arm.Error) {
	target, offered := parseVersion(wanted)
	now, _ := parseVersion(running)
	switch {
	case wanted == running || wanted == now.alias():
		return now, nil
	case !offered:
		return target, aksError(http.StatusBadRequest, "K8sVersionNotSupported",
			"Kubernetes version %s is not supported. Supported versions are 1.%d to 1.%d.", wanted, firstMinor, lastMinor)
	case running != "" && target.compare(now) < 0:
		return target, aksError(http.StatusBadRequest, "OperationNotAllowed", "Downgrading Kubernetes version %s to %s is not allowed.", running, wanted)
	}
	return target, nil
}

func listPoolVersions(q *arm.Request, cluster *arm.Resource) *arm.Reply {
	control, _ := parseVersion(cluster.Body.Text("properties.currentKubernetesVersion"))
	var versions []arm.Object
	for minor := max(firstMinor, control.minor-3); minor <= control.minor; minor++ {
		for v := (version{minor: minor}); v.patch <= lastPatch && v.compare(control) <= 0; v.patch++ {
			versions = append(versions, arm.Object{"kubernetesVersion": v.String(), "default": v == control})
		}
	}
	return arm.OK(arm.Object{"id": q.ID.String(), "name": "default", "type": q.ID.Type, "properties": arm.Object{"agentPoolVersions": versions}})
}
