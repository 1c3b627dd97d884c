package generator

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

const spellingsFile = "internal/azure/respell/zz_types.go"

var (
	idFormat = regexp.MustCompile(`fmtString := "([^"]+)"`)
	idWord   = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9.]*$`)
)

// ParserFormats returns the forms of the IDs that azurerm parses with code of its own, not its SDK's.
func ParserFormats(azurerm fs.FS) (formats []string, err error) {
	files, _ := fs.Glob(azurerm, "internal/services/*/parse/*.go") // The pattern is well formed.
	for _, file := range files {
		source, err := fs.ReadFile(azurerm, file)
		if err != nil {
			return nil, fmt.Errorf("cannot read azurerm's parsers: %w", err)
		}
		for _, match := range idFormat.FindAllSubmatch(source, -1) {
			formats = append(formats, string(match[1]))
		}
	}
	return formats, nil
}

// writeSpellings puts the kinds' templates first, as their importers have accepted them.
func (r *run) writeSpellings() error {
	var formats []string
	for _, k := range r.kinds {
		formats = append(formats, k.Declared.Identity.Templates...)
	}
	slices.Sort(formats)
	return r.renderGo(spellingsFile, "spellings.go.tmpl", spellingsIn(append(formats, slices.Sorted(slices.Values(r.IDFormats))...)))
}

// spellingsIn returns, by each lower-case namespace, how it and the segments of its types
// are spelt. Of two spellings of a word, that of the earlier format comes first.
func spellingsIn(formats []string) map[string]string {
	words := map[string][]string{}
	for _, format := range formats {
		namespace, position := "", 0
		for segment := range strings.SplitSeq(format, "/") {
			switch position++; {
			case segment == "providers":
				namespace, position = "", -1
			case position == 0 && idWord.MatchString(segment):
				namespace = strings.ToLower(segment)
				fallthrough
			case namespace != "" && position%2 == 1 && idWord.MatchString(segment):
				if !slices.Contains(words[namespace], segment) {
					words[namespace] = append(words[namespace], segment)
				}
			}
		}
	}
	joined := map[string]string{}
	for namespace, list := range words {
		slices.SortStableFunc(list, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
		joined[namespace] = strings.Join(list, " ")
	}
	return joined
}
