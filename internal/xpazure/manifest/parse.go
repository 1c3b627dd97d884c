package manifest

import (
	"bytes"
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
func Parse(file string, r io.Reader) ([]Object, error) {
	text, err := readText(r)
	if err != nil {
		return nil, &Error{File: file, Err: err}
	}
	p := parser{file: file}
	for _, doc := range split(text) {
		p.document(doc)
	}
	return p.objects, errors.Join(p.faults...)
}

// readText returns UTF-8 with Unix line ends, however the file was saved.
func readText(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
		return nil, err
	}
	// Files that were joined with cat keep their byte-order marks.
	text = bytes.ReplaceAll(text, []byte("\n\uFEFF"), []byte("\n"))
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))), nil
}

type parser struct {
	file    string
	objects []Object
	faults  []error
}

func (p *parser) fail(line int, err error) {
	p.faults = append(p.faults, &Error{File: p.file, Line: line, Err: err})
}

func (p *parser) document(doc document) {
	node := doc.tree()
	if err := checkLimits(node); err != nil {
		p.fail(node.Line, err)
		return
	}
	value, err := doc.decode()
	if err != nil {
		p.fail(doc.locate(err))
		return
	}
	if value != nil {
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
	p.objects = append(p.objects, Object{Unstructured: object, File: p.file, Line: node.Line, node: node})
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
