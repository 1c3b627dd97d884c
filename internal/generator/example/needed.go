package example

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// needed returns the paths of the fields that a kind's example sets, given the values that are declared for it.
func needed(k *kind.Kind, declared declare.With) map[string]bool {
	set := map[string]bool{}
	add := func(path string) {
		for ; path != ""; path, _ = values.Split(path) {
			set[path] = true
		}
	}
	for f := range k.Fields.All() {
		inID := slices.Contains(k.IDArguments(), f.Path) && f.Path != k.Declared.Identity.Generated
		if declared[f.Path] != nil || f.IsName || f.Required || inID {
			add(f.Path)
		}
	}
	for size := -1; size != len(set); {
		size = len(set)
		for f := range k.Fields.All() {
			if parent, _ := values.Split(f.Path); f.Argument && f.Former == nil && (parent == "" || set[parent]) {
				for _, path := range demands(k, f, set) {
					add(path)
				}
			}
		}
	}
	return set
}

// demands returns what azurerm's rules for one field ask for, given the fields that are set.
func demands(k *kind.Kind, f *kind.Field, set map[string]bool) (paths []string) {
	if f.Schema.Required && f.CreateDefault == nil {
		paths = append(paths, f.Path)
	}
	if set[f.Path] {
		paths = append(paths, offered(k, f.Schema.RequiredWith)...)
	}
	for _, keys := range [][]string{f.Schema.ExactlyOneOf, f.Schema.AtLeastOneOf} {
		if choices := offered(k, keys); len(choices) > 0 && !set[f.Path] && !slices.ContainsFunc(choices, func(path string) bool { return set[path] }) {
			paths = append(paths, choices[0])
		}
	}
	return paths
}

// offered returns those of the paths that the API has.
func offered(k *kind.Kind, keys []string) (paths []string) {
	for _, key := range keys {
		if f := k.Fields.Find(key); f != nil && f.Former == nil {
			paths = append(paths, f.Path)
		}
	}
	return paths
}
