// Package example makes a kind's minimal manifest from its schema: the fields
// that azurerm demands, with values that its validators accept, after the objects
// that those fields refer to.
package example

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/generator/derive"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Ambient is what the examples take a ProviderConfig to give.
var Ambient = conventions.PublicCloud(derive.Subscription)

// A Family is what examples are made from.
type Family struct {
	// Kinds are the shipped ones, by resource.
	Kinds map[string]*kind.Kind
	// Azurerm is nil for a plugin's kinds.
	Azurerm *derive.Azurerm
	Driver  driver.Driver
}

// For returns the objects of a kind's example, its own last. The error says where
// azurerm's validators refuse that object, or its importer the ID that it gives.
func (f Family) For(k *kind.Kind) ([]map[string]any, error) {
	s := &stack{Family: f, name: nameFor(k), made: map[place]*object{}, secrets: map[string]any{}}
	own := s.add(k, nil)
	err := errors.Join(own.check(), s.checkPrerequisites(k))
	s.annotateGroup()
	s.annotateUpdates(own)
	err = errors.Join(append(s.mistakes, err)...)
	if len(s.secrets) > 0 {
		secret := map[string]any{"apiVersion": "v1", "kind": "Secret", "metadata": metadata(s.name), "stringData": s.secrets}
		return append([]map[string]any{secret}, s.manifests...), err
	}
	return s.manifests, err
}

// nameFor gives each example a name of its own, so that all can exist at once.
func nameFor(k *kind.Kind) string {
	name, sum := "example", sha256.Sum256([]byte(k.Resource))
	for _, b := range sum[:5] {
		name += string(rune('a' + b%26))
	}
	return name
}

// A stack is one example. Its objects share a name, but for the second of a kind.
type stack struct {
	Family
	name      string
	made      map[place]*object
	manifests []map[string]any
	secrets   map[string]any
	// prerequisites are those of the objects that have been begun.
	prerequisites []declare.Prerequisite
	mistakes      []error
}

func (s *stack) mistake(format string, args ...any) {
	s.mistakes = append(s.mistakes, fmt.Errorf(format, args...))
}

type place struct {
	resource string
	second   bool
}

// declared returns the values that declarations give a kind's fields. Of those that
// other objects ask for the earliest prevails, and any of them over the kind's own.
func (s *stack) declared(k *kind.Kind) declare.With {
	declared := declare.With{}
	for f := range k.Fields.All() {
		declared[f.Path] = f.Example
	}
	for _, p := range slices.Backward(s.prerequisites) {
		if p.Resource == k.Resource {
			declared[p.Path] = p.Value
		}
	}
	return declared
}

func (s *stack) checkPrerequisites(k *kind.Kind) error {
	for _, p := range k.Declared.Prerequisites {
		if o := s.made[place{resource: p.Resource}]; o == nil || !o.needed[p.Path] {
			return fmt.Errorf("nothing uses ExampleOf, as its example has no %s with %s; remove it", p.Resource, p.Path)
		}
	}
	return nil
}

func metadata(name string) map[string]any {
	return map[string]any{"name": name, "namespace": "default"}
}

// annotateGroup lets the group go with what Azure has put in it.
func (s *stack) annotateGroup() {
	var leftovers []string
	for _, o := range s.made {
		leftovers = append(leftovers, o.Declared.Leaves...)
	}
	for _, o := range s.made {
		if o.Declared.HoldsResources && leftovers != nil {
			o.annotate(managed.DeleteContents, strings.Join(slices.Compact(slices.Sorted(slices.Values(leftovers))), ", "))
		}
	}
}

type object struct {
	*kind.Kind
	stack    *stack
	name     string
	declared declare.With
	manifest unstructured.Unstructured
	needed   map[string]bool
	// arguments have every reference resolved. They are nil while it is being made.
	arguments values.Block
}

// add returns the example's first object of a kind, or else the second, with its differences.
func (s *stack) add(k *kind.Kind, second declare.With) *object {
	at := place{k.Resource, second != nil}
	if o := s.made[at]; o != nil {
		return o
	}
	o := &object{Kind: k, stack: s, name: s.name, declared: s.declared(k)}
	if at.second {
		o.name += "2"
	}
	for _, path := range slices.Sorted(maps.Keys(second)) {
		if o.declared[path] = second[path]; k.Fields.Find(path) == nil {
			s.mistake("its Second names the field %q, which %s does not have; correct it", path, k.Resource)
		}
	}
	o.needed = needed(k, o.declared)
	s.made[at], s.prerequisites = o, append(s.prerequisites, k.Declared.Prerequisites...)
	var spec map[string]any
	o.arguments, spec = o.block(k.Fields)
	o.manifest.Object = map[string]any{
		"apiVersion": k.GVK(true).GroupVersion().String(), "kind": k.Name, "metadata": metadata(o.name),
		"spec": map[string]any{"forProvider": spec},
	}
	if name := values.String(o.arguments, k.Declared.Identity.Argument); name != "" && name != o.name {
		o.annotate(meta.AnnotationKeyExternalName, name)
	}
	if len(k.Uncreatable(nil)) > 0 { // It can only stand for a resource that exists.
		values.Set(o.manifest.Object, "spec.managementPolicies", []any{"Observe", "Update"})
	}
	s.manifests = append(s.manifests, o.manifest.Object)
	return o
}

