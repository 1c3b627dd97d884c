package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
)

// Elsewhere names the fields and map keys that something else manages.
type Elsewhere []elsewhere

type elsewhere struct {
	field *kind.Field
	// key is empty for the whole field, and may end in "*".
	key string
}

// ParseElsewhere reads manifest paths that commas or line breaks separate, such
// as "accessTier, tags.owner, tags[cost.centre], tags.hidden-*".
func ParseElsewhere(k *kind.Kind, text string) (Elsewhere, error) {
	all, unknown := parseEntries(k, text)
	if len(unknown) > 0 {
		return nil, fmt.Errorf("%s has no field %q", kind.ForProvider, unknown[0])
	}
	return all, nil
}

// SharedElsewhere reads a configuration's list. It is for all kinds, so it passes over the fields that one lacks.
func SharedElsewhere(k *kind.Kind, entries []string) Elsewhere {
	all, _ := parseEntries(k, strings.Join(entries, ","))
	return all
}

// WholeFields returns the entries of a configuration's list that name a whole field or block of a kind.
func WholeFields(k *kind.Kind, entries []string) (whole []string) {
	for _, entry := range Entries(strings.Join(entries, ",")) {
		if named, _ := parseEntries(k, entry); len(named) > 0 && named[0].key == "" {
			whole = append(whole, entry)
		}
	}
	return whole
}

// Entries divides a list of paths at its commas and line breaks.
func Entries(text string) (entries []string) {
	for entry := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		if entry = strings.TrimSpace(entry); entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

func parseEntries(k *kind.Kind, text string) (all Elsewhere, unknown []string) {
	for _, entry := range Entries(text) {
		e, ok := parseEntry(k.Fields, strings.TrimPrefix(entry, kind.ForProvider+"."))
		if !ok {
			unknown = append(unknown, entry)
			continue
		}
		if former := e.field.Former; former != nil && former.Successor != "" {
			e.field = k.Fields.Find(former.Successor)
		}
		all = append(all, e)
	}
	return all, unknown
}

func parseEntry(fields kind.Fields, path string) (elsewhere, bool) {
	name, rest := path, ""
	if i := strings.IndexAny(path, ".["); i >= 0 {
		name, rest = path[:i], path[i:]
	}
	i := slices.IndexFunc(fields, func(f *kind.Field) bool { return f.InSpec() && f.SpecName() == name })
	switch {
	case i < 0:
		return elsewhere{}, false
	case rest == "":
		return elsewhere{field: fields[i]}, true
	case fields[i].Schema.Type == schema.TypeMap:
		key := rest[1:]
		if rest[0] == '[' {
			key = strings.Trim(strings.TrimSuffix(key, "]"), `"'`)
		}
		return elsewhere{field: fields[i], key: key}, key != ""
	}
	for _, anyItem := range []string{"[*]", "[]"} {
		rest = strings.TrimPrefix(rest, anyItem)
	}
	return parseEntry(fields[i].Fields, strings.TrimPrefix(rest, "."))
}

// Has reports whether a field is named whole, by itself or with its block.
func (all Elsewhere) Has(f *kind.Field) bool {
	return slices.ContainsFunc(all, func(e elsewhere) bool { return e.key == "" && within(f.Path, e.field.Path) })
}

func (all Elsewhere) hasKey(f *kind.Field, key string) bool {
	return slices.ContainsFunc(all, func(e elsewhere) bool {
		if e.field != f {
			return false
		}
		prefix, isPrefix := strings.CutSuffix(strings.ToLower(e.key), "*")
		return strings.EqualFold(e.key, key) || (isPrefix && strings.HasPrefix(strings.ToLower(key), prefix))
	})
}

// isLinkTag reports whether a key is one of the tags with which Azure and azurerm
// tie a resource to another.
func isLinkTag(f *kind.Field, key string) bool {
	return f.LinkKeys != "" && f.Path == f.Name && strings.HasPrefix(key, f.LinkKeys)
}
