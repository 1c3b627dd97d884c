package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
)

const externalNamePath = "metadata.annotations[" + meta.AnnotationKeyExternalName + "]"

// subject is how the reconciler's messages start.
var subject = regexp.MustCompile(`^(?:(spec\.\S*[^\s:])|the annotation (\S*[^\s:])|(the external name)):? `)

// fromText splits one of the reconciler's messages into its field and the rest.
func fromText(text string) admission.Fault {
	m := subject.FindStringSubmatch(text)
	switch {
	case m == nil:
		return admission.Fault{Message: text}
	case m[2] != "":
		m[1] = "metadata.annotations[" + m[2] + "]"
	case m[3] != "":
		m[1] = externalNamePath
	}
	rest := text[len(m[0]):]
	if strings.HasPrefix(rest, "and ") {
		rest = text
	}
	return admission.Fault{Path: m[1], Message: rest}
}

// asWritten turns a path of the stored version into the manifest's own, which
// may have the field in initProvider, or a block as a list of one.
func asWritten(o *unstructured.Unstructured, path string) string {
	if path == externalNamePath && meta.GetExternalName(o) == "" && o.GetName() != "" {
		return "metadata.name"
	}
	rest, isArgument := strings.CutPrefix(path, kind.ForProvider+".")
	if !isArgument && !strings.HasPrefix(path, "spec.initProvider.") {
		return path
	}
	written, found := follow(o.Object, path)
	if initial, inInit := follow(o.Object, "spec.initProvider."+rest); inInit && !found {
		return initial
	}
	return written
}

// follow reports whether a value has the path, and returns it with the indices that it
// lacks: in each list, that of the first item which has the rest.
func follow(v any, path string) (string, bool) {
	segments, err := fieldpath.Parse(path)
	if err != nil {
		return path, false
	}
	var written fieldpath.Segments
	for at, segment := range segments {
		items, _ := v.([]any)
		if len(items) > 0 && segment.Type == fieldpath.SegmentField {
			i := max(0, slices.IndexFunc(items, func(item any) bool {
				_, has := follow(item, segments[at:].String())
				return has
			}))
			v, written = items[i], append(written, fieldpath.Segment{Type: fieldpath.SegmentIndex, Index: uint(i)})
		}
		fields, _ := v.(map[string]any)
		v, written = fields[segment.Field], append(written, segment)
		if segment.Type == fieldpath.SegmentIndex && segment.Index < uint(len(items)) {
			v = items[segment.Index]
		}
	}
	return written.String(), v != nil
}
