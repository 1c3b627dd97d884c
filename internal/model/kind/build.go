package kind

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Build makes the kind of a declaration. Its error lists every mistake in the
// declaration, each with its fix.
func Build(d declare.Declaration, of *Family, schemas SchemaSource) (*Kind, error) {
	entry, _ := of.Index.Of(d.Resource)
	resource, err := schemas.Schema(entry, d)
	if err != nil {
		return nil, Mistake(d, "%v", err)
	}
	b := builder{Kind: &Kind{Entry: entry, Declared: d, Family: of, Immutable: resource.Immutable, Fields: FieldsOf(resource.Members)}}
	if b.Fields.Find("id") == nil {
		b.Fields = append(b.Fields, newField("id", &schema.Field{Type: schema.TypeString, Computed: true}, nil)).sorted()
	}
	for i := range d.Formers {
		b.addFormer(&d.Formers[i])
	}
	for _, path := range slices.Sorted(maps.Keys(d.Fields)) {
		b.refine(path, *d.Fields[path])
	}
	if d.Password != nil {
		b.find("GeneratedPassword", d.Password.Argument)
	}
	for f := range b.Fields.All() {
		f.Habit = of.HabitOf(f.Name)
		b.settleOrder(f)
	}
	b.checkClosures()
	b.identify()
	b.settleTenants()
	b.settleTopLevel()
	return b.Kind, errors.Join(b.mistakes...)
}

// Mistake is an error in a declaration, with the place to fix it.
func Mistake(d declare.Declaration, format string, args ...any) error {
	return fmt.Errorf("%s: %s: %s", d.Source, d.Resource, fmt.Sprintf(format, args...))
}

type builder struct {
	*Kind
	mistakes []error
}

func (b *builder) fail(format string, args ...any) {
	b.mistakes = append(b.mistakes, Mistake(b.Declared, format, args...))
}

// find returns the field that a declaration names, and reports a missing one.
func (b *builder) find(user, path string) *Field {
	f := b.Fields.Find(path)
	if f == nil {
		siblings := b.Fields
		if parent, _ := values.Split(path); b.Fields.Find(parent) != nil {
			siblings = b.Fields.Find(parent).Fields
		}
		var names []string
		for _, s := range siblings {
			names = append(names, s.Name)
		}
		b.fail("%s names the field %q, which the resource does not have; remove it or use one of %s",
			user, path, strings.Join(names, ", "))
	}
	return f
}

func (b *builder) addFormer(former *declare.Former) {
	if former.Successor == former.Path {
		f := b.find("a former value", former.Path)
		if f != nil && slices.ContainsFunc(former.Values, func(v string) bool { return f.Accepts(v) }) {
			b.fail("the values %q of %q are declared as ignored, but azurerm accepts one; remove it", former.Values, former.Path)
		}
		return
	}
	if former.Ignored != "" && former.Schema == nil {
		if f := b.find("an ignored field with no schema", former.Path); f != nil {
			f.Former, f.Argument = former, true // It may have become an attribute.
		}
		return
	}
	if b.Fields.Find(former.Path) != nil {
		b.fail("%q is declared as a former field, but the resource has it; remove the declaration", former.Path)
		return
	}
	s := former.Schema
	if former.Successor != "" {
		successor := b.find("the former field "+former.Path, former.Successor)
		if successor == nil {
			return
		}
		if s == nil {
			n := successor.Schema
			s = &schema.Field{Type: n.Type, Item: n.Item, Members: n.Members, Single: n.Single, Sensitive: n.Sensitive, Optional: successor.Argument, Computed: !successor.Argument}
			if n.Item != nil {
				s.Validator = n.Validator
			}
		}
	}
	siblings := &b.Fields
	parentPath, n := values.Split(former.Path)
	var parent *Field
	if parentPath != "" {
		if parent = b.find("the former field "+former.Path, parentPath); parent == nil {
			return
		}
		siblings = &parent.Fields
	}
	f := newField(n, s, parent)
	if f.Argument && former.Successor == "" && former.Ignored == "" && former.Note == "" && n != declare.MergeKey {
		b.fail("the former argument %q would be taken and dropped in silence; give it a successor, declare it as Ignored, or say in a Note what it does", former.Path)
	}
	f.Former = former
	*siblings = append(*siblings, f).sorted()
}

