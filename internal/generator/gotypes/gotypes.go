// Package gotypes derives the Go types of a kind's fields from its model, by the
// rules by which package crd derives their schemas.
package gotypes

import (
	"fmt"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/types/name"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
)

// The names under which a file of types must import the packages that they use.
const (
	Crossplane = "xpv2"
	References = "reference"
	// Shared is the member's namespaced package, as the cluster scope imports it.
	Shared = "shared"
)

// Types are those of one kind in one scope, parents first. The name of each is
// the kind's, its section's, and then those of the fields that lead to it.
type Types struct {
	Structs []Struct
	// Aliases stand for the structs that would repeat another.
	Aliases []Alias
	// Uses has the names of the packages that they need.
	Uses map[string]bool
}

// A Struct is the type of a section or a block.
type Struct struct {
	Name   string
	Fields []Field
}

// A Field is a member of a Struct.
type Field struct{ Name, Type, JSON, Comment string }

// An Alias is another name of a Struct.
type Alias struct{ Name, Of string }

// A section is a part of an object that holds the kind's fields.
type section string

const (
	forProvider  section = "Parameters"
	initProvider section = "InitParameters"
	atProvider   section = "Observation"
)

func (in section) has(f *kind.Field) bool {
	if in == atProvider {
		return f.InStatus()
	}
	return f.InSpec() && (in == forProvider || !f.NoInit)
}

// holds reports whether the section has a field, at any depth, that passes a test.
func (in section) holds(fields kind.Fields, test func(*kind.Field) bool) bool {
	return slices.ContainsFunc(fields, func(f *kind.Field) bool { return in.has(f) && (test(f) || in.holds(f.Fields, test)) })
}

// For returns the types of the kind's stored version in one scope.
func For(k *kind.Kind, namespaced bool) (Types, error) {
	b := builder{kind: k, namespaced: namespaced, Types: Types{Uses: map[string]bool{}}}
	for _, in := range []section{forProvider, initProvider, atProvider} {
		b.declare(k.Fields, in, "")
	}
	for _, s := range b.Structs {
		taken := map[string]string{}
		for _, f := range s.Fields {
			if other, ok := taken[f.Name]; ok {
				return Types{}, fmt.Errorf("the fields %s and %s would both be %s.%s in Go; rename or remove the reference or former field that adds one",
					other, f.JSON, s.Name, f.Name)
			}
			taken[f.Name] = f.JSON
		}
	}
	return b.Types, nil
}

type builder struct {
	Types
	kind       *kind.Kind
	namespaced bool
}

// declare adds the type of a section or block, and those of the blocks in it.
// The path has an underscore before each field's name.
func (b *builder) declare(fields kind.Fields, in section, path string) {
	typeName := b.typeName(in, path)
	switch {
	case !b.namespaced && (in == atProvider || !in.holds(fields, dependsOnScope)):
		b.Aliases = append(b.Aliases, Alias{typeName, b.from(Shared, typeName)})
	case in == initProvider && !forProvider.holds(fields, func(f *kind.Field) bool { return f.NoInit }):
		b.Aliases = append(b.Aliases, Alias{typeName, b.typeName(forProvider, path)})
	default:
		b.Structs = append(b.Structs, Struct{typeName, b.members(fields, in, path)})
	}
	for _, f := range fields {
		if in.has(f) && f.IsBlock() {
			b.declare(f.Fields, in, below(path, f))
		}
	}
}

func dependsOnScope(f *kind.Field) bool { return f.Ref != nil || f.FromSecret() }

func (b *builder) typeName(in section, path string) string { return b.kind.Name + string(in) + path }

func below(path string, f *kind.Field) string { return path + "_" + name.NewFromSnake(f.Name).Camel }

func (b *builder) members(fields kind.Fields, in section, path string) (out []Field) {
	for _, f := range fields {
		if !in.has(f) {
			continue
		}
		field := Field{Name: name.NewFromSnake(f.Name).Camel, JSON: f.SpecName()}
		switch {
		case f.FromSecret():
			field.Name, field.Type = field.Name+"SecretRef", b.secretRef(f)
		case f.IsBlock():
			field.Type = optional(!f.Single, b.typeName(in, below(path, f)))
		case f.IsCollection():
			field.Type = plain(f.Schema)
		default:
			field.Type = "*" + plain(f.Schema)
		}
		if in == forProvider || f.Former != nil {
			field.Comment = crd.Describe(b.kind, f)
		}
		out = append(out, field)
		if f.Ref != nil && in != atProvider {
			out = append(out, b.links(f)...)
		}
	}
	return out
}

// links returns the reference and the selector that can fill a field.
func (b *builder) links(f *kind.Field) []Field {
	scope := ""
	if b.namespaced {
		scope = "Namespaced"
	}
	n := name.NewFromSnake(f.Name)
	ref, selector := f.RefNames()
	return []Field{
		{Name: name.ReferenceFieldName(n, f.IsList(), f.Ref.RefField).Camel, JSON: ref, Type: optional(f.IsList(), b.from(References, scope+"Reference"))},
		{Name: name.SelectorFieldName(n, f.Ref.SelectorField).Camel, JSON: selector, Type: "*" + b.from(References, scope+"Selector")},
	}
}

func (b *builder) secretRef(f *kind.Field) string {
	scope := ""
	if b.namespaced {
		scope = "Local"
	}
	if f.Schema.Type == schema.TypeMap {
		return "*" + b.from(Crossplane, scope+"SecretReference")
	}
	return optional(f.IsList(), b.from(Crossplane, scope+"SecretKeySelector"))
}

func (b *builder) from(pkg, typeName string) string {
	b.Uses[pkg] = true
	return pkg + "." + typeName
}

// optional returns a type that is nil when its field is unset.
func optional(list bool, item string) string {
	if list {
		return "[]" + item
	}
	return "*" + item
}

// plain is the type of a scalar or a collection of them. Whole numbers are floats
// too: the CRD admits a fraction, and one such object would fail a whole typed List.
func plain(s *schema.Field) string {
	switch s.Type {
	case schema.TypeBool:
		return "bool"
	case schema.TypeInt, schema.TypeFloat:
		return "float64"
	case schema.TypeList, schema.TypeSet:
		return "[]" + plain(s.Item)
	case schema.TypeMap:
		return "map[string]" + plain(s.Item)
	default:
		return "string"
	}
}
