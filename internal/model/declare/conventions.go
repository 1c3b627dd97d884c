package declare

import (
	"path"
	"slices"
)

// NameArgument holds the name of a resource, or of an item in a list of blocks.
const NameArgument = "name"

// Conventions hold for every resource of a provider.
type Conventions struct {
	Fields []Convention
	Homes  []Home
}

// A Convention gives a habit to the fields, at any depth, whose names match one of its patterns.
type Convention struct {
	// Names are patterns as path.Match takes them.
	Names []string
	Habit
}

// A Habit is how Azure treats a field's values.
type Habit struct {
	// Caseless says that letter case makes no difference to a value, and
	// CaselessKeys that it makes none to a map's keys.
	Caseless, CaselessKeys bool
	// Region says that "West Europe" is "westeurope".
	Region bool
	// LinkKeys starts the keys with which Azure ties a resource to another.
	LinkKeys string
	// IDIn is a collection that every ID in the field lies in, whatever its validator says.
	IDIn string
}

// HabitOf returns the habit of the first convention that matches a field's name.
func (c Conventions) HabitOf(name string) Habit {
	matches := func(pattern string) bool {
		ok, _ := path.Match(pattern, name) // A malformed pattern matches nothing.
		return ok
	}
	for _, convention := range c.Fields {
		if slices.ContainsFunc(convention.Names, matches) {
			return convention.Habit
		}
	}
	return Habit{}
}