func (b *builder) refine(path string, declared declare.Field) {
	user := "a declaration"
	if declared.Ref != nil {
		user = "a reference"
	}
	f := b.find(user, path)
	if f == nil {
		return
	}
	f.Field = declared
	switch f.Secrecy {
	case declare.Public:
		b.reveal(f)
	case declare.Blank:
		b.blank(f)
	default:
	}
	if f.Ref != nil {
		b.target(f) // Before conceal: a declared credential may have a reference.
	}
	if f.Shape != declare.DerivedShape {
		b.reshape(f)
	}
	for _, condition := range []*declare.Condition{f.AzureOwns, f.GivenOnce} {
		if condition != nil && condition.Path != "" {
			b.find("the condition on "+path, condition.Path)
		}
	}
	if f.Secrecy == declare.Credential {
		b.conceal(f)
	}
	if f.FormerDefault != nil && values.Format(f.FormerDefault) == values.Format(f.Default()) {
		b.fail("the former default of %q is still its default; remove the declaration", path)
	}
	if f.RebuiltThrough != "" {
		b.find("the rebuild of "+path, f.RebuiltThrough)
	}
}

// settleOrder adds what the conventions say of a list's order to what is declared.
func (b *builder) settleOrder(f *Field) {
	isList := f.Schema.Type == schema.TypeList && !f.Single
	byConvention := isList && b.Family.IsUnordered(f.Name, f.Schema.Members)
	if f.Unordered && (!isList || (byConvention && f.ItemKey == "")) {
		b.fail("%q is declared as unordered, but is so already or is no list; remove the declaration", f.Path)
	}
	if f.ItemKey != "" {
		b.find("UnorderedBy", values.Join(f.Path, f.ItemKey))
	}
	f.Unordered = f.Unordered || byConvention
}

// conceal makes a field sensitive, and gives it a twin. To the rest of the model
// that is a former field whose successor is the field itself.
func (b *builder) conceal(f *Field) {
	if f.Sensitive || f.ItemType() != schema.TypeString {
		b.fail("%q is declared as sensitive, but is so already or holds no text; remove the declaration", f.Path)
		return
	}
	if f.Sensitive, f.Inline = true, true; !f.InSpec() || f.IsList() {
		return
	}
	// The underscore leaves the JSON name as it is, to which SecretRef is added.
	twin := declare.Former{Path: f.Path + "_", Schema: declare.Secret(), Successor: f.Path, Note: "Reads " + f.JSON + " from a Secret. Set only one of the two."}
	twin.Schema.Type, twin.Schema.Item = f.Schema.Type, f.Schema.Item
	b.Declared.Formers = append(slices.Clip(b.Declared.Formers), twin)
	b.addFormer(&twin)
	f.Twin = b.Fields.Find(twin.Path)
}

// reveal takes azurerm's mark off a field, and off the blocks around it.
func (b *builder) reveal(f *Field) {
	f.Revealed = f.Sensitive
	for path := f.Path; path != ""; path, _ = values.Split(path) {
		around := b.Fields.Find(path)
		around.Sensitive, around.Inline = false, false
	}
}

func (b *builder) blank(f *Field) {
	if f.InStatus() || (f.InSpec() && !f.IsBlock()) {
		b.fail("%q is declared as blank in the status, but is no sensitive block or attribute; remove the declaration", f.Path)
	}
	f.Blank = true
}

