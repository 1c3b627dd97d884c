package admission

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/spelling"
)

var textMap = &structural.Structural{
	Generic:              structural.Generic{Type: "object"},
	AdditionalProperties: &structural.StructuralOrBool{Structural: &structural.Structural{Generic: structural.Generic{Type: "string"}}},
}

// A shaper removes the fields that are unknown or of the wrong type, so that
// the rest can still be judged. Its messages quote no value: it may be a secret.
type shaper struct {
	root *structural.Structural
	// namedByID says that the object's name is not its resource's.
	namedByID bool
	faults    []Fault
}

func (s *shaper) fail(path, message string) {
	s.faults = append(s.faults, Fault{Path: path, Message: message, OfShape: true})
}

// fits reports whether v may stay.
func (s *shaper) fits(v any, schema *structural.Structural, path string) bool {
	have := typeOf(v)
	if have != schema.Type && (have != "integer" || schema.Type != "number") {
		message := fmt.Sprintf("must be %s, not %s", typeNames[schema.Type], typeNames[have])
		if schema.Type == "string" && have != "object" && have != "array" && v != nil {
			message += "; put it in quotes"
		}
		s.fail(path, message)
		return false
	}
	switch v := v.(type) {
	case map[string]any:
		s.object(v, schema, path)
	case []any:
		all := true
		for i, item := range v {
			all = s.fits(item, schema.Items, fmt.Sprintf("%s[%d]", path, i)) && all
		}
		return all
	}
	return true
}

func (s *shaper) object(fields map[string]any, schema *structural.Structural, at string) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		path := values.Join(at, name)
		if strings.ContainsAny(name, ".[] ") {
			path = at + "[" + name + "]"
		}
		member, known := memberOf(schema, name)
		switch {
		case path == "metadata" || (known && fields[name] == nil):
		case !known:
			s.fail(path, "unknown field"+s.hint(name, schema, at))
			delete(fields, name)
		case !s.fits(fields[name], &member, path):
			delete(fields, name)
		default:
			if warning := deprecation(&member, path); warning != nil {
				s.faults = append(s.faults, *warning)
			}
		}
	}
}

// memberOf returns the schema of a field, or of a map's values.
func memberOf(schema *structural.Structural, name string) (structural.Structural, bool) {
	if schema.AdditionalProperties != nil {
		return *schema.AdditionalProperties.Structural, true
	}
	member, known := schema.Properties[name]
	return member, known
}

func deprecation(field *structural.Structural, path string) *Fault {
	advice, deprecated := strings.CutPrefix(field.Description, crd.Deprecated)
	if !deprecated {
		return nil
	}
	return &Fault{Path: path, Message: "deprecated: " + strings.TrimSuffix(advice, "."), Warning: true, OfShape: true}
}

// hint says what an unknown field may have been meant to be.
func (s *shaper) hint(name string, schema *structural.Structural, at string) string {
	siblings := slices.Collect(maps.Keys(schema.Properties))
	spec := s.root.Properties["spec"].Properties
	_, inSpec := spec[name]
	_, inForProvider := spec["forProvider"].Properties[name]
	switch {
	case slices.Contains(siblings, name+"SecretRef"):
		return "; it is sensitive, so put it in a Secret and name that in " + name + "SecretRef"
	case at == kind.ForProvider && name == "name" && s.namedByID && slices.Contains(siblings, "displayName"):
		return spelling.Hint("displayName")
	case at == kind.ForProvider && name == "name" && !s.namedByID:
		return "; the name in Azure is metadata.name, or the annotation crossplane.io/external-name"
	case at == "spec" && name == "deletionPolicy" && spec["managementPolicies"].Type != "":
		return "; to keep the resource, leave Delete out of spec.managementPolicies"
	case inForProvider:
		return "; it belongs in " + kind.ForProvider
	case inSpec:
		return "; it belongs in spec"
	}
	return spelling.Hint(spelling.Closest(name, siblings))
}

func (s *shaper) unknownMetadata(path string) {
	_, name := values.Split(path)
	s.fail(path, "unknown field"+spelling.Hint(spelling.Closest(name, []string{"name", "namespace", "labels", "annotations", "finalizers"})))
}

var typeNames = map[string]string{
	"object": "a map", "array": "a list", "string": "a string", "boolean": "a boolean",
	"number": "a number", "integer": "a number", "": "empty",
}

func typeOf(v any) string {
	switch v.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case bool:
		return "boolean"
	case int64:
		return "integer"
	case float64:
		return "number"
	}
	return ""
}
