package edit

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

var hints = Hints{Successors: map[string][]string{"old": {"new"}}, After: map[string]string{"namespace": "name"}}

func TestTo(t *testing.T) {
	// The wanted value is that of the wanted text.
	for reason, c := range map[string]struct{ text, want string }{
		"a scalar keeps its quotes":         {"a: 'x' # c\nb: \"x\"\nc:   x\n", "a: 'it''s' # c\nb: \"z\"\nc:   z\n"},
		"or gets those that it needs":       {"a: x\n", "a: \"on\"\n"},
		"a list of paths stays plain":       {"a: x, z\n", "a: x, w[0]\n"},
		"a literal stays one":               {"a: | # c\n  x\n  z\nb: 1\n", "a: | # c\n  x\n  w\nb: 1\n"},
		"a folded text keeps its comment":   {"a: >- # c\n  x\n  z\nb: 1\n", "a: w # c\nb: 1\n"},
		"columns count characters":          {"{é: ü, a: x}", "{é: ü, a: z}"},
		"a key is renamed in its place":     {"\"old\": ${X} # c\n\nb: 1\n", "\"new\": ${X} # c\n\nb: 1\n"},
		"and gets another sort of value":    {"old: x # c\nb: 1\n", "new: [p, q] # c\nb: 1\n"},
		"which may be a block":              {"m:\n  old:\n  - p # c\n  - q\n  b: 1\n", "m:\n  # c\n  new:\n  - s: p\n  - s: q\n  b: 1\n"},
		"a key is added behind its hint":    {"name: a # c\nb: 1\n", "name: a # c\nnamespace: t\nb: 1\n"},
		"in a flow map":                     {"{name: a, b: 1}\n", "{name: a, namespace: t, b: 1}\n"},
		"or last, without a final break":    {"a:\n  b: |\n    # text\n    x\n  c: [1]", "a:\n  b: |\n    # text\n    x\n  c: [1]\nd: 1"},
		"a key goes with its line":          {"a: 1\nb:\n  c: 2\n\nd: 3\ne: 4", "a: 1\n\nd: 3"},
		"and leaves its comments":           {"a: 1\n# one\nb: # two\n  c: '# no' # three\nd: 3\n", "a: 1\n# one\n# two\n# three\nd: 3\n"},
		"out of a literal's reach":          {"a: |\n  x\nb:\n  c: 1\n  # one\nd:\n  - e: |\n      x\n    # two\n", "a: |\n  x\n# one\nd:\n  e: |\n    x\n  # two\n"},
		"the first of an item":              {"l:\n- a: 1\n  b: 2\n", "l:\n- b: 2\n"},
		"the first and the last of a flow":  {"{a: 1, b: 2, c: [3]}", "{b: 2}"},
		"the only one":                      {"m:\n  a: 1\nb: 2\n", "m: {}\nb: 2\n"},
		"one without a value":               {"a:\nb: 1\nc:\n", "b: 1\n"},
		"one that is written twice":         {"a: 1\nb: 1\na: 2\n", "b: 1\n"},
		"an item loses only its dash":       {"m:\n- a: 1 # c\n  l:\n  - b: 2\n", "m:\n  a: 1 # c\n  l:\n    b: 2\n"},
		"or moves left":                     {"m:\n  - a: |\n      x\n\n      z\n    # c\n    l:\n      - b: 2\n", "m:\n  a: |\n    x\n\n    z\n  # c\n  l:\n    b: 2\n"},
		"a dash on its own line goes":       {"m:\n-\n  a: 1\n", "m:\n  a: 1\n"},
		"brackets go":                       {"m: [ {a: [{b: 1}]}, ] # c\n", "m: {a: {b: 1}} # c\n"},
		"or become braces":                  {"m: [a: 1]\n", "m: {a: 1}\n"},
		"an anchor serves its aliases":      {"a: &r\n  x: 1\n  z: 2\nb: *r\nc:\n  <<: *r\n  w: 3\n", "a: &r\n  x: 1\nb: *r\nc:\n  <<: *r\n  w: 3\n"},
		"also that of a list":               {"a: &r\n- x: 1\nb: *r\n", "a: &r\n  x: 1\nb: *r\n"},
		"and one with a renamed key":        {"a: &r\n  old: 1\nc:\n  <<: *r\n  w: 3\n", "a: &r\n  new: 1\nc:\n  <<: *r\n  w: 3\n"},
		"an alias that differs is spelt":    {"a: &r {x: 1, z: 2}\nb: *r\n", "a: &r {x: 1}\nb: {x: 1, z: 2}\n"},
		"and one whose anchor goes":         {"a: &r x\nb: *r\n", "b: x\n"},
		"and a merge that gives too much":   {"a: &r {x: 1, z: 2}\nb:\n  <<: *r\n  w: 3\n", "a: &r {x: 1, z: 2}\nb:\n  x: 1\n  w: 3\n"},
		"JSON stays JSON":                   {`{"name":"\ud83d\ude00","old":1}`, `{"name":"\ud83d\ude00", "namespace": "t","new":1}`},
		"with the indentation that it uses": {"{\n\t\"m\": [\n\t\t{\n\t\t\t\"name\": \"a\",\n\t\t\t\"b\": 1\n\t\t}\n\t]\n}\n", "{\n\t\"m\": {\n\t\t\"name\": \"a\",\n\t\t\"namespace\": \"t\"\n\t}\n}\n"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			text, want := strings.ReplaceAll(c.text, "\n", newline), strings.ReplaceAll(c.want, "\n", newline)
			value, err := manifest.Decode([]byte(want))
			if err != nil {
				t.Fatalf("%s: %v", reason, err)
			}
			if got, err := To([]byte(text), value, hints); err != nil || string(got) != want {
				t.Errorf("%s: got %q, %v; want %q", reason, got, err, want)
			}
		}
	}
}