func (b *builder) target(f *Field) {
	if !f.InSpec() || f.IsBlock() || f.Sensitive || f.ItemType() != schema.TypeString {
		b.fail("the reference on %q can't fill it: it is not a plain string argument or a list of them; remove the reference", f.Path)
	}
	if f.Ref.Resource == "" {
		return
	}
	entry, ok := b.Family.Index.Of(f.Ref.Resource)
	if !ok {
		b.fail("the reference on %q points at %s, which the family does not ship; ship it, or use OutsideRef with its group and kind", f.Path, f.Ref.Resource)
	}
	ref := *f.Ref
	ref.Member, ref.Group, ref.Kind = entry.Member, entry.Group, entry.Name
	f.Ref = &ref
}

func (b *builder) reshape(f *Field) {
	var changes bool
	switch f.Shape {
	case declare.Object, declare.List:
		changes = f.IsBlock() && f.Single != (f.Shape == declare.Object)
		f.Single = f.IsBlock() && f.Shape == declare.Object
	case declare.Keyed:
		changes = f.IsBlock() && f.IsList()
	default:
		changes = f.IsList() && !f.IsBlock() && f.IsSet() != (f.Schema.Type == schema.TypeSet)
	}
	if !changes {
		b.fail("nothing uses the shape declared for %q: it does not change the field; remove the declaration", f.Path)
	}
}

func (b *builder) identify() {
	identity := b.Declared.Identity
	switch {
	case identity.Naming == declare.Undeclared:
		b.fail("its external name is not declared; add Name, Unnamed, FullID or AssignedID")
	case identity.Naming == declare.ByName && len(identity.Templates) == 0:
		b.fail("its external name is a name, but no template gives the ID; add one")
	}
	if identity.Argument != "" {
		if f := b.Fields.Find(identity.Argument); f != nil && f.Argument {
			f.IsName = true
		} else {
			b.fail("its external name would be injected as %q, but the resource has no such argument; use Unnamed or FullID, or NameIn with the right argument", identity.Argument)
			return
		}
	}
	if identity.Lookup != nil {
		for _, path := range identity.Lookup.By {
			b.find("FoundBy", path)
		}
	}
	for _, m := range clueField.FindAllStringSubmatch(identity.Clue, -1) {
		b.find("LookFor", m[1])
	}
	if path := b.Declared.Anchor; path != "" {
		b.find("Anchors", path)
	}
	if path := b.Declared.Gathers; path != "" {
		b.find("Gathers", path)
	}
	if path := b.Declared.Unverifiable; path != "" {
		b.find("Unverifiable", path)
	}
	if once := b.Declared.RunsOnce; once != nil && once.Path != "" {
		b.find("RunsOnce", once.Path)
	}
	if remnant := b.Declared.Remnant; remnant != nil {
		b.find("OutlivedBy", remnant.Argument)
	}
	if identity.Generated != "" {
		b.find("Generated", identity.Generated)
	}
	for _, path := range identity.Short {
		b.find("ShortID", path)
	}
	for _, text := range identity.Templates {
		b.templates = append(b.templates, b.template(text))
	}
	b.inAzure = b.template(identity.InAzure)
}

func (b *builder) template(text string) template {
	t, err := parseTemplate(text, b.Family.Homes)
	if err != nil {
		b.fail("%v", err)
	}
	for _, path := range t.fields() {
		if f := b.find("the ID template "+text, path); f != nil && b.Declared.Identity.Naming == declare.ByName {
			f.NoInit = true
		}
	}
	return t
}

// settleTopLevel decides what admission demands, and what initProvider offers.
func (b *builder) settleTopLevel() {
	for _, f := range b.Fields {
		succeeds := slices.ContainsFunc(b.Declared.Formers, func(former declare.Former) bool {
			return former.Successor == f.Path && former.Path != f.Path && f.Twin == nil
		})
		f.Required = f.Schema.Required && f.InSpec() && f.Ref.Firm() == nil && f.CreateDefault == nil && !f.TakesTenant && !succeeds
		if f.RequiredToWrite != nil {
			f.Required = *f.RequiredToWrite
		}
	}
	for f := range b.Fields.All() {
		if f.InInit != nil {
			f.NoInit = !*f.InInit
		}
	}
}
