package kind

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// ExternalName returns the external name of a kind that is named by its ID.
func (k *Kind) ExternalName(id string) string {
	for _, t := range k.templates {
		var parts []string
		groups := t.pattern().FindStringSubmatch(id)
		for i, p := range t {
			if groups != nil && slices.Contains(k.Declared.Identity.Short, p.field) {
				parts = append(parts, groups[i+1])
			}
		}
		if parts != nil {
			return strings.Join(parts, "/")
		}
	}
	return id
}

// WithShortID returns the arguments with the values of a short external name in
// place of their own, or nil if the name is not a short one.
func (k *Kind) WithShortID(arguments values.Block, externalName string) values.Block {
	fields, parts := k.Declared.Identity.Short, strings.Split(externalName, "/")
	if len(parts) > len(fields) || slices.Contains(parts, "") {
		return nil
	}
	out := maps.Clone(arguments)
	for i, field := range fields {
		if delete(out, field); i < len(parts) {
			out[field] = parts[i]
		}
	}
	return out
}

// NamedByID reports whether the external name is the ID, or a short form of it.
func (k *Kind) NamedByID() bool { return k.Declared.Identity.Naming == declare.ByID }

// clueField matches the placeholders of a declared clue.
var clueField = regexp.MustCompile(`\{([a-z0-9_.]+)\}`)

// Clue says what an interrupted create with some arguments may have left, or is empty.
func (k *Kind) Clue(arguments values.Block) string {
	return clueField.ReplaceAllStringFunc(k.Declared.Identity.Clue, func(placeholder string) string {
		return strconv.Quote(values.String(arguments, strings.Trim(placeholder, "{}")))
	})
}

// FormerName returns the arguments in an external name of an earlier form, or nil.
func (k *Kind) FormerName(externalName string) map[string]string {
	pattern := k.Declared.Identity.Former
	if pattern == nil || !pattern.MatchString(externalName) {
		return nil
	}
	arguments := map[string]string{}
	for i, value := range pattern.FindStringSubmatch(externalName)[1:] {
		arguments[pattern.SubexpNames()[i+1]] = value
	}
	return arguments
}
