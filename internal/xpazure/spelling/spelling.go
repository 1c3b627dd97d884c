// Package spelling finds the name that a misspelt one was meant to be.
package spelling

import (
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

var separators = strings.NewReplacer("_", "", "-", "")

// Closest returns the name nearest to word, or "" if none is near. Letter case,
// underscores and hyphens don't count.
func Closest(word string, names []string) string {
	fold := func(s string) string { return strings.ToLower(separators.Replace(s)) }
	word = fold(word)
	closest, limit := "", min(1+len(word)/4, 4)
	for _, name := range slices.Sorted(slices.Values(names)) {
		if distance := levenshtein.Distance(word, fold(name), nil); distance <= limit {
			closest, limit = name, distance-1
		}
	}
	return closest
}

// Hint is the end of a message that suggests a name, or "" for none.
func Hint(name string) string {
	if name == "" {
		return ""
	}
	return "; did you mean " + name + "?"
}
