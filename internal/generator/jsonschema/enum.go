package jsonschema

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/providerazure/provider-azure/internal/generator/enum"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
)

// enumerate lists the allowed values in the schema of a block of the spec.
func enumerate(block *Schema, k *kind.Kind, fields kind.Fields) {
	for _, f := range fields {
		s := block.Properties[f.SpecName()]
		if s == nil || f.Sensitive || !enum.ReachesValidator(k, f) {
			continue
		}
		for s.inner() != nil {
			s = s.inner()
		}
		switch {
		case f.IsBlock():
			enumerate(s, k, f.Fields)
		case f.Former != nil:
			restrict(s, k, k.Fields.Find(f.Former.Successor))
		default:
			restrict(s, k, f)
		}
	}
}

// inner is the schema of a list's items or a map's values, or nil.
func (s *Schema) inner() *Schema {
	if value, ok := s.AdditionalProperties.(*Schema); ok {
		return value
	}
	return s.Items
}

func restrict(s *Schema, k *kind.Kind, f *kind.Field) {
	var allowed []any
	for _, n := range enum.Numbers(f) {
		allowed = append(allowed, n)
	}
	texts := allowedTexts(k, f)
	for _, text := range texts {
		allowed = append(allowed, text)
	}
	if allowed == nil {
		return
	}
	if slices.Contains(s.Type, "null") {
		allowed = append(allowed, nil)
	}
	if !ignoresCase(f) {
		s.Enum = allowed
		return
	}
	// An editor offers the list, and the pattern passes the other spellings.
	s.AnyOf = []*Schema{{Enum: allowed}, {Type: []string{"string"}, Pattern: inAnyCase(texts)}}
}

func allowedTexts(k *kind.Kind, f *kind.Field) []string {
	allowed := slices.Clone(f.Allowed())
	if allowed == nil {
		return nil
	}
	allowed = append(allowed, enum.Former(k, f)...)
	// The driver takes an optional text that is empty for an unset one.
	unset := f.Schema.Type == schema.TypeString && f.Schema.Optional && f.Schema.Default == nil
	if (unset || f.Accepts("")) && !slices.Contains(allowed, "") {
		allowed = append(allowed, "")
	}
	return allowed
}

func ignoresCase(f *kind.Field) bool {
	allowed := f.Allowed()
	return slices.ContainsFunc(allowed, func(value string) bool {
		other := strings.Map(otherCase, value)
		if slices.Contains(allowed, other) {
			return false
		}
		if f.Respell != nil {
			other = f.Respell(other)
		}
		return f.Accepts(other)
	})
}

func otherCase(c rune) rune {
	if unicode.IsUpper(c) {
		return unicode.ToLower(c)
	}
	return unicode.ToUpper(c)
}

// inAnyCase spells both cases out, as JSON Schema's patterns have no flags.
func inAnyCase(texts []string) string {
	patterns := make([]string, len(texts))
	for i, text := range texts {
		for _, c := range text {
			if other := otherCase(c); other != c {
				patterns[i] += "[" + string(c) + string(other) + "]"
			} else {
				patterns[i] += regexp.QuoteMeta(string(c))
			}
		}
	}
	return "^(" + strings.Join(patterns, "|") + ")$"
}
