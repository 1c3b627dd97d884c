package kindtest

import (
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Secret begins every sensitive string that Values draws, and no other.
const Secret = "s3cret-"

// samples hold what a template language, a flat map or a number parser would alter.
var samples = []string{"a", "b", "Two words", `${upper("a")}`, "%{if x}", "0042", "true", "cost.centre", "données", "line\nbreak", "#", "%"}

var texts = rapid.SampledFrom(samples)

// keys are the texts that a spec may have as a map's keys.
var keys = texts.Filter(func(key string) bool { return new(kind.Field).Vet(values.Block{key: ""}) == nil })

// Values draws values of the right types for some of the fields that include accepts.
// azurerm's validators need not pass them.
func Values(fields kind.Fields, include func(*kind.Field) bool) *rapid.Generator[values.Block] {
	return rapid.Custom(func(t *rapid.T) values.Block {
		rapid.Bool().Draw(t, "nothing") // A generator must draw, even for a block without fields.
		out := values.Block{}
		for _, f := range fields {
			if f.Former == nil && include(f) && rapid.Bool().Draw(t, f.Path) {
				out[f.Name] = value(f, f.Schema, include).Draw(t, f.Path)
			}
		}
		return out
	})
}

func value(f *kind.Field, s *schema.Field, include func(*kind.Field) bool) *rapid.Generator[any] {
	switch {
	case f.Single:
		return Values(f.Fields, include).AsAny()
	case f.IsBlock():
		return rapid.SliceOfNDistinct(Values(f.Fields, include).AsAny(), 1, 2, values.Format).AsAny()
	}
	switch s.Type {
	case schema.TypeList, schema.TypeSet:
		return rapid.SliceOfNDistinct(value(f, s.Item, include), 0, 2, values.Format).AsAny()
	case schema.TypeMap:
		return rapid.MapOfN(keys, value(f, s.Item, include), 0, 2).AsAny()
	case schema.TypeBool:
		return rapid.Bool().AsAny()
	case schema.TypeInt:
		return rapid.Map(rapid.Int32(), func(n int32) any { return float64(n) })
	case schema.TypeFloat:
		return rapid.Map(rapid.Int16(), func(n int16) any { return float64(n) / 10 })
	}
	if f.Sensitive {
		return rapid.Map(texts, func(text string) any { return Secret + text })
	}
	if f.Respell != nil {
		return rapid.Map(texts, f.Respell).AsAny()
	}
	if f.Refuses != nil { // Some take nothing but a duration.
		refused := func(text string) bool { return f.Refuses(text) != nil }
		return rapid.SampledFrom(slices.DeleteFunc(append([]string{"36h"}, samples...), refused)).AsAny()
	}
	return texts.AsAny()
}

// Sorted returns a copy of b with the items of every set in one order.
func Sorted(fields kind.Fields, b values.Block) values.Block {
	out := values.CopyBlock(b)
	sortSets(fields, out)
	return out
}

func sortSets(fields kind.Fields, b values.Block) {
	for _, f := range fields {
		for _, inner := range values.Blocks(b[f.Name]) {
			sortSets(f.Fields, inner)
		}
		if items, ok := b[f.Name].([]any); ok && f.Schema.Type == schema.TypeSet {
			slices.SortFunc(items, func(a, b any) int { return strings.Compare(values.Format(a), values.Format(b)) })
		}
	}
}
