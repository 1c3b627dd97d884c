// Package mangle does to the replies about any type what Azure is known to do to those about some.
// It respells IDs and locations, reorders sets, adds empty lists and unknown fields, and leaves out
// secrets. None of that changes what a resource is, so no client may answer it with a write. One
// reply is always mangled in the same way.
package mangle

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// volumePath is what NetApp calls a volume's path. It is no secret.
const volumePath = "creationToken"

var (
	// documents are the properties whose content is the user's, which Azure stores as it is given.
	documents = []string{"tags", "metadata", "parameters", "definition", "policyRule", "settings", "lenses", "template", "value"}
	// emptyLists are those that recordings show in the properties of several types, though no write had them.
	emptyLists = []string{"privateEndpointConnections", "sharedPrivateLinkResources", "ipTags", "customDomains", "allowedFqdnList", "ipRules", "virtualNetworkRules"}

	references = regexp.MustCompile(`(?i)(ids?|scopes?|identities)$`)
	secrets    = regexp.MustCompile(`(?i)(password|secret|token|(access|account|shared|api)key|connectionString)$`)
)

// Reply returns the body of a reply as it is to be sent. Those of actions, such as listKeys, and errors stay.
func Reply(q *arm.Request, reply *arm.Reply) []byte {
	var body arm.Object
	if q.Method == http.MethodPost || reply.Status >= http.StatusMultipleChoices || json.Unmarshal(reply.Body, &body) != nil {
		return reply.Body
	}
	if page, isPage := body["value"].([]any); isPage && body["id"] == nil {
		slices.Reverse(page)
		for _, item := range body.Objects("value") {
			resource(item)
		}
	} else {
		resource(body)
	}
	return arm.OK(body).Body
}

func resource(body arm.Object) {
	// The properties of some settings are a map of the user's, such as an app's variables.
	if body["id"] == nil || strings.HasSuffix(strings.ToLower(body.Text("type")), "/config") {
		return
	}
	members(body)
	body["unknownToClients"] = map[string]any{"since": "2099-01-01"}
	if properties := body.Object("properties"); properties["provisioningState"] != nil {
		properties["unknownToClients"] = []any{map[string]any{"enabled": true}}
		for _, name := range emptyLists {
			properties.Default(name, []any{})
		}
	}
	if body["location"] != nil {
		body.Default("zones", []any{})
	}
}

// members mangles the members of an object, in place.
func members(o map[string]any) {
	for name, v := range o {
		if _, isText := v.(string); isText && secrets.MatchString(name) && name != volumePath {
			delete(o, name)
		} else if _, isObject := v.(map[string]any); !isObject || !slices.Contains(documents, name) {
			o[name] = value(name, v)
		}
	}
}

func value(property string, v any) any {
	switch v := v.(type) {
	case string:
		if property == "location" {
			return displayName(v)
		}
		if references.MatchString(property) {
			return respelt(v)
		}
	case []any:
		for i := range v {
			v[i] = value(property, v[i])
		}
		if isSet(property, v) {
			slices.Reverse(v)
		}
	case map[string]any:
		if property == "userAssignedIdentities" {
			keyed := map[string]any{}
			for id, identity := range v {
				keyed[respelt(id)] = identity
			}
			return keyed
		}
		members(v)
	}
	return v
}
