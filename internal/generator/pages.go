package generator

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const pagesDir = "docs/reference"

type page struct {
	*kind.Kind
	Link, ExternalName, Example string
	Arguments, Attributes       []row
	Keys                        connectionKeys
	Shares                      []string
}

type row struct{ Path, Type, Description string }

func (r *run) writePages() error {
	type formerKind struct {
		Name string
		Rows []row
	}
	var formers struct {
		Kinds []formerKind
		// These count the arguments that have no effect, those of them that can stop
		// a create, and the arguments of which only some values have none.
		Ignored, Unenforceable, IgnoredValues int
	}
	for _, m := range r.members {
		for _, k := range m.Kinds {
			p := page{Kind: k, Link: crd.Page(k), ExternalName: externalName(k), Example: examplePath(k), Keys: keysOf(k), Shares: r.pairNotes(k)}
			p.addRows(k.Fields, "")
			if err := r.renderPage(path.Join(pagesDir, m.Name, k.FileName()+".md"), "kind.md.tmpl", p); err != nil {
				return err
			}
			if rows := p.differences(); len(rows) > 0 {
				formers.Kinds = append(formers.Kinds, formerKind{Name: k.GVK(false).GroupKind().String(), Rows: rows})
			}
			formers.Ignored += countFormers(k, func(f declare.Former) bool { return f.Ignored != "" && f.Values == nil })
			formers.Unenforceable += countFormers(k, func(f declare.Former) bool { return f.Restricts != nil })
			formers.IgnoredValues += countFormers(k, func(f declare.Former) bool { return f.Values != nil })
		}
	}
	if err := r.renderPage(path.Join(pagesDir, "former-fields.md"), "formers.md.tmpl", formers); err != nil {
		return err
	}
	return r.renderPage(path.Join(pagesDir, "README.md"), "index.md.tmpl", r.members)
}

func countFormers(k *kind.Kind, counts func(declare.Former) bool) (count int) {
	for _, former := range k.Declared.Formers {
		if counts(former) {
			count++
		}
	}
	return count
}

func externalName(k *kind.Kind) string {
	switch identity := k.Declared.Identity; {
	case identity.Short != nil:
		return "`" + strings.Join(identity.Short, "/") + "`, as in the ID. The provider sets it after a create; set it yourself to adopt a resource."
	case identity.Prefix != nil && *identity.Prefix != "":
		return "The resource's whole ID, `" + *identity.Prefix + "<id>`. The provider sets it after a create; set it yourself, whole or bare, to adopt a resource."
	case identity.Naming == declare.ByID:
		return "The resource's whole ID. The provider sets it after a create; set it yourself to adopt a resource."
	case identity.Argument == "":
		return "Not used: the parent has only one such resource."
	}
	if argument := k.Declared.Identity.Argument; argument != "name" {
		return "azurerm's `" + argument + "`. It defaults to the object's name."
	}
	return "The resource's name in Azure. It defaults to the object's name."
}

func (p *page) addRows(fields kind.Fields, prefix string) {
	for _, f := range fields {
		at := values.Join(prefix, f.JSON)
		switch {
		case f.InSpec():
			p.Arguments = append(p.Arguments, row{values.Join(prefix, f.SpecName()), typeOf(f), cell(crd.Describe(p.Kind, f))})
		case f.InStatus():
			p.Attributes = append(p.Attributes, row{Path: at, Type: typeOf(f)})
		}
		if f.IsList() {
			at += "[]"
		}
		p.addRows(f.Fields, at)
	}
}

// differences lists where the API departs from azurerm's schema to stay compatible.
func (p *page) differences() []row {
	var rows []row
	add := func(path, description string) {
		rows = append(rows, row{Path: strings.TrimPrefix(p.ManifestPath(path), kind.ForProvider+"."), Description: description})
	}
	for f := range p.Fields.All() {
		switch {
		case f.Former != nil && f.Name != declare.MergeKey && !p.IsTwin(f):
			add(f.Path, crd.Describe(p.Kind, f))
		case f.CreateDefault != nil:
			add(f.Path, "Required by azurerm. A create without it gets "+values.Format(f.Display(f.CreateDefault))+".")
		case f.FormerDefault != nil:
			add(f.Path, fmt.Sprintf("A new resource defaults to %s, no longer to %s. An existing one keeps its value.",
				values.Format(f.Default()), values.Format(f.FormerDefault)))
		}
	}
	for _, former := range p.Declared.Formers {
		switch {
		case former.Values != nil:
			add(former.Path, fmt.Sprintf("%s count as unset, as %s.", strings.Join(former.Values, " and "), former.Ignored))
		case former.Path == former.Successor:
			add(former.Path, cmp.Or(former.Note, "Its earlier form still works."))
		}
	}
	if p.Declared.Identity.Former != nil {
		rows = append(rows, row{Path: meta.AnnotationKeyExternalName, Description: "Its earlier form still finds the resource."})
	}
	for _, part := range p.Declared.Parts {
		add(part.Block, "Managed through "+part.Resource+", and read only when the spec sets it.")
	}
	if v := p.Declared.Variant; v != nil {
		add(v.Argument, "Managed through "+v.Resource+".")
	}
	return rows
}

func typeOf(f *kind.Field) string {
	name := "string"
	switch item := f.ItemType(); {
	case f.FromSecret():
		return "Secret reference"
	case f.IsBlock():
		name = "object"
	case item == schema.TypeBool:
		name = "boolean"
	case item == schema.TypeInt || item == schema.TypeFloat:
		name = "number"
	}
	switch {
	case f.Schema.Type == schema.TypeMap:
		return "map of " + name
	case f.IsList():
		return "list of " + name
	}
	return name
}
