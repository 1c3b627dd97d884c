package manifest

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"go.yaml.in/yaml/v3"
)

// LineInText returns where the file has a line, counted from 0, of the text at a path. Only
// a literal block (|) keeps a text's lines. For any other it is the line of the field.
func (o Object) LineInText(path string, line int) int {
	node := o.node()
	segments, _ := fieldpath.Parse(path) // A malformed path names no field.
	for _, segment := range segments {
		if segment.Type == fieldpath.SegmentIndex {
			node = element(node, int(segment.Index))
		} else {
			_, node = field(node, segment.Field)
		}
	}
	text, _ := fieldpath.Pave(o.Object).GetString(path) // A build may have changed it.
	if node = resolve(node); node == nil || node.Style&yaml.LiteralStyle == 0 || node.Value != text {
		return o.LineOf(path)
	}
	return o.source.offset + node.Line + 1 + line
}
