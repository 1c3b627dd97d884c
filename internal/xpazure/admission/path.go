package admission

import (
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/xpazure/spelling"
)

// Wildcard is the segment of a patch's path that stands for all items or keys.
const Wildcard = "*"

// PathFault says why no object of a kind has a value at a path, which may lead into the status, or
// warns that its field is deprecated. It returns nil for a kind or version that Admit would refuse.
func (s *Server) PathFault(gvk schema.GroupVersionKind, path fieldpath.Segments) *Fault {
	a, v, ok := s.schemaOf(gvk)
	if !ok {
		return nil
	}
	root := *v.structure
	root.Properties = maps.Clone(root.Properties)
	root.Properties["metadata"], root.Properties["status"] = objectMeta, structural.Structural{}
	if status, err := v.status(); err == nil {
		root.Properties["status"] = *status
	}
	var warning *Fault
	shape, at := shaper{root: &root, namedByID: a.kind != nil && a.kind.NamedByID()}, root
	for i, segment := range path {
		parent := path[:i].String()
		fail := func(message string) *Fault { return &Fault{Path: path.String(), Message: message} }
		member, known := memberOf(&at, segment.Field)
		switch isItem := segment.Type == fieldpath.SegmentIndex; {
		case at.Type == "" || (at.Type == "object" && !known && segment.Field == Wildcard):
			return warning
		case at.Type == "array" && (isItem || segment.Field == Wildcard):
			member = *at.Items
		case at.Type == "array":
			return fail(parent + " is a list in " + gvk.Version + "; give an index, as in " + parent + "[0]")
		case isItem:
			return fail(parent + " is " + typeNames[at.Type] + " in " + gvk.Version + ", not a list")
		case at.Type != "object" && i > 1 && isMap(&root, path[:i-1]):
			return fail("a key with dots goes in brackets, as in " + path[:i-1].String() + "[" + path[i-1:].String() + "]")
		case at.Type != "object":
			return fail(parent + " is " + typeNames[at.Type] + ", and has no fields")
		case !known:
			hint := spelling.Hint(spelling.Closest(segment.Field, slices.Collect(maps.Keys(at.Properties))))
			if path[0].Field == "spec" {
				hint = shape.hint(segment.Field, &at, parent)
			}
			return &Fault{Path: path[:i+1].String(), Message: "unknown field" + hint}
		}
		if at = member; warning == nil {
			warning = deprecation(&member, path[:i+1].String())
		}
	}
	return warning
}

// isMap reports whether a sound path leads to a map with keys of the user's choice.
func isMap(at *structural.Structural, path fieldpath.Segments) bool {
	for _, segment := range path {
		if at.Items != nil {
			at = at.Items
		} else {
			member, _ := memberOf(at, segment.Field)
			at = &member
		}
	}
	return at.AdditionalProperties != nil
}

// objectMeta is what a CRD's schema leaves out. A field with no type may hold anything.
var objectMeta = structural.Structural{
	Generic: structural.Generic{Type: "object"},
	Properties: map[string]structural.Structural{
		"labels": *textMap, "annotations": *textMap, "name": {}, "generateName": {}, "namespace": {}, "uid": {}, "resourceVersion": {}, "generation": {},
		"creationTimestamp": {}, "deletionTimestamp": {}, "deletionGracePeriodSeconds": {}, "finalizers": {}, "ownerReferences": {}, "managedFields": {},
	},
}
