package packages

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// These read YAML, JSON, KCL, CUE, Python and Go alike.
var (
	// groupValue matches an API group before its version, or alone in quotes.
	groupValue = regexp.MustCompile(`([\w.-]*azure(?:ad)?(?:\.m)?\.upbound\.io)(?:/(?:v\d\w*|[{$%"'])|["'])`)
	// versionKey matches the key of an apiVersion, with or without its value.
	versionKey = regexp.MustCompile(`(?i)\b(?:set)?(?:api_?version|group)["']?\]?\s*(?::|==?|\()\s*(?:ptr\.To\(|new\()?(?:f?["'])?`)
	// computedVersion matches an apiVersion that is a variable, a call or a template.
	computedVersion = regexp.MustCompile(`(?m)(?:^|[^\w.])apiVersion["']?[ \t]*[:=][ \t]*(f?["']?(?:\$?\{|%s)[^\n]*|[A-Za-z_][\w.?]*[ \t]*(?:[(\[,}\r]|$))`)
	// notComposed matches the values there that are no composed object's: the composite's own, a type, and the core API.
	notComposed = regexp.MustCompile(`(?i)composite|xr\b|^(v\d\w*|str|string)\b|^\{\s*$|upbound\.io`)
	// kindValue matches a kind's key, a quote, a name, and what makes that name part of an expression.
	kindValue = regexp.MustCompile(`\b(?:Set)?[kK]ind(["']?\]?\s*(?::|==?|\())[ \t]*(?:ptr\.To\(|new\()?(["']?)([A-Z]\w*)?(["']?[ \t]*(?:if\b|[+%$.]|\{))?`)
	// nextArgument matches a kind that follows its apiVersion in a call.
	nextArgument = regexp.MustCompile(`^["']\s*,\s*["']([A-Z]\w*)["']`)
)

// A span is a kind's key and value. It has no name if that is computed.
type span struct {
	start, end int
	name       string
}

// literals finds the kinds that a source spells out.
func literals(source string) []sighting {
	var found []sighting
	offset := 0
	for document := range strings.SplitAfterSeq(source, "\n---") {
		for _, s := range literalsOf(document) {
			found = append(found, sight(s.Group, s.Kind, offset+s.offset))
		}
		offset += len(document)
	}
	for _, at := range computedVersion.FindAllStringSubmatchIndex(source, -1) {
		if !notComposed.MatchString(submatch(source, at, 1)) {
			found = append(found, sight("", "", at[2]))
		}
	}
	return found
}

// literalsOf pairs each apiVersion of one document with the nearest kind. A further
// kind of the same group counts too, as the other branch of a condition may have it.
func literalsOf(document string) []sighting {
	keyStart := map[int]int{}
	for _, key := range versionKey.FindAllStringIndex(document, -1) {
		keyStart[key[1]] = key[0]
	}
	spans, groups := kindsIn(document), sets.New[string]()
	paired := sets.New[span]()
	var found []sighting
	for _, at := range groupValue.FindAllStringSubmatchIndex(document, -1) {
		group := submatch(document, at, 1)
		start, keyed := keyStart[at[0]]
		versioned, argument := document[at[3]] == '/', nextArgument.FindStringSubmatch(document[at[1]:])
		switch {
		case versioned && strings.HasPrefix(group, "."):
			found = append(found, sight("", "", at[0]))
		case !kinds.InFamily(schema.GroupKind{Group: group}) || (!versioned && !keyed):
		case keyed:
			kind := nearest(spans, start, at[1])
			paired.Insert(kind)
			groups.Insert(group)
			found = append(found, sight(group, kind.name, at[0]))
		case argument != nil:
			found = append(found, sight(group, argument[1], at[0]))
		default: // A variable or an argument, which may serve any kind.
			found = append(found, sight(group, "", at[0]))
		}
	}
	for _, group := range sets.List(groups.Intersection(sets.KeySet(shipped()))) {
		for _, kind := range spans {
			if ships(group, kind.name) && !paired.Has(kind) {
				found = append(found, sight(group, kind.name, kind.start))
			}
		}
	}
	return found
}

func kindsIn(document string) []span {
	var spans []span
	for _, at := range kindValue.FindAllStringSubmatchIndex(document, -1) {
		name := submatch(document, at, 3)
		// Only YAML has a name without quotes. Elsewhere that is a variable.
		variable := submatch(document, at, 2) == "" && (submatch(document, at, 1) != ":" || name == "KIND" || strings.Contains(name, "_"))
		if variable || submatch(document, at, 4) != "" {
			name = ""
		}
		spans = append(spans, span{at[0], at[1], name})
	}
	return spans
}

// nearest returns the span that is closest to a stretch of the text, or an empty one.
func nearest(spans []span, start, end int) span {
	after, _ := slices.BinarySearchFunc(spans, start, func(s span, offset int) int { return s.start - offset })
	best, least := span{}, math.MaxInt
	for _, s := range spans[max(after-1, 0):min(after+1, len(spans))] {
		// Of two that are as close, the later is the object's own: apiVersion is mostly written first.
		if gap := max(s.start-end, start-s.end); gap <= least {
			best, least = s, gap
		}
	}
	return best
}
