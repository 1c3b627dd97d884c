// Package jsonschema turns CRDs into the JSON schemas that kubeconform and the YAML
// language server read. They refuse unknown fields, and values that azurerm is known to refuse.
package jsonschema

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/model/kind"
)

const draft = "http://json-schema.org/draft-07/schema#"

// A Schema has those of JSON Schema's keywords that are used here.
type Schema struct {
	Draft       string `json:"$schema,omitempty"`
	Ref         string `json:"$ref,omitempty"`
	Description string `json:"description,omitempty"`

	Type    []string    `json:"type,omitempty"`
	Enum    []any       `json:"enum,omitempty"`
	Default *extv1.JSON `json:"default,omitempty"`

	Pattern   string   `json:"pattern,omitempty"`
	MinLength *int64   `json:"minLength,omitempty"`
	MaxLength *int64   `json:"maxLength,omitempty"`
	Minimum   *float64 `json:"minimum,omitempty"`
	Maximum   *float64 `json:"maximum,omitempty"`

	Items       *Schema `json:"items,omitempty"`
	MinItems    *int64  `json:"minItems,omitempty"`
	MaxItems    *int64  `json:"maxItems,omitempty"`
	UniqueItems bool    `json:"uniqueItems,omitempty"`

	Properties map[string]*Schema `json:"properties,omitempty"`
	Required   []string           `json:"required,omitempty"`
	// AdditionalProperties is false, or the *Schema of a map's values.
	AdditionalProperties any `json:"additionalProperties,omitempty"`

	AnyOf []*Schema `json:"anyOf,omitempty"`
	AllOf []*Schema `json:"allOf,omitempty"`
	If    *Schema   `json:"if,omitempty"`
	Then  *Schema   `json:"then,omitempty"`
}

// FileName is where kubeconform looks with {{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json.
func FileName(gvk schema.GroupVersionKind) string {
	return fmt.Sprintf("%s/%s_%s.json", gvk.Group, strings.ToLower(gvk.Kind), gvk.Version)
}

// For returns the schema of each of a CRD's versions. The kind is nil unless it is a managed one.
func For(definition *extv1.CustomResourceDefinition, k *kind.Kind) map[schema.GroupVersionKind]*Schema {
	schemas := map[schema.GroupVersionKind]*Schema{}
	for _, version := range definition.Spec.Versions {
		gvk := schema.GroupVersionKind{Group: definition.Spec.Group, Version: version.Name, Kind: definition.Spec.Names.Kind}
		s := convert(version.Schema.OpenAPIV3Schema)
		s.Draft, s.Required = draft, append([]string{"apiVersion", "kind"}, s.Required...)
		maps.Copy(s.Properties, map[string]*Schema{"apiVersion": oneOf(gvk.GroupVersion().String()), "kind": oneOf(gvk.Kind), "metadata": metadata()})
		if k != nil {
			spec := s.Properties["spec"].Properties
			enumerate(spec["forProvider"], k, k.Fields)
			enumerate(spec["initProvider"], k, k.Fields)
		}
		schemas[gvk] = s
	}
	return schemas
}

func convert(p *extv1.JSONSchemaProps) *Schema {
	s := &Schema{
		Description: p.Description, Default: p.Default,
		Pattern: p.Pattern, MinLength: p.MinLength, MaxLength: p.MaxLength, Minimum: p.Minimum, Maximum: p.Maximum,
		MinItems: p.MinItems, MaxItems: p.MaxItems, UniqueItems: p.XListType != nil && *p.XListType == "set",
	}
	if p.Type != "" {
		s.Type = []string{p.Type}
	}
	for _, value := range p.Enum {
		s.Enum = append(s.Enum, value)
	}
	switch {
	case p.Items != nil:
		s.Items = convert(p.Items.Schema)
	case p.AdditionalProperties != nil:
		s.AdditionalProperties = convert(p.AdditionalProperties.Schema).orNull()
	case p.Type == "object" && p.XPreserveUnknownFields == nil:
		s.AdditionalProperties = false
	}
	// The API server drops a null and fills in defaults before it looks for required fields.
	s.Required = slices.DeleteFunc(slices.Clone(p.Required), func(name string) bool { return p.Properties[name].Default != nil })
	s.Properties = make(map[string]*Schema, len(p.Properties))
	for name, property := range p.Properties {
		if s.Properties[name] = convert(&property); !slices.Contains(s.Required, name) {
			s.Properties[name].orNull()
		}
	}
	return s
}

func (s *Schema) orNull() *Schema {
	if s.Type != nil {
		s.Type = append(s.Type, "null")
	}
	if s.Enum != nil {
		s.Enum = append(s.Enum, nil)
	}
	return s
}

func oneOf(values ...string) *Schema {
	s := &Schema{Type: []string{"string"}}
	for _, value := range values {
		s.Enum = append(s.Enum, value)
	}
	return s
}

// metadata has the fields that a CRD leaves to the API server.
func metadata() *Schema {
	s := &Schema{Type: []string{"object"}, Properties: map[string]*Schema{}, AdditionalProperties: false}
	for field := range reflect.TypeFor[metav1.ObjectMeta]().Fields() {
		property := &Schema{}
		switch field.Type {
		case reflect.TypeFor[string]():
			property = oneOf()
		case reflect.TypeFor[map[string]string]():
			property = &Schema{Type: []string{"object"}, AdditionalProperties: oneOf().orNull()}
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		s.Properties[name] = property.orNull()
	}
	return s
}
