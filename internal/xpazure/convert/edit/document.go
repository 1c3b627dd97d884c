package edit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const (
	mergeKey = "<<"
	blanks   = " \t"
	// breaks are what YAML 1.1 takes for the end of a line.
	breaks = "\r\n\u0085\u2028\u2029"
)

var (
	lineBreak = regexp.MustCompile("\r\n|[" + breaks + "]")
	// properties are a node's anchor and tag, with the space and the comments behind them.
	properties = regexp.MustCompile(`^(?:(?:&[\w-]+|![^\s,\[\]{}]*)(?:\s+(?:#.*)?)*)*`)
	// filler is what may stand between two tokens, and punctuation what may end a flow collection's items.
	filler       = regexp.MustCompile(`^(?:\s|#.*)*`)
	punctuation  = regexp.MustCompile(`^(?:[\s,:]|#.*)*`)
	doubleQuoted = regexp.MustCompile(`(?s)^"(?:[^"\\]|\\.)*"`)
	singleQuoted = regexp.MustCompile(`^'(?:[^']|'')*'`)
	blockHeader  = regexp.MustCompile(`^[|>][-+\d]*`)
	comment      = regexp.MustCompile(`#[^\r\n]*`)
	surrogate    = regexp.MustCompile(`\\u[dD]`)
)

// A span is a range of the text's bytes.
type span struct{ start, end int }

// A document is a text with its syntax tree. The library tells where a node starts, and this where it ends.
type document struct {
	text []byte
	root *yaml.Node
	// starts has the offset of each node, and aliases those of each anchor.
	starts  map[*yaml.Node]int
	aliases map[*yaml.Node][]*yaml.Node
	// columns has, for a list, that of its key, counted from 0.
	columns map[*yaml.Node]int
	newline string
	isJSON  bool
}

func parse(text []byte) (*document, error) {
	d := &document{text: text, newline: "\n", isJSON: json.Valid(text)}
	d.starts, d.aliases, d.columns = map[*yaml.Node]int{}, map[*yaml.Node][]*yaml.Node{}, map[*yaml.Node]int{}
	if d.isJSON {
		// YAML lacks JSON's surrogate pairs. Only positions are taken from the tree.
		text = surrogate.ReplaceAll(text, []byte(`\u0`))
	}
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		return nil, fmt.Errorf("cannot tell where its fields stand: %w", err)
	}
	if d.root = root.Content[0]; bytes.Contains(text, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	// Nodes come in the order of the text, and their columns count characters.
	ends := lineBreak.FindAllIndex(text, -1)
	line, column, at := 1, 1, 0
	for _, n := range nested(d.root) {
		if n.Line != line || n.Column < column {
			if line, column, at = n.Line, 1, 0; line > 1 {
				at = ends[min(line-1, len(ends))-1][1]
			}
		}
		for ; column < n.Column; column++ {
			_, size := utf8.DecodeRune(text[at:])
			at += size
		}
		for i := 1; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
			if n.Content[i].Kind == yaml.SequenceNode {
				d.columns[n.Content[i]] = n.Content[i-1].Column - 1
			}
		}
		if d.starts[n] = at; n.Kind == yaml.AliasNode {
			d.aliases[n.Alias] = append(d.aliases[n.Alias], n)
		}
	}
	return d, nil
}

// nested returns a node and all that is written in it.
func nested(n *yaml.Node) []*yaml.Node {
	all := []*yaml.Node{n}
	for _, child := range n.Content {
		all = append(all, nested(child)...)
	}
	return all
}

// An entry is a key of a map, with its value.
type entry struct {
	in    *yaml.Node
	index int
}

func (e entry) key() *yaml.Node   { return e.in.Content[e.index] }
func (e entry) value() *yaml.Node { return e.in.Content[e.index+1] }

// entryOf finds a key that is written in the map itself. Of two, the last counts.
func entryOf(n *yaml.Node, key string) (entry, bool) {
	for i := len(n.Content) - 2; i >= 0; i -= 2 {
		if n.Content[i].Kind == yaml.ScalarNode && n.Content[i].Value == key {
			return entry{n, i}, true
		}
	}
	return entry{}, false
}

