package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A Change is one field that differs between Azure and the spec.
type Change struct {
	Field *kind.Field
	// Path is the manifest's.
	Path string
	// Old and New are as a manifest would have them, and nil when absent or
	// sensitive.
	Old, New any
	// Replaces says that Azure would have to replace the resource.
	Replaces bool
}

// maxShown is the longest value that a message shows whole.
const maxShown = 200

// Show writes one of the change's values for a message.
func (c Change) Show(v any) string {
	switch {
	case c.Field.Sensitive:
		return "(sensitive)"
	case v == nil:
		return "(unset)"
	}
	text := []rune(values.Format(v))
	if len(text) > maxShown {
		return string(text[:maxShown]) + "..."
	}
	return string(text)
}

func (c Change) String() string {
	return fmt.Sprintf("%s from %s to %s", c.Path, c.Show(c.Old), c.Show(c.New))
}

// Compare lists the arguments that differ, as deep as they can be told apart.
func Compare(fields kind.Fields, old, planned values.Block, at string) []Change {
	var changes []Change
	for f := range fields.Arguments() {
		if !f.Equivalent(planned[f.Name], old[f.Name]) {
			changes = append(changes, compare(f, old[f.Name], planned[f.Name], at+"."+f.SpecName())...)
		}
	}
	return changes
}

func compare(f *kind.Field, old, planned any, at string) []Change {
	var changes []Change
	before, after := values.Blocks(old), values.Blocks(planned)
	switch {
	case f.Schema.Type == schema.TypeMap && !f.Sensitive:
		changes = compareKeys(f, old, planned, at)
	case f.Single && len(before) == 1 && len(after) == 1:
		changes = Compare(f.Fields, before[0], after[0], at)
	case f.IsBlock() && len(before) == len(after) && f.Schema.Type == schema.TypeList:
		for i := range before {
			changes = append(changes, Compare(f.Fields, before[i], after[i], fmt.Sprintf("%s[%d]", at, i))...)
		}
	}
	if changes == nil {
		changes = []Change{{Field: f, Path: at, Old: shown(f, old), New: shown(f, planned)}}
	}
	return changes
}

func shown(f *kind.Field, v any) any {
	if f.IsBlock() {
		v = keep(f, v)
	}
	if v == "" {
		return nil
	}
	return f.Display(v)
}

func compareKeys(f *kind.Field, old, planned any, at string) []Change {
	before, _ := old.(values.Block)
	after, _ := planned.(values.Block)
	var changes []Change
	for _, key := range slices.Sorted(maps.Keys(values.Overlay(before, after))) {
		if before[key] == after[key] {
			continue
		}
		path := at + "." + key
		if strings.ContainsAny(key, ".[] ") {
			path = at + "[" + key + "]"
		}
		changes = append(changes, Change{Field: f, Path: path, Old: f.Display(before[key]), New: f.Display(after[key])})
	}
	return changes
}
