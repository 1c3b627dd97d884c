package providers

import (
	"encoding/json"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// constant returns an action that always gives the same JSON object.
func constant(reply string) arm.Action {
	body := arm.JSON(reply)
	return func(*arm.Request, *arm.Resource) *arm.Reply { return arm.OK(body) }
}

// keys returns an action that gives a JSON object in which {primary} and {secondary} stand
// for the resource's two keys, {name} for its name, and {top} for that of its outermost parent.
func keys(reply string) arm.Action {
	arm.JSON(reply) // A malformed one is found at the start.
	return func(_ *arm.Request, r *arm.Resource) *arm.Reply {
		r.Hidden.Default("primary", randomKey(32))
		r.Hidden.Default("secondary", randomKey(32))
		return arm.OK(arm.JSON(strings.NewReplacer(
			"{primary}", r.Hidden.Text("primary"), "{secondary}", r.Hidden.Text("secondary"), "{name}", inJSON(r.ID.Name), "{top}", inJSON(r.ID.Top().Name),
		).Replace(reply)))
	}
}

// inJSON escapes text for a place between the quotes of a JSON string.
func inJSON(text string) string {
	quoted, _ := json.Marshal(text) // Any string can be encoded.
	return string(quoted[1 : len(quoted)-1])
}

// nameAvailable returns the checkNameAvailability route of a type whose names are unique in the cloud.
func nameAvailable(typeName string) arm.Handler {
	return func(q *arm.Request) *arm.Reply {
		if name := q.Input.Text("name"); len(q.Store.Named(typeName, name)) > 0 {
			return arm.OK(arm.Object{"nameAvailable": false, "reason": "AlreadyExists", "message": "The name '" + name + "' is already in use."})
		}
		return arm.OK(arm.Object{"nameAvailable": true})
	}
}
