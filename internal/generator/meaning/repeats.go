package meaning

import (
	"fmt"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const literal = "(?:`[^`]*`|\"[^\"]*\"|true|false|-?\\d+)"

var (
	// valueList matches a sentence that only lists values, and plainDefault one that only names the default.
	valueList = anyOf("^(?:(?:the|only|currently|current|at this time),? )*(?:(?:possible|valid|allowed|accepted|acceptable|supported|available|permitted) (?:values?|options?)|must|can|it can|value must)" +
		"(?: for `\\w+`| at this time| for this \\w+)?(?: (?:are|is|includes?|be|can|either|one|of|only|limited|to|currently|set))*:? (?:" + literal + "(?:[ ,/]|and|or)*)+\\.?$")
	plainDefault = anyOf("^(?:it |this |the )?(?:value )?defaults?(?: value)?(?: is| to| is set to|:)? (" + literal + "|[\\w-]+)(?: if not (?:specified|set)| for new [a-z ]+)?\\.?$")
	anyDefault   = anyOf(`\bdefaults? (?:to|is|value)\b|\bby default\b|\bif (?:not (?:specified|set|provided)|omitted|unspecified|unset)\b`)
	exclusion    = anyOf(`conflicts? with|mutually exclusive|(?:only|exactly) one of|(?:cannot|can't|can not|must not) be (?:set|used|specified)`)
	choice       = anyOf(`\b(?:one of|either)\b.*\b(?:must|required)\b|\bmust (?:specify|set|provide) (?:exactly )?(?:one of|either)\b`)
)

// repeats reports whether a sentence says no more than crd.Describe does. Where the two
// disagree, the schema is right.
func repeats(f *kind.Field, sentence string) bool {
	s := f.Schema
	switch {
	case valueList.MatchString(sentence):
		return s.Type == schema.TypeBool || f.Argument && crd.ListsValues(f)
	case !f.Argument:
		return false
	case plainDefault.MatchString(sentence):
		return s.Default != nil || f.CreateDefault != nil
	case s.ForceNew && strings.Contains(sentence, needsReplacement):
		return true
	case f.RebuiltThrough != "" && slices.Contains(spans(sentence), lastName(f.RebuiltThrough)):
		return true
	}
	return exclusion.MatchString(sentence) && onlyNames(sentence, f, slices.Concat(s.ConflictsWith, s.ExactlyOneOf)) ||
		choice.MatchString(sentence) && onlyNames(sentence, f, s.ExactlyOneOf)
}

// onlyNames reports whether a sentence's code is nothing but the field and some of the others.
func onlyNames(sentence string, f *kind.Field, others []string) bool {
	named := slices.DeleteFunc(spans(sentence), func(span string) bool { return lastName(span) == f.Name })
	return len(named) > 0 && !slices.ContainsFunc(named, func(span string) bool {
		return !slices.ContainsFunc(others, func(path string) bool { return lastName(path) == lastName(span) })
	})
}

func lastName(path string) string {
	_, name := values.Split(path)
	return name
}

const newDefault = "A new resource defaults to "

// ofNewResource words a default as it holds here: an existing resource keeps its value.
func ofNewResource(sentence string) string {
	if value := plainDefault.FindStringSubmatch(sentence); value != nil {
		return newDefault + value[1]
	}
	if rest, ok := strings.CutPrefix(sentence, "Defaults to "); ok {
		return newDefault + rest
	}
	return sentence
}

// tellsDefault reports whether a sentence says what an unset field gets, and agrees with the schema.
func tellsDefault(f *kind.Field, sentence string) bool {
	if value := f.Default(); value != nil {
		return strings.HasPrefix(sentence, fmt.Sprintf("%s`%v`", newDefault, value))
	}
	return anyDefault.MatchString(sentence)
}

// tellsValues reports whether a text names all the values that a field allows.
func tellsValues(f *kind.Field, text string) bool {
	named, allowed := spans(text), f.Allowed()
	return len(allowed) > 0 && !slices.ContainsFunc(allowed, func(value string) bool { return !slices.Contains(named, value) })
}