func (o *object) annotate(key, value string) {
	meta.AddAnnotations(&o.manifest, map[string]string{key: value})
}

func (o *object) block(fields kind.Fields) (arguments values.Block, spec map[string]any) {
	arguments, spec = values.Block{}, map[string]any{}
	for _, f := range fields {
		if !o.needed[f.Path] {
			continue
		}
		name, argument, written := o.field(f)
		if text, ok := argument.(string); ok && f.Respell != nil && f.Schema.Opaque {
			argument = f.Respell(text)
		}
		if f.IsList() {
			argument, written = asList(argument), asList(written)
		}
		if arguments[f.Name] = argument; !f.IsName {
			spec[name] = written
		}
	}
	return arguments, spec
}

// blocks makes a block for each declared item, which has the members that tell it from the others.
func (o *object) blocks(f *kind.Field, items []any) (arguments, specs []any) {
	for _, item := range values.Blocks(items) {
		b, spec := o.block(f.Fields)
		for name, v := range item {
			b[name], spec[o.Fields.Find(values.Join(f.Path, name)).JSON] = values.Copy(v), values.Copy(v)
		}
		arguments, specs = append(arguments, b), append(specs, spec)
	}
	return arguments, specs
}

func asList(v any) any {
	if _, isList := v.([]any); isList {
		return v
	}
	return []any{v}
}

// field returns a field's value, and the name and value with which a spec gives it.
func (o *object) field(f *kind.Field) (name string, argument, written any) {
	declared := o.declared[f.Path]
	_, isReferent := declared.(declare.Referent)
	isLiteral := declared != nil && declared != declare.Any && !isReferent
	if items, ok := declared.([]any); ok && f.IsBlock() {
		argument, written = o.blocks(f, items)
		return f.JSON, argument, written
	}
	if f.IsBlock() {
		argument, written = o.block(f.Fields)
		return f.JSON, argument, written
	}
	if isLiteral {
		argument = values.Copy(declared)
	} else if referred, reference := o.refer(f); referred == "" {
		argument = o.choose(f)
	} else if argument = referred; reference != nil {
		name, _ = f.RefNames()
		return name, referred, reference
	}
	if f.Schema.Type == schema.TypeMap && !isLiteral {
		argument = values.Block{"example": argument}
	}
	switch entries, isMap := argument.(values.Block); {
	case f.FromSecret() && isMap: // It takes a whole Secret.
		maps.Copy(o.stack.secrets, entries)
		return f.SpecName(), argument, map[string]any{"name": o.stack.name}
	case f.FromSecret():
		key := strings.ReplaceAll(o.Singular()+"-"+f.Name, "_", "-")
		o.stack.secrets[key] = argument
		return f.SpecName(), argument, map[string]any{"name": o.stack.name, "key": key}
	}
	return f.JSON, argument, argument
}

func (o *object) validate(arguments values.Block) error {
	arguments = o.WithCreateDefaults(arguments)
	if err := o.stack.Driver.Validate(o.Kind, arguments).Err(); err != nil {
		return fmt.Errorf("%s refuses its example; give the field a value with Example(path, value):\n%w", o.Provider(), err)
	}
	if reasons := o.Uncreatable(arguments); len(reasons) > len(o.Uncreatable(nil)) {
		return fmt.Errorf("its example can't be created; give the field a value with Example(path, value):\n%s", strings.Join(reasons, "\n"))
	}
	return nil
}

func (o *object) check() error {
	if err := o.validate(o.arguments); err != nil {
		return err
	}
	identity, arguments := o.Declared.Identity, o.WithCreateDefaults(o.arguments)
	if identity.Assigned {
		return nil
	}
	if identity.Generated != "" && arguments[identity.Generated] == nil {
		arguments[identity.Generated] = guid
	}
	id, err := o.ID(arguments, Ambient)
	if err != nil {
		return fmt.Errorf("its example gives no ID; correct the template, or the field's value with Example(path, value): %w", err)
	}
	if o.stack.Azurerm == nil {
		return nil
	}
	if err := o.stack.Azurerm.Import(o.Resource, id); err != nil {
		return fmt.Errorf("azurerm's importer refuses the ID %s of its example; correct the template: %w", id, err)
	}
	return nil
}
