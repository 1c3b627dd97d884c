package packages

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/family"
)

// A mention is a kind that a source names. It has no kind, or no group, if that cannot be told.
type mention struct {
	schema.GroupKind

	line int
	// links are the names of the references and selectors in the source, in lower case.
	links sets.Set[string]
}

// A sighting is a mention at an offset of its source.
type sighting struct {
	schema.GroupKind

	offset int
}

func sight(group, kind string, offset int) sighting {
	return sighting{schema.GroupKind{Group: group, Kind: kind}, offset}
}

var (
	comment  = regexp.MustCompile(`(?m)^[ \t]*(#|//).*$|(?s)\{\{-? ?/\*.*?\*/ ?-?\}\}`)
	linkName = regexp.MustCompile(`\w+(Refs?|Selector)\b`)
)

// mentions returns the family's kinds in the source of a composition function, each once.
// It reads the text and runs nothing.
func mentions(source string) []mention {
	if !strings.Contains(source, "azure") && !strings.Contains(source, "apiVersion") {
		return nil
	}
	source = comment.ReplaceAllStringFunc(source, func(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) })
	sightings := slices.Concat(literals(source), imported(source))
	slices.SortStableFunc(sightings, func(a, b sighting) int { return a.offset - b.offset })

	links := sets.New[string]()
	for _, name := range linkName.FindAllString(source, -1) {
		links.Insert(strings.ToLower(name))
	}
	var found []mention
	seen, line, counted := sets.New[schema.GroupKind](), 1, 0
	for _, s := range sightings {
		line, counted = line+strings.Count(source[counted:s.offset], "\n"), s.offset
		if !seen.Has(s.GroupKind) {
			seen.Insert(s.GroupKind)
			found = append(found, mention{s.GroupKind, line, links})
		}
	}
	return found
}

// shipped returns the kinds of each of the family's API groups, by their names in lower case.
var shipped = sync.OnceValue(func() map[string]map[string]string {
	var all []schema.GroupVersionKind
	for _, entry := range catalog.Entries() {
		all = append(all, entry.GVK(false), entry.GVK(true))
	}
	for _, config := range slices.Concat(configuration.Kinds(family.Domain), configuration.Kinds(family.EntraDomain)) {
		all = append(all, config.GVK(), config.UsageKind())
	}
	groups := map[string]map[string]string{}
	for _, gvk := range all {
		if groups[gvk.Group] == nil {
			groups[gvk.Group] = map[string]string{}
		}
		groups[gvk.Group][strings.ToLower(gvk.Kind)] = gvk.Kind
	}
	return groups
})

func ships(group, kind string) bool {
	return kind != "" && shipped()[group][strings.ToLower(kind)] == kind
}

// submatch returns a group of a match that is given by its offsets.
func submatch(text string, match []int, group int) string {
	return text[max(match[2*group], 0):max(match[2*group+1], 0)]
}
