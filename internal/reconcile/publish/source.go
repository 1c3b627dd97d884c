package publish

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const (
	atProvider = "status.atProvider"
	// attribute begins the connection key of every sensitive field.
	attribute = "attribute"
)

// A source finds a value in status.atProvider, or among the connection details.
type source func(status map[string]any, details map[string][]byte) (value string, found bool)

func sourceOf(k *kind.Kind, from string, secret bool) (source, error) {
	rest, inStatus := strings.CutPrefix(from, atProvider+".")
	switch isDetail := isConnectionKey(k, from); {
	case inStatus:
		path, err := statusPath(k, rest)
		if err != nil {
			return nil, err
		}
		return func(status map[string]any, _ map[string][]byte) (string, bool) { return textAt(status, path) }, nil
	case isDetail && secret:
		return func(_ map[string]any, details map[string][]byte) (string, bool) {
			return string(details[from]), len(details[from]) > 0
		}, nil
	case isDetail:
		return nil, fmt.Errorf("%s is a connection detail, and sensitive values go only to a Secret. Move the entry to %s", from, SecretKeysPath)
	case secret:
		return nil, fmt.Errorf("%q is neither a path that starts with %s nor one of the connection keys that the kind's reference page lists", from, atProvider)
	}
	return nil, fmt.Errorf("%q is not a path that starts with %s, such as %[2]s.id", from, atProvider)
}

// textAt gives a text as it is, and any other value as JSON.
func textAt(status map[string]any, path fieldpath.Segments) (text string, found bool) {
	var v any = status
	for _, step := range path {
		members, _ := v.(map[string]any)
		items, _ := v.([]any)
		if v = members[step.Field]; step.Type == fieldpath.SegmentIndex && step.Index < uint(len(items)) {
			v = items[step.Index]
		}
	}
	if text, isText := v.(string); isText {
		return text, true
	}
	return values.Format(v), v != nil
}

// statusPath holds a path against the kind, and returns it as the stored version has it.
func statusPath(k *kind.Kind, text string) (path fieldpath.Segments, err error) {
	rest, err := fieldpath.Parse(text)
	if err != nil || len(rest) == 0 {
		return nil, fmt.Errorf("%q is no valid path. Write a list's item as rules[0], and a key with dots as tags[cost.centre]", atProvider+"."+text)
	}
	at := func() string { return strings.TrimSuffix(atProvider+"."+path.String(), ".") }
	take := func() { path, rest = append(path, rest[0]), rest[1:] }
	isIndex := func() bool { return len(rest) > 0 && rest[0].Type == fieldpath.SegmentIndex }
	for fields, detail := k.Fields, attribute; len(rest) > 0; {
		f, err := member(fields, rest[0])
		if err != nil {
			return nil, fmt.Errorf("%s %w", at(), err)
		}
		take()
		switch detail += "." + f.Name; {
		case f.Sensitive && !f.IsBlock():
			return nil, fmt.Errorf("%s is sensitive, so it is not in the status and goes only to a Secret. In %s, name its connection key, %s", at(), SecretKeysPath, detail+endingOf(f))
		case f.Sensitive && len(rest) == 0:
			return nil, fmt.Errorf("%s is sensitive, so it is not in the status and goes only to a Secret. In %s, name the connection key of one of its fields", at(), SecretKeysPath)
		case f.IsName:
			return nil, fmt.Errorf("%s is not in the status, as it is the external name", at())
		case !f.IsBlock():
			return append(path, rest...), vetItems(f.Schema, at(), rest)
		case f.Single && isIndex() && rest[0].Index == 0:
			rest, detail = rest[1:], detail+".0" // An earlier API version has the block as a list of one.
		case f.Single:
			detail += ".0"
		case isIndex():
			detail += "." + strconv.Itoa(int(rest[0].Index))
			take()
		case len(rest) > 0:
			return nil, fmt.Errorf("%s is a list, so name one item, as in %[1]s[0]", at())
		}
		fields = f.Fields
	}
	return path, nil
}

// endingOf is what the connection keys of a field have after its name.
func endingOf(f *kind.Field) string {
	switch {
	case f.IsList():
		return ".<index>"
	case f.IsCollection():
		return ".<key>"
	}
	return ""
}

// member's error continues a sentence that begins with the block's path.
func member(fields kind.Fields, step fieldpath.Segment) (*kind.Field, error) {
	if step.Type == fieldpath.SegmentIndex {
		return nil, errors.New("is not a list")
	}
	var hint string
	for _, f := range fields {
		if f.JSON == step.Field {
			return f, nil
		}
		if strings.EqualFold(f.JSON, strings.ReplaceAll(step.Field, "_", "")) {
			hint = "; did you mean " + f.JSON + "?"
		}
	}
	return nil, fmt.Errorf("has no field %q%s", step.Field, hint)
}

// vetItems holds the rest of a path against a field that is no block.
func vetItems(s *schema.Field, at string, rest fieldpath.Segments) error {
	for _, step := range rest {
		switch isMap, isIndex := s.Type == schema.TypeMap, step.Type == fieldpath.SegmentIndex; {
		case s.Item == nil:
			return fmt.Errorf("%s has no such part. Write a map's key that has dots in brackets, as in tags[cost.centre]", at)
		case isMap && isIndex:
			return fmt.Errorf("%s is a map, so put a key of digits in quotes, as in %[1]s['%d']", at, step.Index)
		case !isMap && !isIndex:
			return fmt.Errorf("%s is a list, so name one item, as in %[1]s[0]", at)
		}
		s = s.Item
	}
	return nil
}

// isReserved reports whether the kind may come to write a key to its connection Secret itself.
func isReserved(k *kind.Kind, key string) bool {
	return strings.HasPrefix(key, attribute+".") || isConnectionKey(k, key)
}

func isConnectionKey(k *kind.Kind, key string) bool {
	if path, isAttribute := strings.CutPrefix(key, attribute+"."); isAttribute && isSensitiveScalar(k.Fields, path) {
		return true
	}
	return slices.ContainsFunc(k.Declared.Connection, func(declared declare.Key) bool { return declared.Name == key })
}

// isSensitiveScalar reports whether Fields.EachSensitive can visit a path.
func isSensitiveScalar(fields kind.Fields, path string) bool {
	name, rest, _ := strings.Cut(path, ".")
	index, inner, _ := strings.Cut(rest, ".")
	_, notIndex := strconv.ParseUint(index, 10, 32)
	switch f := fields.Find(name); {
	case f == nil:
		return false
	case f.IsBlock():
		return notIndex == nil && isSensitiveScalar(f.Fields, inner)
	case f.IsList():
		return f.Sensitive && notIndex == nil
	default:
		return f.Sensitive && f.IsCollection() == (rest != "")
	}
}
