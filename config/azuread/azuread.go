// Package azuread declares the kinds of provider-azuread. A plugin tells nothing of its IDs, conflicts or
// replacements, so these are from its source.
package azuread

import (
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	. "github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return slices.Concat(applications(), principals(), directory(), roles(), policies(), governance())
}

// Shared returns the conventions that hold for all of them.
func Shared() Conventions {
	return Conventions{
		Fields: []Convention{
			{Names: []string{"*_date", "*_date_time", "starting_on"}, Habit: Habit{Time: true}},
			{Names: []string{"user_principal_name", "user_email_address", "mail"}, Habit: Habit{Caseless: true}},
		},
		// Graph's replicas mostly agree within seconds.
		Lag: 2 * time.Minute,
	}
}

const exampleID = "11111111-1111-4111-8111-111111111111"

// objectID fills a field with the bare ID of a directory object.
func objectID(path, resource string) Option {
	return All(Ref(path, resource, Reads("object_id")), Respelt(strings.ToLower, path))
}

// pathIn is for an argument that holds an ID in a collection. It also takes the bare form of azuread 2, and of an external name.
func pathIn(collection, path string) Option {
	return Respelt(func(id string) string {
		if uuid.Validate(id) == nil {
			return collection + id
		}
		return id
	}, path)
}

// named is the clue for a resource that only its display name tells from others.
func named(what string) Option { return LookFor(what + " named {display_name} and made then") }

// renamed is named for a resource that the plugin gives another name for a moment.
func renamed(what string) Option {
	return LookFor(what + " made then, and named {display_name} or by a stand-in that ends in a UUID. Others may have that name too")
}

func has(path string) func(values.Block) bool {
	return func(observed values.Block) bool { return !values.IsZero(values.Get(observed, path)) }
}

// caselessID is for an ID of UUIDs that does not start with a slash.
var caselessID = KeyedBy(strings.ToLower)

var described = ExampleUpdate("description", "Updated")
