package apicheck

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"
)

// compareSchema returns the breaks at a path and below it. A new field may
// demand what it likes of its own children: no manifest has it yet.
func compareSchema(path string, old, now extv1.JSONSchemaProps) []string {
	if old.Type != now.Type {
		return []string{fmt.Sprintf("%s changed its type from %s to %s", path, old.Type, now.Type)}
	}
	breaks := slices.Concat(newlyRequired(path, old, now), droppedValues(path, old, now))
	if before, after := ptr.Deref(old.XListType, "atomic"), ptr.Deref(now.XListType, "atomic"); before != after {
		breaks = append(breaks, fmt.Sprintf("%s changed its list type from %s to %s", path, before, after))
	}
	for _, name := range slices.Sorted(maps.Keys(old.Properties)) {
		if field, ok := now.Properties[name]; ok {
			breaks = append(breaks, compareSchema(path+"."+name, old.Properties[name], field)...)
		} else {
			breaks = append(breaks, path+"."+name+" was removed")
		}
	}
	if before := elementOf(old); before != nil {
		breaks = append(breaks, compareSchema(path+"[*]", *before, ptr.Deref(elementOf(now), extv1.JSONSchemaProps{Type: "none"}))...)
	}
	return breaks
}

// elementOf returns the schema of a list's items or a map's values.
func elementOf(schema extv1.JSONSchemaProps) *extv1.JSONSchemaProps {
	switch {
	case schema.Items != nil:
		return schema.Items.Schema
	case schema.AdditionalProperties != nil:
		return schema.AdditionalProperties.Schema
	default:
		return nil
	}
}

func newlyRequired(path string, old, now extv1.JSONSchemaProps) []string {
	var breaks []string
	for _, name := range now.Required {
		if !slices.Contains(old.Required, name) && now.Properties[name].Default == nil {
			breaks = append(breaks, path+"."+name+" is newly required")
		}
	}
	// A field that only writing needs is demanded by a rule, whose message says so.
	for _, rule := range now.XValidations {
		known := slices.ContainsFunc(old.XValidations, func(r extv1.ValidationRule) bool { return r.Message == rule.Message || r.Rule == rule.Rule })
		if !known && strings.Contains(rule.Message, "required") {
			breaks = append(breaks, fmt.Sprintf("%s has a new rule: %s", cmp.Or(path, "."), rule.Message))
		}
	}
	return breaks
}

func droppedValues(path string, old, now extv1.JSONSchemaProps) []string {
	if len(now.Enum) == 0 {
		return nil
	}
	if len(old.Enum) == 0 {
		return []string{path + " now allows only some values"}
	}
	var breaks []string
	for _, value := range old.Enum {
		if !slices.ContainsFunc(now.Enum, func(v extv1.JSON) bool { return bytes.Equal(v.Raw, value.Raw) }) {
			breaks = append(breaks, fmt.Sprintf("%s no longer allows %s", path, value.Raw))
		}
	}
	return breaks
}
