package example

import (
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// annotateUpdates gives `make lifecycle` an update of the example's own object. Left to itself it
// adds a tag to each object that takes one, so the others keep that update where one is written out.
func (s *stack) annotateUpdates(own *object) {
	var taggable []*object
	var group *object
	var fixedTags bool
	for _, o := range s.made {
		switch tags := o.Fields.Find(conventions.Tags); {
		case o.Declared.HoldsResources:
			group = o
		case tags == nil || tags.Schema.Type != schema.TypeMap:
		case o.isEditable(tags):
			taggable = append(taggable, o)
		default:
			fixedTags = true
		}
	}
	edit := own.declaredEdit()
	if edit == nil && own != group && !slices.Contains(taggable, own) {
		edit = own.deriveEdit()
	}
	if edit == nil && !fixedTags {
		return
	}
	if edit == nil && taggable == nil && group != nil {
		taggable = []*object{group}
	}
	for _, o := range taggable {
		o.annotate(managed.LifecycleUpdate, conventions.Tags+": {stage: live}")
	}
	if edit != nil {
		text, _ := yaml.Marshal(own.ToSpec(edit)) // They are JSON values.
		own.annotate(managed.LifecycleUpdate, strings.TrimSpace(string(text)))
	}
}

func (o *object) declaredEdit() values.Block {
	if o.Declared.ExampleUpdate == nil {
		return nil
	}
	edit := values.Block{}
	for path, v := range o.Declared.ExampleUpdate {
		if values.Set(edit, path, values.Copy(v)); o.Fields.Find(path) == nil {
			o.stack.mistake("its ExampleUpdate names the field %q, which it does not have; correct it", path)
		}
	}
	if err := o.validate(values.Overlay(o.arguments, edit)); err != nil {
		o.stack.mistake("its ExampleUpdate is of no use: %w", err)
	}
	return edit
}

var (
	wording = regexp.MustCompile(`(^|_)(description|display_name|friendly_name|notes?|comments?|title)$`)
	// naming matches the fields that name something which must exist, or hold what can't be made up.
	naming = regexp.MustCompile(`(^|_)(ids?|names?|scopes?|base64|certificate)$`)
	// mode matches the choices that decide which other fields are needed.
	mode = regexp.MustCompile(`(^|_)(type|source)$`)
)

// edits offer other values for a field, given the one that it has or defaults to. Those that depend least on other fields come first.
var edits = []func(f *kind.Field, now any) []any{
	func(f *kind.Field, _ any) []any {
		return when(f.Schema.Type == schema.TypeString && wording.MatchString(f.Name), "Updated")
	},
	func(f *kind.Field, now any) []any {
		return when(f.Schema.Type == schema.TypeBool && now != nil, now != true)
	},
	func(_ *kind.Field, now any) []any {
		n, isNumber := now.(float64)
		return when(isNumber, n+1, n*2, max(n-1, 1))
	},
	func(f *kind.Field, _ any) []any {
		return when(f.Schema.Type == schema.TypeMap && f.ItemType() == schema.TypeString, values.Block{"stage": "live"})
	},
	func(f *kind.Field, _ any) []any {
		return when(f.Schema.Type == schema.TypeBool && !f.Schema.Computed, true)
	},
	func(f *kind.Field, now any) []any {
		return when(!naming.MatchString(f.Name), respelt(now))
	},
	func(f *kind.Field, now any) []any {
		return when(f.Schema.Type == schema.TypeString && now != nil && !mode.MatchString(f.Name), anys(f.Allowed())...)
	},
	func(f *kind.Field, _ any) []any {
		return when(f.Schema.Type == schema.TypeInt && !f.Schema.Computed, anys(numbers[:len(numbers)-1])...)
	},
}

// respelt returns a text, or a list of them, with other placeholders in it.
func respelt(v any) any {
	switch v := v.(type) {
	case string:
		return strings.NewReplacer("example.com", "example.org", "10.0.0.4", "10.0.0.5", "10.0.0.0/", "10.1.0.0/", "example", "updated").Replace(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = respelt(item)
		}
		return items
	}
	return v
}

func anys[T any](list []T) []any {
	all := make([]any, len(list))
	for i, item := range list {
		all[i] = item
	}
	return all
}

func when(holds bool, offered ...any) []any {
	if !holds {
		return nil
	}
	return offered
}

// deriveEdit returns the first change of one field that azurerm's validators accept, or nil.
func (o *object) deriveEdit() values.Block {
	for _, others := range edits {
		for f := range o.Fields.All() {
			if !o.isEditable(f) {
				continue
			}
			now := values.Get(o.WithCreateDefaults(o.arguments), f.Path)
			if now == nil {
				now = f.Default()
			}
			for _, v := range others(f, now) {
				edit := values.Block{}
				values.Set(edit, f.Path, v)
				if v != "" && values.Format(v) != values.Format(now) && o.validate(values.Overlay(o.arguments, edit)) == nil {
					return edit
				}
			}
		}
	}
	return nil
}

// isEditable reports whether a merge patch can change a field in place, and the status then shows that.
func (o *object) isEditable(f *kind.Field) bool {
	for path, _ := values.Split(f.Path); path != ""; path, _ = values.Split(path) {
		if block := o.Fields.Find(path); !block.Single || !o.needed[path] || !o.isEditable(block) {
			return false
		}
	}
	fixed := o.Immutable || f.Schema.Opaque || f.Schema.ForceNew || f.Replaces || f.RebuiltThrough != "" || f.RefusesChange != nil || slices.Contains(o.IDArguments(), f.Path)
	shown := !f.Sensitive && !f.NotReturned && f.AzureOwns == nil
	return f.InSpec() && f.Former == nil && f.Ref.Firm() == nil && !f.Schema.Deprecated && shown && !fixed
}
