package declare

import (
	"cmp"
	"maps"
)

// Derived is what the generator has worked out of a resource from azurerm
// itself. But for Pairs, it holds nothing that the resource's declaration says.
type Derived struct {
	Naming    Naming
	Argument  string
	Templates []string
	Generated string
	Refs      []DerivedRef
	// Pairs include the declared ones, which the generator has completed.
	Pairs []Pair
}

// A DerivedRef is a Reference of the field at Path.
type DerivedRef struct {
	Path, Resource, Reads string
	Incidental            bool
}

// With returns the declaration, completed by what was derived.
func (d Declaration) With(derived Derived) Declaration {
	if derived.Naming != Undeclared {
		d.Identity.Naming, d.Identity.Argument = derived.Naming, derived.Argument
	}
	if derived.Templates != nil {
		d.Identity.Templates, d.Identity.Generated = derived.Templates, cmp.Or(derived.Generated, d.Identity.Generated)
	}
	if derived.Pairs != nil {
		d.Pairs = derived.Pairs
	}
	d.Fields = maps.Clone(d.Fields)
	for _, ref := range derived.Refs {
		var f Field
		if declared := d.Fields[ref.Path]; declared != nil {
			f = *declared
		}
		f.Ref = &Reference{Resource: ref.Resource, Reads: ref.Reads, Incidental: ref.Incidental}
		d.Fields[ref.Path] = &f
	}
	return d
}
