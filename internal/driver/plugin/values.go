package plugin

import (
	"fmt"

	"github.com/hashicorp/go-cty/cty"
	ctyjson "github.com/hashicorp/go-cty/cty/json"
	"github.com/hashicorp/go-cty/cty/msgpack"

	"github.com/providerazure/provider-azure/internal/driver/tf"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A typed kind has Terraform's type for its values.
type typed struct {
	*kind.Kind
	valueType cty.Type
}

func (d *Driver) bind(k *kind.Kind) typed {
	t, _ := d.resources.Load(k.Declared.Resource)
	return typed{Kind: k, valueType: t.(cty.Type)} // A kind can't be built without it.
}

func typeOf(k *kind.Kind, b block) (typed, error) {
	t, err := b.impliedType()
	return typed{Kind: k, valueType: t}, err
}

// encode gives nil as null: no resource at all.
func (k typed) encode(b values.Block) (encoded dynamicValue, err error) {
	v := cty.NullVal(k.valueType)
	if b != nil {
		if v, err = tf.ToObject(k.Fields, b, k.valueType); err != nil {
			return encoded, err
		}
	}
	encoded.Msgpack, err = msgpack.Marshal(v, k.valueType)
	return encoded, err
}

func (k typed) value(encoded dynamicValue) (v cty.Value, err error) {
	switch {
	case encoded.Msgpack != nil:
		v, err = msgpack.Unmarshal(encoded.Msgpack, k.valueType)
	case encoded.JSON != nil:
		v, err = ctyjson.Unmarshal(encoded.JSON, k.valueType)
	default:
		v = cty.NullVal(k.valueType)
	}
	if err != nil {
		return v, fmt.Errorf("the plugin's reply does not fit its schema of %s: %w", k.Declared.Resource, err)
	}
	return v, nil
}

// decode is the inverse of encode.
func (k typed) decode(encoded dynamicValue) (values.Block, error) {
	v, err := k.value(encoded)
	if err != nil || v.IsNull() {
		return nil, err
	}
	return tf.FromObject(k.Fields, v), nil
}

// RoundTrip returns what is left of values once the protocol has carried them.
func (d *Driver) RoundTrip(k *kind.Kind, b values.Block) (values.Block, error) {
	encoded, err := d.bind(k).encode(b)
	if err != nil {
		return nil, err
	}
	return d.bind(k).decode(encoded)
}

// secrets lists the sensitive texts of resources.
func (k typed) secrets(resources ...values.Block) (all []string) {
	for _, b := range resources {
		k.Fields.EachSensitive(b, "", func(_ string, v any) { all = append(all, values.Strings(v)...) })
	}
	return all
}

// argumentsOf leaves out the attributes, which no configuration may have.
func argumentsOf(fields kind.Fields, b values.Block) values.Block {
	out := values.Block{}
	for f := range fields.Arguments() {
		switch v := b[f.Name].(type) {
		case nil:
		case values.Block:
			if out[f.Name] = v; f.IsBlock() {
				out[f.Name] = argumentsOf(f.Fields, v)
			}
		default:
			if out[f.Name] = v; f.IsBlock() {
				items := []any{}
				for _, item := range values.Blocks(v) {
					items = append(items, argumentsOf(f.Fields, item))
				}
				out[f.Name] = items
			}
		}
	}
	return out
}
