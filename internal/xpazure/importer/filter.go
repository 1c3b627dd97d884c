package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const groupType = "microsoft.resources/resourcegroups"

// A Filter takes the resources that have all of its tags and any of its types. The zero value takes all.
type Filter struct {
	tags []tag
	// types are in lower case.
	types []string
}

type tag struct {
	key, value string
	hasValue   bool
}

var typeForm = regexp.MustCompile(`^\w[\w-]*(\.[\w-]+)+(/[\w.-]+)+$`)

// ParseFilter takes tags as KEY or KEY=VALUE, and types as NAMESPACE/TYPE.
func ParseFilter(tags, types []string) (Filter, error) {
	var f Filter
	for _, text := range tags {
		var t tag
		if t.key, t.value, t.hasValue = strings.Cut(text, "="); strings.TrimSpace(t.key) == "" {
			return Filter{}, fmt.Errorf("cannot use --tag %q: it has no key; write KEY or KEY=VALUE", text)
		}
		f.tags = append(f.tags, t)
	}
	for _, text := range types {
		name := strings.ToLower(strings.Trim(text, " /"))
		if !typeForm.MatchString(name) {
			return Filter{}, fmt.Errorf("cannot use --type %q: write Azure's name for it, as in Microsoft.Storage/storageAccounts", text)
		}
		f.types = append(f.types, name)
	}
	return f, nil
}

// IsZero reports whether the filter takes all.
func (f Filter) IsZero() bool { return len(f.tags)+len(f.types) == 0 }

// takes compares as Azure does: a tag's value in its letter case, and all else in any.
func (f Filter) takes(id string, tags any) bool {
	held, _ := tags.(values.Block)
	lacks := func(t tag) bool {
		for key, value := range held {
			if strings.EqualFold(key, t.key) && (!t.hasValue || value == t.value) {
				return false
			}
		}
		return true
	}
	return (len(f.types) == 0 || slices.Contains(f.types, typeOf(id))) && !slices.ContainsFunc(f.tags, lacks)
}

// leadsThrough reports whether one of the types lies below a resource's, as subnets do below a network.
func (f Filter) leadsThrough(id string) bool {
	return slices.ContainsFunc(f.types, func(name string) bool { return strings.HasPrefix(name, typeOf(id)+"/") })
}

// concerns reports whether a resource is of one of the types, or on the way to one.
func (f Filter) concerns(id string) bool {
	return slices.Contains(f.types, typeOf(id)) || f.leadsThrough(id)
}

// queries returns the $filter of each listing that it takes to find the resources, or their outermost parents.
// Tags are compared here instead: Azure filters by only one, never along with a type, and then returns none.
func (f Filter) queries() []string {
	if len(f.types) == 0 {
		return []string{""}
	}
	var all []string
	for _, name := range f.types {
		if name != groupType {
			all = append(all, declare.Equals("resourceType", strings.Join(strings.Split(name, "/")[:2], "/")))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

// typeOf returns the type of the resource with an ID, in lower case.
func typeOf(id string) string {
	if isGroup(id) {
		return groupType
	}
	var name string
	segments := strings.Split(strings.ToLower(id), "/")
	for i := 1; i+1 < len(segments); i += 2 {
		if name += "/" + segments[i]; segments[i] == "providers" {
			name = segments[i+1]
		}
	}
	return name
}
