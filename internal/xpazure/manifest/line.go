package manifest

import (
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"go.yaml.in/yaml/v3"
)

// A source is the document that objects were read from. Its syntax tree takes
// more memory than they do, so it is parsed again when a line is asked for.
type source struct {
	survey

	once sync.Once
	root *yaml.Node
}

// node returns the object's syntax tree, or nil. It counts lines from the start of its document.
func (o Object) node() *yaml.Node {
	if o.source == nil {
		return nil
	}
	o.source.once.Do(func() { o.source.root, _ = o.source.tree() })
	node := o.source.root
	for _, i := range o.items {
		_, items := field(node, "items")
		node = element(items, i)
	}
	return node
}

// LineOf returns the line of a field path such as
// spec.forProvider.ipRules[2] or metadata.labels[app.kubernetes.io/name]. For
// a field that is not written it is the line of the nearest parent that is.
// For a field that a build has changed it is the object's first line.
func (o Object) LineOf(path string) int {
	if o.written != nil {
		built, _ := fieldpath.Pave(o.Object).GetValue(path) // A field that is absent is nil.
		written, _ := fieldpath.Pave(o.written).GetValue(path)
		if !reflect.DeepEqual(built, written) {
			return o.Line
		}
	}
	line, node := o.Line, o.node()
	segments, _ := fieldpath.Parse(path) // A malformed path names no field.
	for _, segment := range segments {
		name := segment.Field
		if segment.Type == fieldpath.SegmentIndex {
			if item := element(node, int(segment.Index)); item != nil {
				line, node = o.source.offset+item.Line, item
				continue
			}
			name = strconv.Itoa(int(segment.Index))
		}
		key, value := field(node, name)
		if key == nil {
			break
		}
		line, node = o.source.offset+key.Line, value
	}
	return line
}

// field finds a key of a map, or of the maps that are merged into it.
func field(node *yaml.Node, name string) (key, value *yaml.Node) {
	if node = resolve(node); node == nil || node.Kind != yaml.MappingNode {
		return nil, nil
	}
	for i := len(node.Content) - 2; i >= 0; i -= 2 {
		key, value := node.Content[i], node.Content[i+1]
		if key.Value == name {
			return key, value
		}
		if key.Tag != "!!merge" {
			continue
		}
		for _, merged := range slices.Concat([]*yaml.Node{value}, elements(value)) {
			if key, value := field(merged, name); key != nil {
				return key, value
			}
		}
	}
	return nil, nil
}

func element(node *yaml.Node, i int) *yaml.Node {
	if items := elements(node); i < len(items) {
		return items[i]
	}
	return nil
}

func elements(node *yaml.Node) []*yaml.Node {
	if node = resolve(node); node == nil || node.Kind != yaml.SequenceNode {
		return nil
	}
	return node.Content
}

func resolve(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// RepeatedKeys returns the path of each field that a map has more than once.
func (o Object) RepeatedKeys() []string {
	var repeated []string
	var visit func(node *yaml.Node, at fieldpath.Segments)
	visit = func(node *yaml.Node, at fieldpath.Segments) {
		seen := map[string]bool{}
		for i, child := range node.Content {
			switch {
			case node.Kind == yaml.SequenceNode:
				visit(child, append(at, fieldpath.FieldOrIndex(strconv.Itoa(i))))
			case i%2 == 0 && child.Tag != "!!merge":
				path := append(slices.Clip(at), fieldpath.Field(child.Value))
				if seen[child.Value] {
					repeated = append(repeated, path.String())
				}
				seen[child.Value] = true
				visit(node.Content[i+1], path)
			}
		}
	}
	if o.source != nil && o.source.repeats && o.node() != nil {
		visit(o.node(), nil)
	}
	return repeated
}
