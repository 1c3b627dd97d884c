package declare

import (
	"slices"
	"strings"
	"time"

	"github.com/providerazure/provider-azure/internal/model/schema"
)

// NameArgument holds the name of a resource, or of an item in a list of blocks.
const NameArgument = "name"

// Conventions hold for every resource of a provider.
type Conventions struct {
	Fields []Convention
	Homes  []Home
	// UnorderedLists are patterns for the names of lists whose order means nothing.
	UnorderedLists []string
	// Ranks name the whole numbers that, where a list's blocks must have one, take the place of its order.
	Ranks []string
	// Lag is how long after a create reads may still miss the resource, even once one has shown it.
	Lag time.Duration
}

// A Convention gives a habit to the fields, at any depth, whose names match one of its patterns.
type Convention struct {
	// Names are patterns, in which one "*" may stand for any text.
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
	// Time says that a value in RFC 3339's form is an instant, even if the field takes any text.
	Time bool
	// Tenant says that the value is an Entra tenant's ID.
	Tenant bool
	// LinkKeys starts the keys with which Azure ties a resource to another.
	LinkKeys string
	// IDIn is a collection that every ID in the field lies in, whatever its validator says.
	IDIn string
}

// HabitOf returns the habit of the first convention that matches a field's name.
func (c Conventions) HabitOf(name string) Habit {
	for _, convention := range c.Fields {
		if matchesAny(convention.Names, name) {
			return convention.Habit
		}
	}
	return Habit{}
}

// IsUnordered reports whether the order of a list means nothing. Members are those of its blocks, or nil.
func (c Conventions) IsUnordered(name string, members Members) bool {
	return matchesAny(c.UnorderedLists, name) || slices.ContainsFunc(c.Ranks, func(rank string) bool {
		return members[rank] != nil && members[rank].Required && members[rank].Type == schema.TypeInt
	})
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		// This runs for every field at start-up, where path.Match would show.
		start, end, wild := strings.Cut(pattern, "*")
		rest, ok := strings.CutPrefix(name, start)
		return ok && strings.HasSuffix(rest, end) && (wild || rest == "")
	})
}