func TestALayoutThatCannotBeEditedIsAnError(t *testing.T) {
	if got, err := To([]byte("a: &list\n- &item\n  b: 1\n"), map[string]any{"a": map[string]any{"b": 1}}, hints); err == nil {
		t.Errorf("a node got two anchors: %q", got)
	}
}

var (
	keys    = []string{"a", "b", "name", "namespace", "old", "new"}
	scalars = []any{"x", "two words", "# no comment", "é, ü", "line\nline\n", "", "true", true, 1.0, nil}
)

func anyValue(t *rapid.T, depth int) any {
	switch sort := rapid.IntRange(0, 3).Draw(t, "sort"); {
	case depth == 0 || sort == 0:
		return rapid.SampledFrom(scalars).Draw(t, "scalar")
	case sort == 1:
		items := []any{}
		for range rapid.IntRange(0, 2).Draw(t, "items") {
			items = append(items, anyValue(t, depth-1))
		}
		return items
	}
	return anyMap(t, depth)
}

func anyMap(t *rapid.T, depth int) map[string]any {
	m := map[string]any{}
	for _, key := range rapid.SliceOfN(rapid.SampledFrom(keys), 1, 4).Draw(t, "keys") {
		m[key] = anyValue(t, depth-1)
	}
	return m
}

// mutated returns a value with some of the changes that a conversion makes.
func mutated(t *rapid.T, v any) any {
	switch v := v.(type) {
	case map[string]any:
		out := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			switch rapid.IntRange(0, 7).Draw(t, "change") {
			case 0:
			case 1:
				out[key] = anyValue(t, 2)
			case 2:
				out[rapid.SampledFrom(keys).Draw(t, "key")] = v[key]
			default:
				out[key] = mutated(t, v[key])
			}
		}
		return out
	case []any:
		if len(v) == 1 && isMap(v[0]) && rapid.Bool().Draw(t, "unwrap") {
			return mutated(t, v[0])
		}
		out := []any{}
		for _, item := range v {
			out = append(out, mutated(t, item))
		}
		return out
	}
	return v
}

