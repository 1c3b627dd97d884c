package generator

import (
	"fmt"
	"go/types"
	"path"
	"reflect"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	ujtypes "github.com/crossplane/upjet/v2/pkg/types"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	model "github.com/providerazure/provider-azure/internal/model/schema"
)

// writeTypes writes the Go types of each kind's stored versions. The providers
// read objects as unstructured; the types are for other programs.
func (r *run) writeTypes() error {
	type apiPackage struct {
		Group, Version string
		Kinds          []string
	}
	packages := map[string]*apiPackage{}
	for _, m := range r.members {
		for _, k := range m.Kinds {
			for _, namespaced := range scopes {
				file, err := newTypesFile(k, namespaced)
				if err != nil {
					return kind.Mistake(k.Declared, "%v", err)
				}
				dir := typesDir(k, namespaced)
				if err := r.renderGo(path.Join(dir, "zz_"+k.Singular()+"_types.go"), "types.go.tmpl", file); err != nil {
					return err
				}
				if packages[dir] == nil {
					packages[dir] = &apiPackage{Group: k.GVK(namespaced).Group, Version: file.Version}
				}
				packages[dir].Kinds = append(packages[dir].Kinds, k.Name)
			}
		}
	}
	for dir, p := range packages {
		if err := r.renderGo(path.Join(dir, "zz_register.go"), "register.go.tmpl", p); err != nil {
			return err
		}
	}
	return nil
}

func typesDir(k *kind.Kind, namespaced bool) string {
	scope, group := "cluster", k.Member
	if namespaced {
		scope = "namespaced"
	}
	if group == family.Root {
		group = "azure"
	}
	return path.Join("apis", scope, group, k.GVK(namespaced).Version)
}

type typesFile struct {
	*kind.Kind
	Version, Description      string
	Namespaced, HasReferences bool
	Structs                   []*goStruct
}

type goStruct struct {
	Name   string
	Fields []goField
}

type goField struct{ Name, Type, JSON, Comment string }

func newTypesFile(k *kind.Kind, namespaced bool) (*typesFile, error) {
	resource := config.DefaultResource(k.Resource, nil, nil, nil)
	resource.Kind = k.Name
	resource.TerraformResource = forUpjet(k.Fields, resource)
	scope := ujtypes.CRDScopeCluster
	if namespaced {
		scope = ujtypes.CRDScopeNamespaced
	}
	built, err := ujtypes.NewBuilder(types.NewPackage("api", "api"), scope).Build(resource)
	if err != nil {
		return nil, fmt.Errorf("upjet cannot build its types: %w", err)
	}
	file := &typesFile{Kind: k, Version: k.GVK(namespaced).Version, Description: crd.DescribeKind(k), Namespaced: namespaced}
	file.addStruct(built.ForProviderType, k.Fields, k.Name, "Parameters")
	file.addStruct(built.InitProviderType, k.Fields, k.Name, "InitParameters")
	file.addStruct(built.AtProviderType, k.Fields, k.Name, "Observation")
	return file, nil
}

// forUpjet returns a schema of the API's fields that upjet is free to mutate,
// and notes their references and single blocks in resource.
func forUpjet(fields kind.Fields, resource *config.Resource) *schema.Resource {
	out := &schema.Resource{Schema: map[string]*schema.Schema{}}
	for _, f := range fields {
		if f.IsName || (!f.InStatus() && !f.Argument) {
			continue
		}
		s := asNumbers(f.Schema)
		s.Optional, s.Computed, s.Sensitive = f.Argument, !f.Argument, f.FromSecret()
		if f.IsBlock() {
			s.Elem = forUpjet(f.Fields, resource)
		}
		if f.Single {
			resource.SchemaElementOptions.SetEmbeddedObject(f.Path)
		}
		if f.Ref != nil {
			resource.References[f.Path] = config.Reference{Type: f.Ref.Kind, RefFieldName: f.Ref.RefField, SelectorFieldName: f.Ref.SelectorField}
		}
		out.Schema[f.Name] = s
	}
	return out
}

// asNumbers copies a schema's type, with floats in place of integers.
func asNumbers(f *model.Field) *schema.Schema {
	out := &schema.Schema{Type: upjetTypes[f.Type]}
	if f.Item != nil {
		out.Elem = asNumbers(f.Item)
	}
	return out
}

var upjetTypes = map[model.Type]schema.ValueType{
	model.TypeString: schema.TypeString, model.TypeBool: schema.TypeBool, model.TypeInt: schema.TypeFloat, model.TypeFloat: schema.TypeFloat,
	model.TypeList: schema.TypeList, model.TypeSet: schema.TypeSet, model.TypeMap: schema.TypeMap,
}

// addStruct adds one of upjet's structs under a name that follows from its path.
// Upjet's own names depend on what else is in the package, so a new kind or
// field could change them.
func (t *typesFile) addStruct(named *types.Named, fields kind.Fields, prefix, suffix string) string {
	out := &goStruct{Name: prefix + suffix}
	t.Structs = append(t.Structs, out)
	s, _ := named.Underlying().(*types.Struct)
	for i := range s.NumFields() {
		v := s.Field(i)
		jsonName, _, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ",")
		f := fieldFor(fields, jsonName)
		if strings.EqualFold(jsonName, f.SpecName()) {
			jsonName = f.SpecName() // Upjet runs two acronyms together when it adds a suffix.
		}
		if suffix == "InitParameters" && f.NoInit {
			continue
		}
		field := goField{Name: v.Name(), JSON: jsonName, Type: t.typeName(v.Type(), func(n *types.Named) string {
			return t.addStruct(n, f.Fields, prefix+"_"+v.Name(), suffix)
		})}
		if suffix == "Parameters" && jsonName == f.SpecName() {
			field.Comment = crd.Describe(t.Kind, f)
		}
		out.Fields = append(out.Fields, field)
	}
	return out.Name
}

// fieldFor returns the field that a JSON name is the value, reference or selector of.
func fieldFor(fields kind.Fields, jsonName string) *kind.Field {
	for _, f := range fields {
		ref, selector := "", ""
		if f.Ref != nil {
			ref, selector = f.RefNames()
		}
		if strings.EqualFold(jsonName, f.SpecName()) || jsonName == ref || jsonName == selector {
			return f
		}
	}
	panic("upjet and the CRD disagree on the name of " + jsonName)
}

func (t *typesFile) typeName(typ types.Type, nested func(*types.Named) string) string {
	switch typ := typ.(type) {
	case *types.Pointer:
		return "*" + t.typeName(typ.Elem(), nested)
	case *types.Slice:
		return "[]" + t.typeName(typ.Elem(), nested)
	case *types.Map:
		return "map[string]" + t.typeName(typ.Elem(), nested)
	case *types.Named:
		name := typ.Obj().Name()
		switch {
		case typ.Obj().Pkg().Path() != ujtypes.PackagePathXPCommonAPIs:
			return nested(typ)
		case strings.Contains(name, "Secret"):
			return "xpv2." + name
		}
		t.HasReferences = true
		return "reference." + name
	}
	return typ.String()
}
