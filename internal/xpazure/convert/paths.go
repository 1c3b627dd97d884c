package convert

import (
	"regexp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
)

const atProvider = "status.atProvider."

var (
	// entry matches one of the paths that an annotation lists, without the space around it.
	entry = regexp.MustCompile(`[^,\s](?:[^,\n]*[^,\s])?`)
	// step matches a field's name at the start of a path, and any index behind it.
	step = regexp.MustCompile(`^(\w+)(\[(?:\d*|\*)\])?`)
)

// walk follows a path of the API's names. It returns the last field that it reaches, the path
// so far without the indices of single blocks, and what remains, such as a map's key.
func walk(fields kind.Fields, path string) (last *kind.Field, walked, rest string) {
	m := step.FindStringSubmatch(path)
	if m == nil {
		return nil, "", path
	}
	i := slices.IndexFunc(fields, func(f *kind.Field) bool { return f.SpecName() == m[1] })
	if i < 0 {
		return nil, "", path
	}
	last, walked, rest = fields[i], m[0], path[len(m[0]):]
	if last.Single && m[2] == "[0]" {
		walked = m[1]
	}
	if inner, more, remains := walk(last.Fields, strings.TrimPrefix(rest, ".")); inner != nil {
		return inner, walked + "." + more, remains
	}
	return last, walked, rest
}

// withoutFirstItems turns a path of the version that has single blocks as lists into the stored version's.
func withoutFirstItems(fields kind.Fields, path string) string {
	_, walked, rest := walk(fields, path)
	return walked + rest
}

// upgradePaths has the annotations that list fields follow the spec.
func (o *object) upgradePaths() {
	annotations := o.block(annotationsPath)
	for _, name := range []string{managed.IgnoreChanges, managed.AsFound} {
		if text, isText := annotations[name].(string); isText {
			annotations[name] = entry.ReplaceAllStringFunc(text, o.upgradePath)
		}
	}
}

func (o *object) upgradePath(written string) string {
	path := strings.TrimPrefix(written, kind.ForProvider+".")
	prefix := strings.TrimSuffix(written, path)
	f, walked, rest := walk(o.kind.Fields, path)
	switch {
	case f == nil:
	case f.Former != nil && f.Former.Successor != "" && !o.kind.IsTwin(f) && !o.staying[f.Path] && o.kind.Fields.Find(f.Former.Successor).InSpec():
		return prefix + strings.TrimPrefix(o.kind.ManifestPath(f.Former.Successor), kind.ForProvider+".") + rest
	case o.moves:
		return prefix + walked + rest
	}
	return written
}
