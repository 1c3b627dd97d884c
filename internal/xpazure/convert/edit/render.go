package edit

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// word matches a text that has no character with a meaning in a flow collection.
var word = regexp.MustCompile(`^[\w/][\w./-]*$`)

func quoted(text string) string { return values.Format(text) }

// readsPlain reports whether Kubernetes reads a text without quotes as that text.
func readsPlain(text string) bool {
	value, err := manifest.Decode([]byte(text))
	return err == nil && value == any(text)
}

// inline writes a value on one line.
func (d *document) inline(v any) string {
	var parts []string
	switch v := v.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, d.inline(key)+": "+d.inline(v[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, d.inline(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case string:
		if !d.isJSON && word.MatchString(v) && readsPlain(v) {
			return v
		}
	}
	return values.Format(v)
}

// block writes a key and its value as the lines of a block. A list of scalars stays on one.
func (d *document) block(key string, v any) []string {
	lines := []string{d.inline(key) + ":"}
	members := func(m map[string]any, first string) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			for _, line := range d.block(key, m[key]) {
				lines, first = append(lines, first+line), "  "
			}
		}
	}
	items, _ := v.([]any)
	switch {
	case isMap(v) && !values.IsZero(v):
		members(v.(map[string]any), "  ")
	case len(items) > 0 && !slices.ContainsFunc(items, func(item any) bool { return !isMap(item) || values.IsZero(item) }):
		for _, item := range values.Blocks(v) {
			members(item, "- ")
		}
	default:
		lines[0] += " " + d.inline(v)
	}
	return lines
}
