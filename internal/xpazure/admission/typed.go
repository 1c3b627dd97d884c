package admission

import (
	"hash/crc32"
	"maps"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// Typed readies for Admit a copy of an object that has stand-ins in fields of any type, and in keys.
// Each becomes some value of its field's type, so a fault at or below one means nothing. If the
// result is incomplete, neither does a missing field: a stand-in may set it, or excuse it.
func (s *Server) Typed(sketch *unstructured.Unstructured) (_ *unstructured.Unstructured, incomplete bool) {
	o := sketch.DeepCopy()
	a, v, ok := s.schemaOf(o.GroupVersionKind())
	if !ok {
		return o, false
	}
	var t typer
	if spec := o.Object["spec"]; a.kind != nil && unknown.Is(spec) {
		o.Object["spec"] = map[string]any{"forProvider": spec, "managementPolicies": spec}
	}
	if spec, ok := o.Object["spec"].(map[string]any); ok && a.kind != nil {
		t.incomplete = unknown.Is(spec["initProvider"])
		if policies := spec["managementPolicies"]; policies != nil && unknown.In(policies) {
			// These have the values judged, and don't ask whether the resource can be created.
			t.incomplete, spec["managementPolicies"] = true, []any{"Observe", "Update"}
		}
	}
	metadata := o.Object["metadata"]
	delete(o.Object, "metadata")
	t.value(o.Object, v.structure)
	if metadata != nil {
		o.Object["metadata"] = typedMetadata(metadata)
	}
	return o, t.incomplete
}

type typer struct{ incomplete bool }

func (t *typer) value(v any, schema *structural.Structural) any {
	switch v := v.(type) {
	case string:
		if unknown.Is(v) {
			return someValue(v, schema)
		}
	case []any:
		for i := 0; i < len(v) && schema.Items != nil; i++ {
			v[i] = t.value(v[i], schema.Items)
		}
	case map[string]any:
		for name, item := range v {
			switch member, known := memberOf(schema, name); {
			case known && unknown.Is(name):
				v[name] = someValue(name, &member)
			case known:
				v[name] = t.value(item, &member)
			case unknown.Is(name):
				t.incomplete = true
				delete(v, name)
			}
		}
	}
	return v
}

// someValue returns a value of a type that is set, and differs with the stand-in where it can.
func someValue(standIn string, schema *structural.Structural) any {
	switch schema.Type {
	case "boolean":
		return true
	case "integer", "number":
		return int64(1 + crc32.ChecksumIEEE([]byte(standIn))>>8)
	case "array":
		return []any{someValue(standIn, schema.Items)}
	case "object":
		fields := map[string]any{}
		if member, known := memberOf(schema, standIn); known {
			fields[standIn] = someValue(standIn, &member)
		}
		if schema.ValueValidation != nil {
			for _, name := range schema.ValueValidation.Required {
				fields[name] = someValue(standIn, new(schema.Properties[name]))
			}
		}
		return fields
	}
	return standIn
}

// typedMetadata leaves out what is unknown, but for the names and the values of annotations.
// The API server would report a label's fault for all labels.
func typedMetadata(v any) any {
	if unknown.Is(v) {
		v = map[string]any{"name": v, "annotations": v}
	}
	metadata, _ := v.(map[string]any)
	for name, member := range metadata {
		entries, isMap := member.(values.Block)
		switch {
		case name == "name" || name == "generateName" || name == "namespace":
		case name == "annotations" && unknown.Is(member):
			metadata[name] = map[string]any{meta.AnnotationKeyExternalName: member}
		case isMap:
			maps.DeleteFunc(entries, func(key string, value any) bool { return unknown.Is(key) || (name == "labels" && unknown.Is(value)) })
		case unknown.Is(name) || unknown.In(member):
			delete(metadata, name)
		}
	}
	return v
}
