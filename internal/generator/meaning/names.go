package meaning

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

var (
	// token matches an address, or else code or a word with underscores, after its article if it has one.
	token = regexp.MustCompile("https?://\\S+|(\\b[Aa]n? )?(`[^`]*`|\\b[a-z][a-z0-9]*(?:_[a-z0-9]+)+\\b)")
	// fieldPath matches the path of a field, alone or with the value that it is set to.
	fieldPath    = regexp.MustCompile(`^([a-z][a-z0-9_]*(?:\[[\d*]*\]|\.[a-z0-9_*]+)*)(\s*=.*)?$`)
	listIndex    = regexp.MustCompile(`\[[\d*]*\]|\.(?:\d+|\*)`)
	resourceName = regexp.MustCompile(`\bazurerm_\w+`)
	// beforeValue ends the text that leads up to a literal value.
	beforeValue = anyOf("(?:values? (?:are|is|includes?):?|e\\.g\\.,?|such as) (?:`[^`]*`(?:[ ,]|and|or)*)*$")
	// comparison ends the text that says which value another field has.
	comparison = anyOf("` (?:is|is set to|set to|must be set to|must be|of) (?:`[^`]*`,? or )*$")
)

// A scope is the place from which a text about a field names others.
type scope struct {
	kinds map[string]*kind.Kind
	kind  *kind.Kind
	field *kind.Field
}

// rename puts a sentence into the API's names.
func (s scope) rename(sentence string) string {
	var out strings.Builder
	done := 0
	for _, at := range token.FindAllStringSubmatchIndex(sentence, -1) {
		if at[4] < 0 {
			continue
		}
		word := sentence[at[4]:at[5]]
		bare := strings.Trim(word, "`")
		name, member := s.nameFor(bare, sentence, at[4])
		if name == bare {
			continue
		}
		out.WriteString(sentence[done:at[0]])
		if at[2] >= 0 {
			out.WriteString(article(sentence[at[2]:at[3]], bare, name))
		}
		out.WriteString(strings.Replace(word, bare, name, 1))
		if member != "" {
			out.WriteString(" (" + member + ")")
		}
		done = at[1]
	}
	return out.String() + sentence[done:]
}

// article returns the "a " or "an " for a name that takes another's place.
func article(written, old, name string) string {
	switch {
	case old[0] == name[0]:
		return written
	case strings.ContainsAny(name[:1], "AEIO"):
		return written[:1] + "n "
	}
	return written[:1] + " "
}

// nameFor returns our name for the word at an offset, and for a kind of another package that package.
func (s scope) nameFor(word, sentence string, at int) (name, member string) {
	if k := s.kinds[word]; k != nil {
		if k.Member == s.kind.Member {
			return k.Name, ""
		}
		return k.Name, k.Member
	}
	match := fieldPath.FindStringSubmatch(word)
	if match == nil {
		return word, ""
	}
	path := strings.Split(listIndex.ReplaceAllString(match[1], ""), ".")
	name = s.nearby(path)
	if name == "" && strings.ContainsAny(match[1], "_.") { // A plain word could be anything.
		name = anywhere(s.kind, path)
		for _, resource := range s.related(sentence) {
			if other := s.kinds[resource]; name == "" && other != nil {
				name = anywhere(other, path)
			}
		}
	}
	if name == "" || name == word || s.isValue(word, sentence[:at], sentence[at:]) {
		return word, ""
	}
	return name + match[2], ""
}

// isValue reports whether a word is a literal value, given the text before it and from it on.
func (s scope) isValue(word, before, rest string) bool {
	if slices.Contains(s.field.Allowed(), word) {
		return true
	}
	return !strings.HasPrefix(rest, "`"+word+"` is ") && (beforeValue.MatchString(before) || comparison.MatchString(before))
}

// related returns the resources whose fields a sentence may name: those that it
// names itself, and those that the kind refers to.
func (s scope) related(sentence string) []string {
	resources := resourceName.FindAllString(sentence, -1)
	for f := range s.kind.Fields.All() {
		if f.Ref != nil {
			resources = append(resources, f.Ref.Resource)
		}
	}
	return resources
}

// nearby looks for a path among the field's members, its siblings, and those of each block around it.
func (s scope) nearby(path []string) string {
	for at := s.field.Path; at != ""; at, _ = values.Split(at) {
		if name := spell(s.kind.Fields.Find(at).Fields, path); name != "" {
			return name
		}
	}
	return spell(s.kind.Fields, path)
}

// anywhere looks for a path in all of a kind's blocks. They must agree on its name.
func anywhere(k *kind.Kind, path []string) string {
	names := []string{spell(k.Fields, path)}
	for f := range k.Fields.All() {
		names = append(names, spell(f.Fields, path))
	}
	if names = slices.Compact(slices.DeleteFunc(names, func(name string) bool { return name == "" })); len(names) != 1 {
		return ""
	}
	return names[0]
}

// spell returns a path below some fields as a manifest has it, or "" if there is none.
func spell(fields kind.Fields, path []string) string {
	var out string
	for i, step := range path {
		f := fields.Find(step)
		switch {
		case f == nil:
			return ""
		case f.IsName && f.Name != declare.NameArgument:
			return meta.AnnotationKeyExternalName
		case f.Argument:
			out = values.Join(out, f.SpecName())
		default:
			out = values.Join(out, f.JSON)
		}
		if fields = f.Fields; f.IsList() && i < len(path)-1 {
			out += "[]"
		}
	}
	return out
}
