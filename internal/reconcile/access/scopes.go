package access

import (
	"regexp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

var (
	// armID finds an ID in all the spellings that one of azurerm's parsers takes. A
	// subscription's length tells it from a path such as /subscriptions/new.
	armID = regexp.MustCompile(`(?is)^\s*(?:[a-z]+://[^/]*)?/*((?:subscriptions/+[^/]{32}|providers/+Microsoft\.Management/+managementGroups/).*)`)
	// container matches the IDs of a subscription, a resource group and a management group.
	container = regexp.MustCompile(`^(/subscriptions/[^/]+(/resourcegroups/[^/]+)?|/providers/microsoft\.management/managementgroups/[^/]+)$`)
	// catalogued matches what is defined for a whole subscription or management group, as roles and policies are.
	catalogued = regexp.MustCompile(`^(/subscriptions|/providers/microsoft\.management/managementgroups)/[^/]+/providers/`)
	role       = regexp.MustCompile(`(?i)/providers/Microsoft\.Authorization/roleDefinitions/[^/]+$`)
)

// Scopes are where one object may reach.
type Scopes struct {
	Kind   *kind.Kind
	Object managed.Object
	// Allowed is its configuration's list. It is nil if there is no limit.
	Allowed []string
}

// Covers reports whether objects may manage what lies at an ID of Resource Manager's.
func (s Scopes) Covers(id string) bool { return s.Allowed == nil || s.holds(id, container.MatchString) }

func (s Scopes) mayName(id string) bool {
	return s.holds(id, func(string) bool { return true }) || (isPlain(canonical(id)) && catalogued.MatchString(canonical(id)))
}

// holds reports whether an ID is, or lies in, an allowed scope that counts.
func (s Scopes) holds(id string, counts func(scope string) bool) bool {
	id = canonical(id)
	// A management group's link to a subscription moves that subscription.
	if member := kind.Segment(id, "subscriptions"); member != "" && strings.HasPrefix(id, "/providers/") && !s.holds("/subscriptions/"+member, counts) {
		return false
	}
	return isPlain(id) && slices.ContainsFunc(s.Allowed, func(scope string) bool {
		scope = canonical(scope)
		return scope != "" && counts(scope) && strings.HasPrefix(id+"/", scope+"/")
	})
}

func canonical(id string) string { return strings.TrimSuffix(strings.ToLower(id), "/") }

// isPlain reports whether an ID leads where its start says. Of two resource groups in
// one, some of azurerm's parsers take the last.
func isPlain(id string) bool {
	rest := strings.TrimPrefix(id, kind.Through(id, "resourcegroups"))
	return kind.CheckID(id) == nil && kind.Through(rest, "resourcegroups") == ""
}

// VetResource fails unless the object may manage the resource with one of azurerm's IDs. The home
// of an item in a data plane is for the caller to find, and to pass in its place.
func (s Scopes) VetResource(id string) error {
	if s.Allowed == nil {
		return nil
	}
	if id == "" {
		return s.refuse("its resource is not known to be in")
	}
	// A link has several IDs, the first of which is written to. A role is where its scope is.
	parts := strings.Split(id, "|")
	if len(parts) > 1 && role.MatchString(parts[0]) {
		parts = parts[1:]
	}
	if !s.Covers(parts[0]) {
		return s.refuse(parts[0] + " is outside")
	}
	for _, part := range parts[1:] {
		if id := idIn(part); id != "" && !s.mayName(id) {
			return s.refuse(id + " is outside")
		}
	}
	return nil
}

// VetArguments fails if a resource's values name something that the object may not reach.
// Azure would join, copy, assign or grant it with the configuration's rights.
func (s Scopes) VetArguments(arguments values.Block) error {
	if s.Allowed == nil {
		return nil
	}
	for f := range s.Kind.Fields.All() {
		if !f.Argument || f.IsBlock() || f.Sensitive || f.Schema.Type == schema.TypeMap {
			continue
		}
		parent, _ := values.Split(f.Path)
		for _, b := range values.BlocksAt(arguments, parent) {
			for _, text := range values.Strings(b[f.Name]) {
				if f.Path == s.Kind.Declared.Gathers {
					text = "/subscriptions/" + text
				}
				if id := idIn(text); id != "" && !s.mayName(id) {
					return s.refuse(s.Kind.ManifestPath(f.Path) + " names " + id + ", which is outside")
				}
			}
		}
	}
	return nil
}

// VetWrites fails for a kind whose writes may reach anywhere.
func (s Scopes) VetWrites() error {
	if s.Allowed != nil && s.Kind.Declared.Deploys {
		return s.refuse("its template could reach beyond")
	}
	return nil
}

// VetObserved is for a role, which is one for all its scopes, whichever of them it is read at.
func (s Scopes) VetObserved(id string, observed values.Block) error {
	if first, _, linked := strings.Cut(id, "|"); !linked || !role.MatchString(first) {
		return nil
	}
	return s.VetArguments(observed)
}

// idIn returns the ID that a text is, or "".
func idIn(text string) string {
	if m := armID.FindStringSubmatch(text); m != nil {
		return "/" + strings.TrimSpace(m[1])
	}
	return ""
}

func (s Scopes) refuse(what string) error {
	return refusal(s.Object, "%s spec.allowedScopes of %s", what, s.Object.Config().Either())
}
