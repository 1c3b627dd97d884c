package jsonschema

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// IndexFile is the name of the Index, beside the groups' folders.
const IndexFile = "index.json"

// Index returns the schema that picks one of the others by a manifest's apiVersion and
// kind. It passes a manifest of any other apiVersion.
func Index(all []schema.GroupVersionKind) *Schema {
	byVersion := map[string][]schema.GroupVersionKind{}
	for _, gvk := range all {
		byVersion[gvk.GroupVersion().String()] = append(byVersion[gvk.GroupVersion().String()], gvk)
	}
	index := &Schema{Draft: draft}
	for _, apiVersion := range slices.Sorted(maps.Keys(byVersion)) {
		kinds := oneOf()
		pick := &Schema{Properties: map[string]*Schema{"kind": kinds}, Required: []string{"kind"}}
		slices.SortFunc(byVersion[apiVersion], func(a, b schema.GroupVersionKind) int { return strings.Compare(a.Kind, b.Kind) })
		for _, gvk := range byVersion[apiVersion] {
			kinds.Enum = append(kinds.Enum, gvk.Kind)
			pick.AllOf = append(pick.AllOf, when("kind", gvk.Kind, &Schema{Ref: FileName(gvk)}))
		}
		index.AllOf = append(index.AllOf, when("apiVersion", apiVersion, pick))
	}
	return index
}

func when(property, value string, then *Schema) *Schema {
	return &Schema{If: &Schema{Type: []string{"object"}, Properties: map[string]*Schema{property: oneOf(value)}, Required: []string{property}}, Then: then}
}