// A writer lays a value out in the ways that people do, with numbered comments.
type writer struct {
	*rapid.T
	comments int
}

func (w *writer) comment() string {
	if !rapid.Bool().Draw(w.T, "comment") {
		return ""
	}
	w.comments++
	return fmt.Sprintf(" # c%d;", w.comments)
}

func (w *writer) flow(v any, indent string) string {
	var parts []string
	brackets := "[]"
	switch v := v.(type) {
	case map[string]any:
		brackets = "{}"
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, key+": "+w.flow(v[key], indent))
		}
	case []any:
		for _, item := range v {
			parts = append(parts, w.flow(item, indent))
		}
	default:
		return new(document).inline(v)
	}
	gap := func() string {
		if rapid.IntRange(0, 3).Draw(w.T, "break") > 0 {
			return " "
		}
		return w.comment() + "\n" + indent + "  "
	}
	text := brackets[:1]
	for i, part := range parts {
		if text += gap() + part; i < len(parts)-1 {
			text += ","
		}
	}
	return text + gap() + brackets[1:]
}

// lines writes what follows a colon or a dash.
func (w *writer) lines(v any, indent string, afterDash bool) string {
	if v == "line\nline\n" {
		return " |" + w.comment() + "\n" + indent + "  line\n" + indent + "  line\n"
	}
	if v == nil {
		return w.comment() + "\n"
	}
	if isScalar(v) || values.IsZero(v) || rapid.IntRange(0, 3).Draw(w.T, "flow") == 0 {
		return " " + w.flow(v, indent) + w.comment() + "\n"
	}
	inner, text := indent+"  ", ""
	if m, is := v.(map[string]any); is {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			text += inner + key + ":" + w.lines(m[key], inner, false)
			if c := w.comment(); c != "" {
				text += inner + c[1:] + "\n\n"
			}
		}
	} else {
		if !afterDash && rapid.Bool().Draw(w.T, "flush") {
			inner = indent
		}
		for _, item := range v.([]any) {
			text += inner + "-" + w.lines(item, inner, true)
		}
	}
	if afterDash && rapid.Bool().Draw(w.T, "compact") {
		return " " + strings.TrimLeft(text, " ")
	}
	return w.comment() + "\n" + text
}

func TestAnyLayoutGetsAnyValueAndKeepsItsComments(t *testing.T) {
	numbered := regexp.MustCompile(`# c\d+;`)
	rapid.Check(t, func(t *rapid.T) {
		have, w := anyMap(t, 4), writer{T: t}
		want := map[string]any{"spec": mutated(t, have)}
		text := "spec:" + w.lines(have, "", false)
		isJSON := rapid.IntRange(0, 4).Draw(t, "JSON") == 0
		if isJSON {
			indented, _ := json.MarshalIndent(map[string]any{"spec": have}, "", "  ")
			text = string(indented)
		}
		crlf := rapid.Bool().Draw(t, "CRLF")
		if crlf {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		out, err := To([]byte(text), want, hints)
		if err != nil {
			t.Fatalf("%v\n%s\nwant %s", err, text, values.Format(want))
		}
		got, _ := manifest.Decode(out)
		sorted := func(text string) []string { return slices.Sorted(slices.Values(numbered.FindAllString(text, -1))) }
		if diff := cmp.Diff(any(want), values.Copy(got)) + cmp.Diff(sorted(text), sorted(string(out))); diff != "" {
			t.Fatalf("%s\nfrom\n%s\nto\n%s", diff, text, out)
		}
		if (isJSON && !json.Valid(out)) || (crlf && strings.Count(string(out), "\n") != strings.Count(string(out), "\r\n")) {
			t.Fatalf("the format has changed: %q", out)
		}
	})
}
