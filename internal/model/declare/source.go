package declare

import (
	"path"
	"strings"
)

// A Source says what fills some fields that have no other reference, where that can't be derived.
type Source struct {
	// Fields are patterns of the form "resource:path" or "path", in which "*" stands for any text.
	// The resource lacks "azurerm_", and the path may leave out the blocks at its start.
	Fields []string
	// Resource is the usual target, or "" if there is none. Reads is as in a Reference.
	Resource, Reads string
	// Why, if it is set, is the reason why no reference can fill the fields.
	Why string
}

// IDOf gives fields a reference to the ID of a resource.
func IDOf(resource string, fields ...string) Source { return ValueOf(resource, ReadID, fields...) }

// ValueOf gives fields a reference to another value of a resource.
func ValueOf(resource, reads string, fields ...string) Source {
	return Source{Fields: fields, Resource: resource, Reads: reads}
}

// PartOf is for the ID of something inside a resource that has no kind of its own. The user's fieldPath says which.
func PartOf(resource string, fields ...string) Source { return ValueOf(resource, ReadPath, fields...) }

// AnyID gives fields a reference with no usual target, so that each use names a kind.
func AnyID(fields ...string) Source { return IDOf("", fields...) }

// NoSource states why no reference can fill fields.
func NoSource(why string, fields ...string) Source { return Source{Fields: fields, Why: why} }

// Match returns the first of the source's patterns that a field fits, or "".
func (s Source) Match(resource, field string) string {
	matches := func(pattern, text string) bool {
		ok, _ := path.Match(pattern, text) // One that is malformed fits nothing, which the generator reports.
		return ok
	}
	for _, pattern := range s.Fields {
		of, at, qualified := strings.Cut(pattern, ":")
		if !qualified {
			of, at = "*", pattern
		}
		if matches(of, strings.TrimPrefix(resource, "azurerm_")) && (matches(at, field) || matches("*."+at, field)) {
			return pattern
		}
	}
	return ""
}
