package azuread

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	. "github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A search finds a resource by what Graph keeps unique.
type search struct {
	// in is the collection, and version that of Graph's API. A {field} stands for an argument, or the last segment of one.
	in, version string
	// filter has the properties that Graph can filter by, and match those that only we can, each with its argument.
	filter, match [][2]string
	// id is the plugin's ID up to the item's own. It defaults to the collection.
	id string
}

func (s search) option() Option {
	var by []string
	for _, pair := range slices.Concat(s.filter, s.match) {
		by = append(by, pair[1])
	}
	for _, m := range placeholder.FindAllStringSubmatch(s.in, -1) {
		by = append(by, m[1])
	}
	return FoundBy(s.find, by...)
}

func (s search) find(list Lister, arguments values.Block) (string, error) {
	var terms []string
	for _, pair := range s.filter {
		terms = append(terms, Equals(pair[0], values.String(arguments, pair[1])))
	}
	items, err := list(filled(s.in, arguments), cmp.Or(s.version, "v1.0"), strings.Join(terms, " and "))
	for _, item := range items {
		differs := func(pair [2]string) bool {
			// Graph writes the scope of the whole directory, which an unset one stands for, as "/".
			return !strings.EqualFold(strings.TrimSuffix(values.String(item, pair[0]), "/"), strings.TrimSuffix(values.String(arguments, pair[1]), "/"))
		}
		if !slices.ContainsFunc(slices.Concat(s.filter, s.match), differs) {
			return filled(cmp.Or(s.id, s.in+"/"), arguments) + values.String(item, "id"), nil
		}
	}
	return "", err
}

var placeholder = regexp.MustCompile(`\{(\w+)\}`)

func filled(text string, arguments values.Block) string {
	return placeholder.ReplaceAllStringFunc(text, func(field string) string { return path.Base(values.String(arguments, strings.Trim(field, "{}"))) })
}
