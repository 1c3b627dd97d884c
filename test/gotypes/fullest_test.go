package gotypes

import (
	"reflect"
	"testing"
	"time"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var moment = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)

// A filling says what to put into the fields of an object.
type filling struct {
	name   string
	text   string
	number float64
	flag   bool
	// noScalars and noBlocks leave the collections of those empty.
	noScalars, noBlocks bool
}

var (
	full = filling{name: "fullest", text: "x", number: 1.5, flag: true}
	// The others hold what a careless type takes for unset.
	fillings = []filling{full, {name: "zeros"}, {name: "no scalars", noScalars: true}, {name: "no blocks", noBlocks: true}}
)

// object returns one with every field of a kind's schema. What surrounds the
// kind's own fields is always full, as an empty text means nothing there.
func (f filling) object(schema *extv1.JSONSchemaProps) map[string]any {
	object := full.members(schema)
	for part, sections := range map[string][]string{"spec": {"forProvider", "initProvider", "managementPolicies"}, "status": {"atProvider"}} {
		for _, name := range sections {
			object[part].(map[string]any)[name] = f.value(new(schema.Properties[part].Properties[name]))
		}
	}
	// An empty initProvider is the same as none.
	if spec := object["spec"].(map[string]any); len(spec["initProvider"].(map[string]any)) == 0 {
		delete(spec, "initProvider")
	}
	object["metadata"] = map[string]any{"name": "x"}
	return object
}

func (f filling) members(schema *extv1.JSONSchemaProps) map[string]any {
	if _, isLink := schema.Properties["fieldPath"]; isLink && schema.Properties["policy"].Type == "object" {
		f = full
	}
	members := map[string]any{}
	for name, member := range schema.Properties {
		members[name] = f.value(&member)
	}
	return members
}

func (f filling) value(schema *extv1.JSONSchemaProps) any {
	switch {
	case schema.Type == "array" && f.omits(schema.Items.Schema):
		return []any{}
	case schema.Type == "array":
		return []any{f.value(schema.Items.Schema)}
	case schema.AdditionalProperties != nil && f.omits(schema.AdditionalProperties.Schema):
		return map[string]any{}
	case schema.AdditionalProperties != nil:
		return map[string]any{"key": f.value(schema.AdditionalProperties.Schema)}
	case schema.Format == "date-time":
		return moment.Format(time.RFC3339)
	case schema.Type == "object":
		return f.members(schema)
	}
	return map[string]any{"string": f.text, "number": f.number, "boolean": f.flag, "integer": int64(7)}[schema.Type]
}

func (f filling) omits(item *extv1.JSONSchemaProps) bool {
	if item.Type == "object" {
		return f.noBlocks
	}
	return f.noScalars
}

// fill sets every field of a Go value as the full filling sets those of a schema.
func fill(t *testing.T, v reflect.Value) {
	t.Helper()
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(t, v.Index(0))
	case reflect.Map:
		item := reflect.New(v.Type().Elem()).Elem()
		fill(t, item)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("key"), item)
	case reflect.Struct:
		if moment := reflect.ValueOf(metav1.NewTime(moment)); v.Type() == moment.Type() {
			v.Set(moment)
			return
		}
		for _, field := range v.Fields() {
			fill(t, field)
		}
	case reflect.String:
		v.SetString(full.text)
	case reflect.Bool:
		v.SetBool(full.flag)
	case reflect.Float64:
		v.SetFloat(full.number)
	case reflect.Int64:
		v.SetInt(7)
	case reflect.Uint8:
		v.SetUint('7')
	default:
		t.Fatalf("cannot fill a %s", v.Type())
	}
}
