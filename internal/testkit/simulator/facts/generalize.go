package facts

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
)

const (
	// maskedGUID stands in the recordings for the subscription and for the tenant.
	maskedGUID = "00000000-0000-0000-0000-000000000000"
	// shortestName is the length below which a name may be a part of a value by chance.
	shortestName = 5
	// longestList keeps catalogues, such as quotas and capabilities, out of the facts.
	longestList = 6
)

var (
	timestamp = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d[\d:.+Z-]*$`)
	// word matches an enumeration's value, a duration, a protocol's version and the like.
	word = regexp.MustCompile(`^([A-Za-z$][A-Za-z_./$-]*\d{0,2}([A-Za-z_.-]+\d?){0,4}|P[\dDTHMS.]+|\d(\.\d)?|\d\d%|\*|\+00:00|)$`)
	// wording matches what may be left of a template without its placeholders.
	wording  = regexp.MustCompile(`^([A-Za-z_./:"-]|:\d{3,4}\b|-\d\d?\.)*$`)
	topLevel = regexp.MustCompile(`\.(com|net|io|ms|dev)([:/]|$)`)
	// naming matches the paths of values that someone chose.
	naming = regexp.MustCompile(`(?i)(name|login|email|by|id)$`)
	// neutral matches words that many unrelated fields have.
	neutral = regexp.MustCompile(`(?i)^(enabled|disabled|none|default|true|false|standard|)$`)
)

// generalize turns a value that Azure filled in into a template. It leaves
// out what may be particular to the recording, and returns nil if that is all.
func (s *sample) generalize(path string, v any, at place) (template any, whole bool) {
	if s.doubts(path) {
		return nil, false
	}
	switch v := v.(type) {
	case map[string]any:
		object, whole := map[string]any{}, true
		for key, inner := range v {
			t, complete := s.generalize(join(path, key), inner, at)
			if t != nil && (fieldName.MatchString(key) || word.MatchString(key)) && !s.mentionsName(key) {
				object[key] = t
			}
			whole = whole && complete && object[key] != nil
		}
		if len(object) == 0 && !whole {
			return nil, false
		}
		return object, whole
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			if list[i], whole = s.generalize(path+".*", item, at); !whole || i >= longestList {
				return nil, false
			}
		}
		return list, true
	case string:
		if text, ok := s.generalizeText(path, v, at); ok {
			return text, true
		}
		return nil, false
	}
	return v, v != nil
}

func (s *sample) generalizeText(path, text string, at place) (string, bool) {
	_, key := split(strings.ToLower(path))
	switch {
	case timestamp.MatchString(text):
		return "{time}", true
	case text == maskedGUID:
		template, ok := map[string]string{"tenantid": "{tenant}", "subscriptionid": "{subscription}", "subscription": "{subscription}"}[key]
		return template, ok
	case placeholder.MatchString(text):
		// The recording masks a secret here.
		return "", false
	}
	about := subject{id: s.id, location: s.location, item: at.item}
	template := text
	for _, term := range about.terms() {
		if len(term[1]) >= shortestName && !singleton(term[1]) || term[0] == "{item}" && strings.HasSuffix(template, "/"+at.item) && at.item != "" {
			template = replaceWord(template, term[1], term[0])
		}
	}
	template = guid.ReplaceAllString(template, "{guid}")
	if template == text {
		chosen := text != "" && naming.MatchString(path) && !strings.HasSuffix(path, "sku.name")
		return text, word.MatchString(text) && !chosen && !topLevel.MatchString(text) && !s.mentionsName(text) && !echoes(text, at)
	}
	rest := placeholder.ReplaceAllString(template, "")
	return topLevel.ReplaceAllString(template, domain+"$2"), wording.MatchString(rest) && !s.mentionsName(rest)
}

// replaceWord replaces old, in any letter case, where it is no part of a longer word.
func replaceWord(text, old, replacement string) string {
	if !strings.Contains(strings.ToLower(text), strings.ToLower(old)) {
		return text
	}
	return regexp.MustCompile(`(?i)(^|[^a-z0-9{])`+regexp.QuoteMeta(old)+`($|[^a-z0-9}])`).ReplaceAllString(text, "${1}"+replacement+"${2}")
}

// mentionsName tells whether text has in it a name that the recording chose.
func (s *sample) mentionsName(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(s.names, func(name string) bool { return strings.Contains(text, name) })
}

// echoes tells whether a word may only repeat one that was written beside it. A SKU or kind is a condition of the fact anyway.
func echoes(text string, at place) bool {
	for key := range at.object {
		if strings.EqualFold(at.object.Text(key), text) && !neutral.MatchString(text) && !discriminator.MatchString(key) && !strings.HasSuffix(at.path, "sku") {
			return true
		}
	}
	return false
}

// common returns what two templates agree on, or nil.
func common(a, b any) any {
	if reflect.DeepEqual(a, b) {
		return a
	}
	mine, _ := a.(map[string]any)
	theirs, _ := b.(map[string]any)
	shared := map[string]any{}
	for key, v := range mine {
		if both := common(v, theirs[key]); both != nil {
			shared[key] = both
		}
	}
	if len(shared) == 0 {
		return nil
	}
	return shared
}

// shapeOnly tells whether a template is empty or made up throughout, and so says nothing that a SKU or kind decides.
func shapeOnly(template any) bool {
	switch template := template.(type) {
	case map[string]any:
		for _, v := range template {
			if !shapeOnly(v) {
				return false
			}
		}
		return true
	case []any:
		return len(template) == 0
	case string:
		return template == "" || placeholder.MatchString(template)
	}
	return false
}
