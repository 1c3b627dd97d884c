package vet

import (
	"maps"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// Pair checks a declared pair against the fields of its two kinds.
func Pair(p declare.Pair, parent, child *kind.Kind) error {
	f := parent.Fields.Find(p.Path)
	if p.Path != "" && (f == nil || !f.Argument) {
		return kind.Mistake(child.Declared, "%s has no argument %q to hold it; name one that it has", p.Parent, p.Path)
	}
	list := parent.ListOf(p)
	for _, member := range slices.Sorted(maps.Keys(p.Key)) {
		argument, _, _ := strings.Cut(p.Key[member], ":")
		if list == nil || child.Fields.Find(argument) == nil || (member == "") == list.IsBlock() || (member != "" && list.Fields.Find(member) == nil) {
			return kind.Mistake(child.Declared, "the key %s=%s does not fit %q of %s; give a member of that list's items, and an argument of this resource", member, argument, p.Path, p.Parent)
		}
	}
	return nil
}
