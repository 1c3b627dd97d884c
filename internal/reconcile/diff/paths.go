package diff

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Paths here are azurerm's names joined by dots. An item of a list of blocks is
// written rule[name], or rule[#2] if it has no name.

// Paths lists, sorted, every field and block that a spec sets.
func Paths(fields kind.Fields, spec values.Block) []string {
	var paths []string
	var walk func(kind.Fields, values.Block, string)
	walk = func(fields kind.Fields, b values.Block, at string) {
		for f := range fields.Arguments() {
			if b[f.Name] == nil || f.IsName {
				continue
			}
			path := values.Join(at, f.Name)
			paths = append(paths, path)
			if f.IsBlock() {
				for i, item := range values.Blocks(b[f.Name]) {
					walk(f.Fields, item, itemPath(f, path, i, item))
				}
			}
		}
	}
	walk(fields, spec, "")
	slices.Sort(paths)
	return slices.Compact(paths)
}

func itemPath(f *kind.Field, path string, index int, item values.Block) string {
	if f.Single {
		return path
	}
	if name := values.String(item, declare.NameArgument); name != "" && !strings.ContainsAny(name, "[]") {
		return path + "[" + name + "]"
	}
	return path + "[#" + strconv.Itoa(index) + "]"
}

var itemKey = regexp.MustCompile(`\[[^\]]*\]`)

// FieldPath returns a path without its list items.
func FieldPath(path string) string { return itemKey.ReplaceAllString(path, "") }

// within reports whether path is parent or lies inside it.
func within(path, parent string) bool {
	rest, ok := strings.CutPrefix(path, parent)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// fold makes a path the same whatever the letter case of its items' names.
func fold(path string) string { return strings.ToLower(path) }

// Digest is a short fingerprint of a value that is not secret.
func Digest(v any) string {
	sum := sha256.Sum256([]byte(values.Format(v)))
	return base64.RawURLEncoding.EncodeToString(sum[:6])
}

// Late holds the digests of late-initialised values, by path. A value that no
// longer matches its digest is the user's.
type Late map[string]string

// LateOf marks every optional value of a spec as late-initialised.
func LateOf(fields kind.Fields, spec values.Block) Late {
	late := Late{}
	for f := range fields.Arguments() {
		switch block, isSingle := spec[f.Name].(values.Block); {
		case spec[f.Name] == nil || f.FromSecret() || f.IsName || (f.Schema.Required && f.Path == f.Name && !f.Single):
		case isSingle && f.Single && len(block) > 0:
			maps.Copy(late, LateOf(f.Fields, block))
		default:
			late[f.Path] = Digest(spec[f.Name])
		}
	}
	return late
}

// Still returns the part of l that the spec has not changed or dropped.
func (l Late) Still(spec values.Block) Late {
	still := maps.Clone(l)
	maps.DeleteFunc(still, func(path, digest string) bool { return Digest(values.Get(spec, path)) != digest })
	return still
}

// Covers reports whether all of v, the value at path, was late-initialised.
func (l Late) Covers(path string, v any) bool {
	for late := range l {
		if within(path, late) {
			return true
		}
	}
	block, ok := v.(values.Block)
	for name, member := range block {
		ok = ok && l.Covers(values.Join(path, name), member)
	}
	return ok && len(block) > 0
}
