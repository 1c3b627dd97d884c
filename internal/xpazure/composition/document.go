package composition

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"go.yaml.in/yaml/v3"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

const (
	nameAnnotation = "gotemplating.fn.crossplane.io/composition-resource-name"
	// maxDocuments limits the different documents in all variants of one template.
	maxDocuments = 10_000
)

// A documentReader makes drafts of the documents in a template's variants, each of them once.
type documentReader struct {
	template *template
	drafts   []*draft
	// manifests applies the limits of an input to all documents together.
	manifests manifest.Reader
	seen      map[[sha256.Size]byte]bool
	// covered has true for each byte of the template that is in a draft of a known kind.
	covered []bool
	// failed are the documents that may be the family's, and gave no such draft.
	failed []output
}

func newDocumentReader(t *template) *documentReader {
	return &documentReader{template: t, seen: map[[sha256.Size]byte]bool{}, covered: make([]bool, len(t.text)+1)}
}

func (r *documentReader) read(variant output) error {
	for _, marked := range variant.documents() {
		id := slices.Clone(marked.text)
		for i, origin := range marked.origins {
			if i == 0 || origin != marked.origins[i-1]+1 {
				id = binary.AppendUvarint(id, uint64(origin))
			}
		}
		sum := sha256.Sum256(id)
		if r.seen[sum] {
			continue
		}
		r.seen[sum] = true
		d := r.draftOf(marked)
		if len(r.seen) > maxDocuments || r.manifests.Full() {
			return errTooLarge
		}
		if d != nil {
			r.drafts = append(r.drafts, d)
		}
		switch {
		case d != nil && d.hasKind():
			for _, origin := range marked.origins {
				r.covered[origin] = true
			}
		case ourVersion.Match(marked.text) || (d != nil && unknown.Is(d.object.GetAPIVersion()) && values.Get(d.object.Object, "spec.forProvider") != nil):
			r.failed = append(r.failed, output{text: slices.Clone(marked.text), origins: slices.Clone(marked.origins)})
		}
	}
	return nil
}

// unread returns offsets in the template where something of the family's starts that no draft has.
func (r *documentReader) unread() []int {
	starts, told := map[int]bool{}, slices.Clone(r.covered)
	for _, doc := range r.failed {
		first := true
		for i, origin := range doc.origins {
			if !told[origin] && !strings.ContainsRune(blanks, rune(doc.text[i])) {
				starts[origin], first = first, false
			}
			told[origin] = true
		}
	}
	// An action may build a whole object, from a dict or a text.
	text := comment.ReplaceAllStringFunc(r.template.text, func(c string) string { return strings.Repeat(" ", len(c)) })
	for _, at := range ourVersion.FindAllStringSubmatchIndex(text, -1) {
		if !told[at[2]] {
			starts[at[2]] = true
		}
	}
	maps.DeleteFunc(starts, func(_ int, isStart bool) bool { return !isStart })
	return slices.Sorted(maps.Keys(starts))
}

// draftOf returns nil for a document that is no Kubernetes object in this variant.
func (r *documentReader) draftOf(marked output) *draft {
	doc := document{output: marked.asYAML(), template: r.template}
	objects, err := r.manifests.Parse("", bytes.NewReader(doc.text))
	var root yaml.Node
	if err != nil || len(objects) != 1 || yaml.Unmarshal(doc.text, &root) != nil || len(root.Content) != 1 {
		return nil
	}
	doc.index(&root)
	d := &draft{object: objects[0].Unstructured}
	_, d.spots = doc.visit(root.Content[0], root.Content[0], d.object.Object)
	if name := d.object.GetAnnotations()[nameAnnotation]; !unknown.Is(name) {
		d.name = name
	}
	if at := bytes.IndexByte(marked.text, nameMark); at >= 0 {
		d.name = marked.names[marked.origins[at]]
	}
	if d.object.GetAnnotations()[meta.AnnotationKeyExternalName] == "" && bytes.ContainsAny(marked.text, "\x01\x02") {
		d.setUnknown(externalName) // An action may add it.
	}
	return d
}

// A document is YAML that a template has written.
type document struct {
	output

	template *template
	// lines has the offset of each line's start, and starts that of each node, in order.
	lines, starts []int
}

func (d *document) index(root *yaml.Node) {
	at := 0
	for line := range bytes.Lines(d.text) {
		d.lines, at = append(d.lines, at), at+len(line)
	}
	var visit func(*yaml.Node)
	visit = func(node *yaml.Node) {
		if node.Kind != yaml.ScalarNode || node.Value != "" {
			d.starts = append(d.starts, d.start(node))
		}
		for _, child := range node.Content {
			visit(child)
		}
	}
	visit(root)
	slices.Sort(d.starts)
}

func (d *document) start(node *yaml.Node) int {
	at := d.lines[min(max(node.Line, 1), len(d.lines))-1]
	for range node.Column - 1 {
		_, size := utf8.DecodeRune(d.text[at:])
		at += size
	}
	return min(at, len(d.text)-1)
}

// isStatic reports whether no action has a part in a scalar.
func (d *document) isStatic(scalar *yaml.Node) bool {
	start, quote := d.start(scalar), ""
	if scalar.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		quote = string(d.text[start])
	}
	if written := quote + scalar.Value + quote; scalar.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 && bytes.HasPrefix(d.text[start:], []byte(written)) {
		return d.isVerbatim(start, start+len(written))
	}
	// One with escapes or several lines may reach as far as the next node.
	if next, _ := slices.BinarySearch(d.starts, start+1); next < len(d.starts) {
		return d.isVerbatim(start, d.starts[next])
	}
	return d.isVerbatim(start, len(d.text))
}

// visit returns a node's value with stand-ins for what actions have a part in, and its spots. The holder is its key, or itself.
func (d *document) visit(holder, node *yaml.Node, v any) (any, *spots) {
	origin := d.origins[d.start(holder)]
	found := &spots{spot: spot{line: d.template.lineAt(origin), key: origin}, members: map[string]*spots{}}
	if node.Alias != nil {
		node = node.Alias
	}
	switch v := v.(type) {
	case []any:
		for i := range min(len(v), len(node.Content)) {
			v[i], found.members[strconv.Itoa(i)] = d.visit(node.Content[i], node.Content[i], v[i])
		}
	case values.Block:
		d.visitFields(node, v, found)
	case nil:
	default:
		found.value = d.origins[d.start(node)]
		if !d.isStatic(node) {
			return unknown.Maybe(strconv.Itoa(d.start(node))), found
		}
	}
	return v, found
}

// visitFields goes backwards, as the last of two equal keys counts.
func (d *document) visitFields(node *yaml.Node, fields values.Block, found *spots) {
	if node.Alias != nil {
		node = node.Alias
	}
	if node.Kind == yaml.SequenceNode { // Several maps are merged.
		for _, merged := range node.Content {
			d.visitFields(merged, fields, found)
		}
		return
	}
	for i := len(node.Content) - 2; i >= 0; i -= 2 {
		key, value := node.Content[i], node.Content[i+1]
		switch v, has := fields[key.Value]; {
		case key.Tag == "!!merge":
			d.visitFields(value, fields, found)
		case !has || found.members[key.Value] != nil:
		case d.isStatic(key):
			fields[key.Value], found.members[key.Value] = d.visit(key, value, v)
		default:
			delete(fields, key.Value)
			standIn := unknown.Maybe(strconv.Itoa(d.start(key)))
			fields[standIn] = standIn
		}
	}
}
