package graph

import (
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A collection states how one kind of object differs from the generic store.
type collection struct {
	// path is where the objects are, such as "applications" or "applications/*/federatedIdentityCredentials".
	path string
	// betaPath is a second place where /beta has them.
	betaPath string
	// kind is the OData type, without its namespace.
	kind string
	// inDirectory objects are also found under /directoryObjects.
	inDirectory bool
	// abstract says that a create names one of several types, which replies then name too.
	abstract bool
	// transient objects are returned by their create and not kept.
	transient bool
	// refuses lists the methods that are not allowed.
	refuses []string
	// alternateKey is a property that a path may have in place of the ID.
	alternateKey string
	// newID chooses an ID. The default is a GUID.
	newID func(input arm.Object) string

	// defaults fill what is missing or null.
	defaults arm.Object
	// required properties can't be missing, null or empty.
	required []string
	// readOnly properties are disregarded in a write, and immutable ones are refused if they differ.
	readOnly, immutable []string
	// references are properties with the ID of a directory object, which must exist and whose deletion deletes this one.
	references []string
	// created and modified are the properties that hold those times.
	created, modified string

	// summary, if set, is all that /v1.0 returns without $select.
	summary []string
	// selectOnly properties are returned only with $select, and betaOnly ones are unknown to /v1.0.
	selectOnly, betaOnly []string

	links []link
	// actions are keyed by method and name, such as "POST addPassword".
	actions map[string]action

	// builtIn returns the objects that every tenant starts with.
	builtIn func() []arm.Object
	// prepare refuses or completes a write before it is stored, and stored follows it.
	prepare func(*write) *arm.Error
	stored  func(*write)
	// guard refuses a delete.
	guard func(*call, *object) *arm.Error
}

// An action serves one path below an object.
type action func(*call, *object) (*arm.Reply, *arm.Error)

// collection returns the row with a path in any letter case, or nil.
func (s *Service) collection(path string) *collection {
	return first(s.collections, func(row *collection) bool { return strings.EqualFold(row.path, path) })
}

func first[T any](list []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return list[i]
	}
	return nil
}

func containsFold(list []string, s string) bool {
	return slices.ContainsFunc(list, func(other string) bool { return strings.EqualFold(other, s) })
}

// withNulls parses a literal, and adds the properties that are null by default, which spaces separate.
func withNulls(literal, names string) arm.Object {
	o := arm.JSON(literal)
	for name := range strings.FieldsSeq(names) {
		o.Set(name, nil)
	}
	return o
}