func isFlow(n *yaml.Node) bool        { return n.Style&yaml.FlowStyle != 0 }
func isBlockScalar(n *yaml.Node) bool { return n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

// past returns the offset behind what a pattern matches at another.
func (d *document) past(pattern *regexp.Regexp, at int) int {
	return at + len(pattern.Find(d.text[at:]))
}

// content returns where a node starts, behind its anchor and its tag.
func (d *document) content(n *yaml.Node) int {
	if n.Anchor == "" && n.Style&yaml.TaggedStyle == 0 {
		return d.starts[n]
	}
	return d.past(properties, d.starts[n])
}

func (d *document) span(n *yaml.Node) span { return span{d.starts[n], d.end(n)} }

func (d *document) spanOf(e entry) span { return span{d.starts[e.key()], d.end(e.value())} }

// end returns the offset behind a node's last character.
func (d *document) end(n *yaml.Node) int {
	at := d.content(n)
	switch {
	case n.Kind == yaml.AliasNode:
		return at + len("*") + len(n.Value)
	case n.Style&yaml.DoubleQuotedStyle != 0:
		return d.past(doubleQuoted, at)
	case n.Style&yaml.SingleQuotedStyle != 0:
		return d.past(singleQuoted, at)
	case isBlockScalar(n) && strings.TrimSpace(n.Value) == "":
		return d.past(blockHeader, at)
	case isBlockScalar(n):
		return d.pastWords(n.Value, d.lineEnd(at))
	case n.Kind == yaml.ScalarNode && n.Value == "":
		return len(bytes.TrimRight(d.text[:min(at, d.lineEnd(d.starts[n]))], blanks))
	case n.Kind == yaml.ScalarNode:
		return d.pastWords(n.Value, at)
	case len(n.Content) == 0:
		return d.past(filler, at+1) + 1
	}
	last := d.end(n.Content[len(n.Content)-1])
	if d.isBracketed(n) {
		return d.past(punctuation, last) + 1
	}
	return last
}

// isBracketed is false for a block, and for a pair that stands for a map in a flow list.
func (d *document) isBracketed(n *yaml.Node) bool {
	return isFlow(n) && (n.Kind == yaml.SequenceNode || d.text[d.content(n)] == '{')
}

// pastWords follows a scalar that has no escapes, and so differs from its text only in white space.
func (d *document) pastWords(value string, at int) int {
	for _, word := range strings.Fields(value) {
		at += max(bytes.Index(d.text[at:], []byte(word)), 0) + len(word)
	}
	return at
}

func (d *document) lineStart(at int) int { return bytes.LastIndexByte(d.text[:at], '\n') + 1 }

// lineEnd returns the offset of the line's break, or of the text's end.
func (d *document) lineEnd(at int) int {
	if i := bytes.IndexAny(d.text[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(d.text)
}

// nextLine returns the offset behind the line's break.
func (d *document) nextLine(at int) int {
	if i := bytes.IndexByte(d.text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(d.text)
}

func (d *document) isBlank(s span) bool { return len(bytes.TrimSpace(d.text[s.start:s.end])) == 0 }

func (d *document) startsLine(at int) bool {
	before := bytes.TrimRight(d.text[:at], blanks)
	return len(before) == 0 || before[len(before)-1] == '\n'
}

// indent returns the white space that brings a new line to the column of an offset.
func (d *document) indent(at int) string {
	if before := d.text[d.lineStart(at):at]; !d.startsLine(at) {
		return strings.Repeat(" ", utf8.RuneCount(before))
	}
	return string(d.text[d.lineStart(at):at])
}

// pastRemarks returns the end of a span's last line, or of the comments below it that are indented further
// than its start. Left as they are, those could become part of a literal text above them.
func (d *document) pastRemarks(s span) int {
	end, column := d.lineEnd(s.end), len(d.indent(s.start))
	for at := d.nextLine(end); at < len(d.text); at = d.nextLine(at) {
		line := d.text[at:d.lineEnd(at)]
		switch rest := bytes.TrimLeft(line, blanks); {
		case len(rest) == 0:
		case rest[0] == '#' && len(line)-len(rest) > column:
			end = d.lineEnd(at)
		default:
			return end
		}
	}
	return end
}

// comments returns those in a span, which holds no scalars but those of the nodes.
func (d *document) comments(s span, nodes ...*yaml.Node) (found []string) {
	scan := func(end int) {
		if s.start < end {
			found = append(found, comment.FindAllString(string(d.text[s.start:end]), -1)...)
		}
	}
	for _, outer := range nodes {
		for _, n := range nested(outer) {
			if n.Kind != yaml.ScalarNode {
				continue
			}
			if isBlockScalar(n) {
				scan(d.lineEnd(d.content(n)))
				s.start = max(d.end(n), d.lineEnd(d.content(n)))
			} else if n.Value != "" {
				scan(d.content(n))
				s.start = d.end(n)
			}
		}
	}
	scan(s.end)
	return found
}
