package derive

import (
	"slices"
	"strings"

	"github.com/gobuffalo/flect"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// Collection returns the collection that a resource's IDs end in, or "" if it can't be a parent.
func (a *Azurerm) Collection(name string) string {
	r := a.resources[name]
	if id, ok := parseID(r.sample); ok && id.scope() < len(id) && r.argument(declare.NameArgument) != nil {
		return id[len(id)-1].key
	}
	return ""
}

// Pairs returns the ways in which one resource holds another. The child's ID must be the
// parent's or lie under it, and a field of the parent must have its name and members.
// A child that is given the parent's ID and takes it for its own makes a pair without such a field too.
func (a *Azurerm) Pairs(parentName, childName string) (pairs []declare.Pair) {
	pair := declare.Pair{Parent: parentName, Child: childName, Under: a.Collection(parentName)}
	if pair.Under == "" || parentName == childName {
		return nil
	}
	parent, child := a.resources[parentName], a.resources[childName]
	sample := child.sample
	if sample == "" && len(child.page.imports) > 0 {
		sample = child.page.imports[0] // Only its form counts here.
	}
	ids, named := strings.Split(sample, "|"), child.argument(declare.NameArgument) != nil
	// A named resource with the parent's ID is another sort of it.
	if !slices.ContainsFunc(ids, func(id string) bool {
		return depth(parent.sample, id) > 0 || (depth(parent.sample, id) == 0 && !named)
	}) {
		return nil
	}
	for f := range parent.fields.Arguments() {
		if key, holds := holdsChild(f, child); holds && isNamedAfter(f, parentName, childName) {
			pair.Path, pair.Key = f.Path, key
			pairs = append(pairs, pair)
		}
	}
	given := slices.ContainsFunc(child.fields, func(f *kind.Field) bool { return child.argument(f.Name) != nil && takesOnly(f, parent.sample) })
	if pairs == nil && given && depth(parent.sample, ids[0]) == 0 {
		return []declare.Pair{pair}
	}
	return pairs
}

// depth returns by how many names the type of one ID lies under that of another, or -1.
func depth(outer, inner string) int {
	above, _ := parseID(outer)
	below, _ := parseID(inner)
	if len(below) < len(above) || below[:len(above)].shape() != above.shape() {
		return -1
	}
	return len(below) - len(above)
}

// isNamedAfter reports whether the child's name has a field's last word, and its or the parent's name the others.
func isNamedAfter(f *kind.Field, parent, child string) bool {
	words := func(name string) []string {
		all := strings.Split(name, "_")
		for i, word := range all {
			all[i] = flect.Singularize(word)
		}
		return all
	}
	own, both := words(f.Name), words(parent+"_"+child)
	return slices.Contains(words(child), own[len(own)-1]) && !slices.ContainsFunc(own, func(word string) bool { return !slices.Contains(both, word) })
}

// holdsChild reports whether a field has a child's form, and by what key a list has it.
func holdsChild(f *kind.Field, child *resource) (key map[string]string, holds bool) {
	takes := func(name string) bool {
		argument := child.fields.Find(name)
		return argument != nil && argument.Argument
	}
	var members, shared int
	for member := range f.Fields.Arguments() {
		if members++; takes(member.Name) {
			shared++
		}
	}
	switch named := takes(declare.NameArgument); {
	case f.Schema.ForceNew || 2*shared < members:
		return nil, false
	case f.Single:
		return nil, !named
	case f.IsBlock():
		key = itemKey(f, child)
		return key, len(key) > 0
	case f.IsList() && child.argument(flect.Singularize(f.Name)) != nil:
		return map[string]string{"": flect.Singularize(f.Name)}, true
	default:
		return nil, f.IsList() && !named && takes(f.Name)
	}
}

// itemKey is the name, else the required members and the IDs that the child can't change. A
// tenant tells no two principals apart, and either kind's spec may leave it unset.
func itemKey(list *kind.Field, child *resource) map[string]string {
	if list.Fields.Find(declare.NameArgument) != nil && child.argument(declare.NameArgument) != nil {
		return map[string]string{declare.NameArgument: declare.NameArgument}
	}
	key := map[string]string{}
	for member := range list.Fields.Arguments() {
		for f := range child.fields.Arguments() {
			same := f.Name == member.Name || f.Name == list.Name+"_"+member.Name
			if same && f.Name != conventions.Tenant && f.Schema.ForceNew && !f.IsCollection() && (member.Schema.Required || strings.HasSuffix(member.Name, "_id")) {
				key[member.Name] = f.Name
			}
		}
	}
	return key
}
