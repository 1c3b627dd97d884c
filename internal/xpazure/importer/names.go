package importer

import (
	"cmp"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// objectName turns any text into the name of an object, or into "".
func objectName(text string) string {
	name := notInName.ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(name[:min(len(name), validation.DNS1123LabelMaxLength)], "-")
}

// azureName is the resource's own name, or "" if only its parent has one.
func (r *resource) azureName() string {
	return values.String(r.Arguments, cmp.Or(r.kind.Declared.Identity.Argument, "name"))
}

// parentName is the last name in the ID that is not the resource's own.
func (r *resource) parentName() string {
	arm, _, _ := strings.Cut(r.ID, "|")
	segments := strings.Split(arm, "/")
	last := len(segments) - 1
	if r.azureName() != "" {
		last -= 2
	}
	for ; last > 0; last -= 2 {
		if !strings.EqualFold(segments[last-1], "providers") && segments[last] != "default" {
			return segments[last]
		}
	}
	return ""
}

// assignNames gives each resource a name that no other of its kind has: its
// name in Azure, else that with its parent's, else with its group's too, else with a digest of its ID.
func assignNames(resources []*resource) {
	ways := []func(*resource) string{
		func(r *resource) string { return objectName(cmp.Or(r.azureName(), r.parentName())) },
		func(r *resource) string { return objectName(r.parentName() + "-" + r.azureName()) },
		func(r *resource) string {
			return objectName(kind.Segment(r.ID, "resourceGroups") + "-" + r.parentName() + "-" + r.azureName())
		},
	}
	for _, r := range resources {
		r.name = strings.TrimPrefix(ways[0](r)+"-", "-") + objectName(diff.Digest(strings.ToLower(r.ID)))
	}
	taken := map[[2]string]int{}
	for _, way := range ways {
		for _, r := range resources {
			taken[[2]string{r.kind.Resource, way(r)}]++
		}
		var rest []*resource
		for _, r := range resources {
			if name := way(r); name != "" && taken[[2]string{r.kind.Resource, name}] == 1 {
				r.name = name
			} else {
				rest = append(rest, r)
			}
		}
		resources = rest
	}
}
