package edit

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// This file has the text of each sort of edit.

// rewrite gives a scalar another value, in the quotes that it has.
func (d *document) rewrite(n *yaml.Node, want any) edit {
	s, with := span{d.content(n), d.end(n)}, d.inline(want)
	switch text, isText := want.(string); {
	case isText && n.Style&yaml.LiteralStyle != 0 && hasSameLayout(n.Value, text):
		s.start = d.pastWords(strings.Fields(n.Value)[0], d.lineEnd(s.start)) - len(strings.Fields(n.Value)[0])
		with = strings.ReplaceAll(strings.TrimSpace(text), "\n", d.newline+d.indent(s.start))
	case isBlockScalar(n):
		with = strings.Join(append([]string{with}, d.comments(s, n)...), " ")
		s.end = d.lineEnd(s.end)
	case isText && n.Style&yaml.SingleQuotedStyle != 0 && !strings.ContainsAny(text, breaks):
		with = "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case isText && n.Style&yaml.DoubleQuotedStyle != 0:
		with = quoted(text)
	case isText && n.Style == 0 && strings.Contains(n.Value, ",") && readsPlain(text):
		with = text // The comma shows that this is no flow collection.
	}
	return edit{{s, with}}
}

// hasSameLayout reports whether two texts start with a word, and end in the same white space.
func hasSameLayout(a, b string) bool {
	restA, okA := strings.CutPrefix(a, strings.TrimSpace(a))
	restB, okB := strings.CutPrefix(b, strings.TrimSpace(b))
	return okA && okB && restA == restB && restA != a && restB != b
}

// replace writes an entry anew. Its comments go above it.
func (d *document) replace(e entry, want any) edit {
	return d.replaceBy(e, map[string]any{e.key().Value: want})
}

func (d *document) replaceBy(e entry, entries map[string]any) edit {
	s := d.spanOf(e)
	if isBlockScalar(e.value()) {
		s.end = d.lineEnd(s.end)
	}
	var written []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		written = append(written, d.entryText(e, key, entries[key]))
	}
	return edit{{s, d.above(s.start, d.comments(s, e.key(), e.value())) + strings.Join(written, d.separator(e))}}
}

// above returns comments as lines that go before what stands at an offset.
func (d *document) above(at int, comments []string) (text string) {
	for _, c := range comments {
		text += c + d.newline + d.indent(at)
	}
	return text
}

// entryText writes a key and its value in the style of a sibling.
func (d *document) entryText(sibling entry, key string, value any) string {
	if isFlow(sibling.in) {
		return d.inline(key) + ": " + d.inline(value)
	}
	return strings.Join(d.block(key, value), d.separator(sibling))
}

// separator returns what goes between an entry and a new one behind it.
func (d *document) separator(e entry) string {
	switch at := d.starts[e.key()]; {
	case !isFlow(e.in):
		return d.newline + d.indent(at)
	case d.startsLine(at):
		return "," + d.newline + d.indent(at)
	}
	return ", "
}

// add gives a map another key.
func (r *round) add(n *yaml.Node, key string, value any) edit {
	after, found := entryOf(n, r.hints.After[key])
	if !found {
		after = entry{n, len(n.Content) - 2}
	}
	at, text := r.end(after.value()), r.entryText(after, key, value)
	if !isFlow(n) {
		at = r.lineEnd(at)
	}
	return edit{{span{at, at}, r.separator(after) + text}}
}

// remove takes an entry out of a map that has others. Its comments stay.
func (d *document) remove(e entry) edit {
	s, last := d.spanOf(e), e.index+2 == len(e.in.Content)
	switch {
	case isFlow(e.in) && last:
		s.start = d.end(e.in.Content[e.index-1])
		if kept := d.comments(s, e.key(), e.value()); len(kept) > 0 {
			return edit{{s, " " + d.above(d.starts[e.key()], kept)}}
		}
		return edit{{s, ""}}
	case isFlow(e.in) || (!d.startsLine(s.start) && !last):
		s.end = d.starts[e.in.Content[e.index+2]]
		return edit{{s, d.above(s.start, d.comments(s, e.key(), e.value()))}}
	}
	s.end = d.pastRemarks(s)
	if kept := d.comments(s, e.key(), e.value()); len(kept) > 0 {
		return edit{{s, strings.Join(kept, d.newline+d.indent(s.start))}}
	}
	// A text that ends without a line break goes on doing so.
	if whole := (span{d.lineStart(s.start), d.nextLine(s.end)}); whole.end > s.end {
		return edit{{whole, ""}}
	}
	return edit{{span{d.lineEnd(d.lineStart(max(d.lineStart(s.start)-1, 0))), s.end}, ""}}
}

// unwrap puts a list's one item in its place.
func (d *document) unwrap(list *yaml.Node) edit {
	open, item := d.content(list), d.span(list.Content[0])
	if isFlow(list) {
		return d.unbracket(list, open, item)
	}
	// The dash may stand in its key's column, where the item may not.
	sameLine := d.lineStart(open) == d.lineStart(item.start)
	switch {
	case !sameLine && d.startsLine(open) && d.isBlank(span{open + 1, d.lineEnd(open)}):
		return edit{{span{d.lineStart(open), d.nextLine(open)}, ""}}
	case !sameLine || len(d.indent(open)) <= d.columns[list]:
		return edit{{span{open, open + 1}, " "}}
	}
	return append(edit{{span{open, item.start}, ""}}, d.dedent(span{item.start, d.pastRemarks(span{open, item.end})}, item.start-open)...)
}

func (d *document) unbracket(list *yaml.Node, open int, item span) edit {
	before, behind := span{open, item.start}, span{item.end, d.end(list)}
	switch {
	case !d.isBracketed(list.Content[0]) && list.Content[0].Kind == yaml.MappingNode:
		return edit{{span{open, open + 1}, "{"}, {span{behind.end - 1, behind.end}, "}"}}
	case len(d.comments(before))+len(d.comments(behind)) > 0:
		rest := strings.Join(d.comments(behind), " ")
		if rest != "" {
			rest = " " + rest + d.newline + d.indent(item.start)
		}
		return edit{{span{open, open + 1}, ""}, {behind, rest}}
	}
	var shifted edit
	if d.startsLine(item.start) && d.startsLine(behind.end-1) {
		shifted = d.dedent(item, len(d.indent(item.start))-len(d.indent(behind.end-1)))
	}
	return slices.Concat(edit{{before, ""}}, shifted, edit{{behind, ""}})
}

// dedent moves the lines of a span, but for its first, to the left.
func (d *document) dedent(s span, by int) (e edit) {
	for at := d.nextLine(s.start); at < s.end && by > 0; at = d.nextLine(at) {
		line := string(d.text[at:d.lineEnd(at)])
		e = append(e, change{span{at, at + min(by, len(line)-len(strings.TrimLeft(line, blanks)))}, ""})
	}
	return e
}
