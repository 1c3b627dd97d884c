// Package tf holds what the drivers share: values in Terraform's form, and
// a Terraform provider's words in a manifest's terms.
package tf

import (
	"fmt"

	"github.com/hashicorp/go-cty/cty"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// ToObject converts values to a resource's type. Former fields are left out.
func ToObject(fields kind.Fields, b values.Block, t cty.Type) (cty.Value, error) {
	v, err := toObject(fields, b, t)
	return v, failure.Invalid(err)
}

func toObject(fields kind.Fields, b values.Block, t cty.Type) (cty.Value, error) {
	attributes := make(map[string]cty.Value, len(t.AttributeTypes()))
	for name, attributeType := range t.AttributeTypes() {
		f := fields.Find(name)
		if f == nil {
			attributes[name] = cty.NullVal(attributeType)
			continue
		}
		v := b[name]
		if block, ok := v.(values.Block); ok && f.Single && !attributeType.IsObjectType() {
			v = []any{block}
		}
		switch items := values.Blocks(v); {
		case attributeType.IsObjectType() && len(items) == 0:
			v = nil
		case attributeType.IsObjectType() && len(items) == 1:
			v = items[0] // The API may show it as a list.
		case v == nil && f.IsBlock() && f.Argument && !f.Schema.Nullable:
			v = []any{} // Terraform never gives a null list of blocks, and providers rely on it.
		}
		var err error
		if attributes[name], err = toValue(f, v, attributeType); err != nil {
			return cty.NilVal, err
		}
	}
	return cty.ObjectVal(attributes), nil
}

func toValue(f *kind.Field, v any, t cty.Type) (cty.Value, error) {
	switch v := v.(type) {
	case nil:
		return cty.NullVal(t), nil
	case string:
		if t == cty.String {
			return cty.StringVal(v), nil
		}
	case bool:
		if t == cty.Bool {
			return cty.BoolVal(v), nil
		}
	case float64:
		if t == cty.Number {
			return cty.NumberFloatVal(v), nil
		}
	case []any:
		if t.IsListType() || t.IsSetType() {
			return toCollection(f, v, t)
		}
	case values.Block:
		if t.IsObjectType() {
			return toObject(f.Fields, v, t)
		}
		if t.IsMapType() {
			return toMap(f, v, t.ElementType())
		}
	}
	return cty.NilVal, fmt.Errorf("%s must be a %s", f.JSON, t.FriendlyName())
}

func toCollection(f *kind.Field, list []any, t cty.Type) (cty.Value, error) {
	items := make([]cty.Value, len(list))
	for i, item := range list {
		var err error
		if items[i], err = toValue(f, item, t.ElementType()); err != nil {
			return cty.NilVal, err
		}
	}
	switch {
	case len(items) == 0 && t.IsSetType():
		return cty.SetValEmpty(t.ElementType()), nil
	case len(items) == 0:
		return cty.ListValEmpty(t.ElementType()), nil
	case t.IsSetType():
		return cty.SetVal(items), nil
	}
	return cty.ListVal(items), nil
}

func toMap(f *kind.Field, m values.Block, item cty.Type) (cty.Value, error) {
	if len(m) == 0 {
		return cty.MapValEmpty(item), nil
	}
	items := make(map[string]cty.Value, len(m))
	for key, v := range m {
		var err error
		if items[key], err = toValue(f, v, item); err != nil {
			return cty.NilVal, err
		}
	}
	return cty.MapVal(items), nil
}

// FromObject is the inverse of ToObject. What is null or not known yet is absent, as is an empty list of blocks.
func FromObject(fields kind.Fields, v cty.Value) values.Block {
	out := values.Block{}
	for _, f := range fields {
		if !v.Type().HasAttribute(f.Name) {
			continue
		}
		value := fromValue(f, v.GetAttr(f.Name))
		if list, ok := value.([]any); ok && f.IsBlock() {
			if len(list) == 0 {
				continue
			}
			if f.Single {
				value = list[0]
			}
		}
		if block, ok := value.(values.Block); ok && f.IsBlock() && !f.Single {
			value = []any{block}
		}
		if value != nil {
			out[f.Name] = value
		}
	}
	return out
}

func fromValue(f *kind.Field, v cty.Value) any {
	switch t := v.Type(); {
	case v.IsNull() || !v.IsKnown():
		return nil
	case t == cty.String:
		return v.AsString()
	case t == cty.Bool:
		return v.True()
	case t == cty.Number:
		n, _ := v.AsBigFloat().Float64()
		return n
	case t.IsObjectType():
		return FromObject(f.Fields, v)
	case t.IsMapType():
		out := values.Block{}
		for key, item := range v.AsValueMap() {
			if value := fromValue(f, item); value != nil {
				out[key] = value
			}
		}
		return out
	}
	out := []any{}
	for _, item := range v.AsValueSlice() {
		if value := fromValue(f, item); value != nil {
			out = append(out, value)
		}
	}
	return out
}
