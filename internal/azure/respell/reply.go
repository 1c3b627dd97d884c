package respell

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

var (
	// quotedID matches a JSON string that is an ID. Some services escape its slashes.
	quotedID = regexp.MustCompile(`"\\?/(?i:subscriptions|providers)\\?/(?:[^"\\]|\\/)+"`)
	// referring matches the names of the properties that hold IDs, whatever they point at.
	referring = regexp.MustCompile(`(?i)(ids?|scopes?|uri|identit(y|ies)|source|managedBy)$`)
	// documents are the properties in which users keep what they like. A write would send
	// back whatever was changed there.
	documents = []string{"tags", "metadata", "definition", "policyRule", "settings", "lenses", "value", "defaultValue"}
)

// Reply returns a JSON body in which the references to resources are respelt. Any other body stays as it is.
func (s Speller) Reply(body []byte) []byte {
	changes := map[string]string{}
	for _, quoted := range quotedID.FindAll(body, -1) {
		id := strings.ReplaceAll(string(quoted[1:len(quoted)-1]), `\/`, "/")
		if respelt := s.id(id); respelt != id {
			changes[id] = respelt
		}
	}
	if len(changes) == 0 {
		return body
	}
	var reply map[string]any
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\ufeff"))))
	if decoder.UseNumber(); decoder.Decode(&reply) != nil {
		return body
	}
	if page, isList := reply["value"].([]any); isList {
		replace(changes, "", page)
	}
	respelt, _ := json.Marshal(replace(changes, "", reply)) // It has just been decoded.
	return respelt
}

// replace makes the changes, in place, in the value of a property.
func replace(changes map[string]string, property string, v any) any {
	switch v := v.(type) {
	case string:
		if respelt, ok := changes[v]; ok && refers(property, v) {
			return respelt
		}
	case []any:
		for i := range v {
			v[i] = replace(changes, property, v[i])
		}
	case map[string]any:
		members := make(map[string]any, len(v))
		for name, member := range v {
			if !slices.Contains(documents, name) {
				member = replace(changes, name, member)
			}
			members[replace(changes, property, name).(string)] = member // Identities are keyed by their IDs.
		}
		return members
	}
	return v
}

// refers reports whether a property's name says that an ID in it is a reference: as "subnetId" does,
// or "keyVault" and "storageAccount", which end in the ID's namespace or type.
func refers(property, id string) bool {
	name, segments := strings.TrimSuffix(strings.ToLower(property), "s"), strings.Split(strings.ToLower(id), "/")
	for i, segment := range segments {
		isType := i%2 == 1 && i >= len(segments)-2
		if i > 0 && segments[i-1] == "providers" {
			_, segment, isType = strings.Cut(segment, ".")
		}
		if stem := strings.TrimSuffix(segment, "s"); isType && stem != "" && strings.HasSuffix(name, stem) {
			return true
		}
	}
	return referring.MatchString(property)
}
