package manifest

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Parse returns the objects of one stream of YAML or JSON documents, with
// Lists flattened. It reports faults as Read does, under the given file name.
func Parse(file string, stream io.Reader) ([]Object, error) { return new(Reader).Parse(file, stream) }

// Parse is the function Parse, as part of the reader's input.
func (r *Reader) Parse(file string, stream io.Reader) ([]Object, error) {
	text, err := r.Text(file, stream)
	if err != nil {
		return nil, err
	}
	p := parser{file: file, total: &r.total}
	docs, err := split(text)
	for _, doc := range docs {
		if p.document(doc); r.Full() {
			break
		}
	}
	if err != nil {
		p.faults = append(p.faults, &Error{File: file, Err: err})
	}
	return p.objects, errors.Join(p.faults...)
}

// Text returns a file as UTF-8, and counts it toward the limits. As in kubectl,
// a byte-order mark gives its encoding.
func (r *Reader) Text(file string, stream io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(stream, MaxBytes+1))
	if err == nil {
		err = r.total.addFile(len(text))
	}
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	if err != nil {
		return nil, &Error{File: file, Err: err}
	}
	return text, nil
}

type parser struct {
	file  string
	total *size
	// offset is that of the document being read.
	offset  int
	objects []Object
	faults  []error
}

// fail notes a fault at a line of the document being read.
func (p *parser) fail(line int, err error) {
	p.faults = append(p.faults, &Error{File: p.file, Line: p.offset + line, Err: err})
}

func (p *parser) document(doc document) {
	p.offset = doc.offset
	node, more := doc.tree()
	if err := p.total.addDocument(node, len(doc.text)); err != nil {
		p.fail(node.Line, err)
		return
	}
	if at := innerMark.FindIndex(doc.text); at != nil {
		p.fail(lines(doc.text[:at[1]])+1, errInnerMark)
		return
	}
	switch value, err := doc.decode(); {
	case err != nil:
		p.fail(locate(err))
	case more:
		p.fail(node.Line, errUnread)
	case value != nil:
		p.object(value, node)
	}
}

func (p *parser) object(value any, node *yaml.Node) {
	fields, ok := value.(map[string]any)
	if !ok {
		p.fail(node.Line, errors.New("not a Kubernetes object: expected a map with apiVersion and kind"))
		return
	}
	for _, required := range []string{"apiVersion", "kind"} {
		if text, _ := fields[required].(string); text == "" {
			p.fail(node.Line, fmt.Errorf("not a Kubernetes object: it has no %s", required))
			return
		}
	}
	object := &unstructured.Unstructured{Object: fields}
	if _, hasItems := fields["items"]; hasItems && strings.HasSuffix(object.GetKind(), "List") {
		p.list(object, node)
		return
	}
	p.objects = append(p.objects, Object{Unstructured: object, File: p.file, Line: p.offset + node.Line, node: node, offset: p.offset})
}

func (p *parser) list(list *unstructured.Unstructured, node *yaml.Node) {
	items, ok := list.Object["items"].([]any)
	if !ok && list.Object["items"] != nil {
		p.fail(node.Line, fmt.Errorf("the items of a %s must be a list", list.GetKind()))
		return
	}
	_, itemNodes := field(node, "items")
	for i, item := range items {
		// The API server leaves the type out of a typed list's items.
		if fields, ok := item.(map[string]any); ok && fields["apiVersion"] == nil && fields["kind"] == nil {
			fields["apiVersion"], fields["kind"] = list.GetAPIVersion(), strings.TrimSuffix(list.GetKind(), "List")
		}
		itemNode := element(itemNodes, i)
		if itemNode == nil {
			itemNode = &yaml.Node{Line: node.Line}
		}
		p.object(item, itemNode)
	}
}
