package importer

import (
	"maps"
	"slices"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// essence returns the observed arguments that a person would have had to write:
// none that is empty, has its default, is Azure's to move, or that azurerm would refuse beside the rest.
func essence(fields kind.Fields, observed values.Block) values.Block {
	return essenceOfBlock(fields, withoutUnbacked(fields, observed), observed)
}

// withoutUnbacked drops the values that azurerm takes only beside a field of another
// block, where that is empty. Azure chose them, as it does a cluster's kubelet identity.
func withoutUnbacked(fields kind.Fields, observed values.Block) values.Block {
	out := values.CopyBlock(observed)
	for f := range fields.All() {
		parent, _ := values.Split(f.Path)
		unbacked := slices.ContainsFunc(f.Schema.RequiredWith, func(path string) bool {
			block, _ := values.Split(path)
			return block != parent && values.IsZero(values.Get(observed, path))
		})
		if !unbacked {
			continue
		}
		for _, b := range values.BlocksAt(out, parent) {
			delete(b, f.Name)
		}
	}
	return out
}

func essenceOfBlock(fields kind.Fields, observed, whole values.Block) values.Block {
	out := values.Block{}
	for f := range fields.Arguments() {
		if v := worthWriting(f, observed, whole); v != nil && !f.IsName && !conflicts(f, fields, out) {
			out[f.Name] = v
		}
	}
	for f := range fields.Arguments() {
		for _, needed := range siblings(f, fields, f.Schema.RequiredWith) {
			switch {
			case out[f.Name] == nil || out[needed.Name] != nil:
			case values.IsZero(observed[needed.Name]) || needed.IsBlock():
				delete(out, f.Name)
			case isSecret(needed):
				out[needed.Name] = standIn(needed)
			default:
				out[needed.Name] = observed[needed.Name]
			}
		}
	}
	return out
}

func worthWriting(f *kind.Field, observed, whole values.Block) any {
	v, s := asAllowed(f, observed[f.Name]), f.Schema
	switch {
	case isSecret(f):
		// Azure never returns most of these, and makes up the computed ones.
		if s.Required || (!s.Computed && !values.IsZero(v)) {
			return standIn(f)
		}
		return nil
	case v == nil && isRequired(f):
		return blank(f)
	case v == nil || f.Inline || s.Deprecated || isMoved(f, whole):
		return nil
	case f.Single && !s.Required && isAzuresOwn(f, v):
		return nil
	case f.IsBlock():
		if kept := blocks(f, v, whole); kept != nil || !s.Required {
			return kept
		}
		return blank(f)
	case isRequired(f):
		return v
	case s.Default != nil && f.Equivalent(f.Default(), v), s.Default == nil && values.IsZero(v), v == "":
		return nil
	}
	if _, isMap := v.(values.Block); !isMap && !f.IsList() && !f.Accepts(v) {
		return nil
	}
	return v
}

// isAzuresOwn reports whether an optional block seems to be there although nobody asked for it. Either it has none of
// the texts that it requires, or Azure may make it up, with a secret that nobody is told, as it does a cluster's Windows profile.
func isAzuresOwn(f *kind.Field, v any) bool {
	block, _ := v.(values.Block)
	var lacksText, lacksSecret, hasSome bool
	for member := range f.Fields.Arguments() {
		switch {
		case !member.Schema.Required:
		case !values.IsZero(block[member.Name]) || member.Schema.Type != schema.TypeString:
			hasSome = true
		case isSecret(member):
			lacksSecret = true
		default:
			lacksText = true
		}
	}
	return (lacksText && !hasSome) || (lacksSecret && f.Schema.Computed)
}

// isRequired reports whether azurerm or the CRD demands a field.
func isRequired(f *kind.Field) bool { return f.Schema.Required || f.Required }

// isSecret reports whether a manifest gives the field as a reference to a Secret.
func isSecret(f *kind.Field) bool { return f.FromSecret() || f.Twin != nil }

// standIn takes the place of a secret, and passes every validator.
func standIn(f *kind.Field) any {
	switch text := unknown.Until("its Secret is created"); {
	case f.Schema.Type == schema.TypeMap:
		return values.Block{"key": text}
	case f.IsList():
		return []any{text}
	default:
		return text
	}
}

// blank is what a required field is given that Azure reports no value for.
func blank(f *kind.Field) any {
	switch t := f.Schema.Type; {
	case f.CreateDefault != nil:
		return nil
	case f.Single || t == schema.TypeMap:
		return values.Block{}
	case f.IsList():
		return []any{}
	case t == schema.TypeString:
		return ""
	case t == schema.TypeBool:
		return false
	}
	return 0.0
}

// asAllowed gives a text the spelling that azurerm takes, where Azure has another, as for the words of an enumeration.
func asAllowed(f *kind.Field, v any) any {
	switch v := v.(type) {
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = asAllowed(f, item)
		}
		return items
	case string:
		if f.Accepts(v) {
			return v
		}
		if f.Respell != nil {
			return f.Respell(v)
		}
		for _, word := range f.Allowed() {
			if f.Equivalent(word, v) {
				return word
			}
		}
	}
	return v
}

func blocks(f *kind.Field, v any, whole values.Block) any {
	var items []any
	for _, b := range values.Blocks(v) {
		items = append(items, essenceOfBlock(f.Fields, b, whole))
	}
	switch {
	case items == nil:
		return nil
	case !f.Single:
		return items
	case f.CreateDefault != nil && f.Equivalent(f.CreateDefault, items[0]):
		return nil
	case f.CreateDefault != nil && values.IsZero(items[0]), f.Schema.Computed && saysNothing(items[0]):
		// Azure reports such a block whether or not it was asked for.
		return nil
	}
	return items[0]
}

func saysNothing(v any) bool {
	b, isBlock := v.(values.Block)
	return isBlock && !slices.ContainsFunc(slices.Collect(maps.Values(b)), func(member any) bool { return !saysNothing(member) })
}

// conflicts reports whether azurerm refuses a field beside one that is chosen.
func conflicts(f *kind.Field, fields kind.Fields, chosen values.Block) bool {
	excludes := func(a, b *kind.Field) bool {
		return slices.Contains(siblings(a, fields, slices.Concat(a.Schema.ConflictsWith, a.Schema.ExactlyOneOf)), b)
	}
	return slices.ContainsFunc(fields, func(other *kind.Field) bool {
		return chosen[other.Name] != nil && (excludes(f, other) || excludes(other, f))
	})
}

// siblings returns the fields of f's own block among the paths of a schema's rule.
func siblings(f *kind.Field, fields kind.Fields, paths []string) []*kind.Field {
	var found []*kind.Field
	for _, path := range paths {
		_, name := values.Split(path)
		if sibling := fields.Find(name); sibling != nil && sibling != f && sibling.Path == path {
			found = append(found, sibling)
		}
	}
	return found
}
