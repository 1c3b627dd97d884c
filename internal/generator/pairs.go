package generator

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/generator/vet"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// pairKinds gives each pair, derived or declared, to both its kinds. A provider sees only
// its own objects, so both are of one member.
func (r *run) pairKinds() error {
	var mistakes []error
	all := map[string][]declare.Pair{}
	for _, m := range r.members {
		for _, child := range m.Kinds {
			for _, parent := range m.Kinds {
				pairs, err := r.pairsOf(parent, child)
				all[parent.Resource] = append(all[parent.Resource], pairs...)
				all[child.Resource] = append(all[child.Resource], pairs...)
				mistakes = append(mistakes, err)
			}
			parents := slices.Clone(child.Declared.Unpaired)
			for _, p := range child.Declared.Pairs {
				parents = append(parents, p.Parent)
			}
			for _, name := range parents {
				if parent := r.kinds[name]; parent == nil || parent.Member != m.Name || r.azurerm.Collection(name) == "" {
					mistakes = append(mistakes, kind.Mistake(child.Declared, "%s can't be its parent: it is no named resource of the same package; remove the declaration", name))
				}
			}
		}
	}
	for resource, pairs := range all {
		derived := r.derived[resource]
		derived.Pairs, r.kinds[resource].Declared.Pairs = pairs, pairs
		r.derived[resource] = derived
	}
	return errors.Join(mistakes...)
}

func (r *run) pairsOf(parent, child *kind.Kind) ([]declare.Pair, error) {
	derived := r.azurerm.Pairs(parent.Resource, child.Resource)
	declared := slices.DeleteFunc(child.Declared.Parents(), func(p declare.Pair) bool { return p.Parent != parent.Resource })
	var mistakes []error
	for i := range declared {
		declared[i].Under = r.azurerm.Collection(parent.Resource)
		mistakes = append(mistakes, vet.Pair(declared[i], parent, child))
	}
	switch denied := slices.Contains(child.Declared.Unpaired, parent.Resource); {
	case denied && derived == nil:
		return nil, kind.Mistake(child.Declared, "nothing uses NotInlineIn(%q), as no such pair is derived; remove it", parent.Resource)
	case denied:
		return nil, nil
	case len(declared) == 0:
		return derived, nil
	case reflect.DeepEqual(declared, derived):
		return nil, kind.Mistake(child.Declared, "nothing uses its pair with %s, as the same one is derived; remove it", parent.Resource)
	}
	return declared, errors.Join(mistakes...)
}

// pairNotes say, for a kind's page, which other kinds can write what it does.
func (r *run) pairNotes(k *kind.Kind) (notes []string) {
	link := func(of *kind.Kind) string { return fmt.Sprintf("[%s](%s.md)", of.Name, of.FileName()) }
	for _, p := range k.Declared.Pairs {
		if p.Path == "" {
			continue
		}
		parent, child := r.kinds[p.Parent], r.kinds[p.Child]
		field := "`" + strings.TrimPrefix(parent.ManifestPath(p.Path), kind.ForProvider+".") + "`"
		owner, object := "its", link(child)
		if k == child {
			owner, object = link(parent)+"'s", child.Name
		}
		switch field = owner + " " + field; {
		case p.Hidden:
			notes = append(notes, fmt.Sprintf("Any %s keeps %s from changing", object, field))
		case p.Key != nil && parent.Fields.Find(p.Path).IsList():
			notes = append(notes, fmt.Sprintf("Each %s is an item of %s", object, field))
		default:
			notes = append(notes, fmt.Sprintf("%s is the same setting as %s", object, field))
		}
	}
	return notes
}
