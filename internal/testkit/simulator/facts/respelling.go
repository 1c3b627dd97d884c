package facts

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A Respelling is one way in which a reply spells a value. It is a key of
// respellers, or a prefix with the word that Azure spells so in any letter case.
type Respelling string

const (
	// wordPrefix respells a whole value, as in "word:Enabled".
	wordPrefix = "word:"
	// segmentPrefix respells a type, or a constant last name, in an ID, as in "segment:resourcegroups".
	segmentPrefix = "segment:"

	asRegion Respelling = "region"
	asLower  Respelling = "lowerID"
	asText   Respelling = "text"

	anyKey = "{key}"
)

// respellers take a value and the ID of the resource that has it. Each leaves its own result unchanged.
var respellers = map[Respelling]func(text string, id arm.ID) string{
	asRegion: func(text string, _ arm.ID) string { return displayRegion(text) },
	asLower: func(text string, _ arm.ID) string {
		if isID(text) && strings.Contains(strings.ToLower(text), "/providers/") || guid.FindString(text) == text {
			return strings.ToLower(text)
		}
		return text
	},
	"upperSubscription": func(text string, _ arm.ID) string { return upperName(text, "subscriptions") },
	"upperGroup":        func(text string, _ arm.ID) string { return upperName(text, "resourceGroups") },
	"noLeadingSlash":    func(text string, _ arm.ID) string { return strings.TrimLeft(text, "/") },
	"trailingSlash":     func(text string, _ arm.ID) string { return strings.TrimSuffix(text, "/") + "/" },
	"withParents":       withParents,
	"indentedXML":       indentXML,
}

func (r Respelling) apply(v any, id arm.ID) any {
	text, isText := v.(string)
	if !isText && r == asText {
		switch v.(type) {
		case bool, float64:
			encoded, _ := json.Marshal(v) // What was decoded can be encoded.
			return string(encoded)
		}
	}
	if text == "" {
		return v
	}
	if word, ok := strings.CutPrefix(string(r), wordPrefix); ok && strings.EqualFold(word, text) {
		return word
	}
	if word, ok := strings.CutPrefix(string(r), segmentPrefix); ok && isID(text) {
		segments := strings.Split(text, "/")
		for i := range segments {
			if strings.EqualFold(segments[i], word) && (isTypeSegment(segments, i) || i == len(segments)-1 && singleton(word)) {
				segments[i] = word
			}
		}
		return strings.Join(segments, "/")
	}
	if respell := respellers[r]; respell != nil {
		return respell(text, id)
	}
	return v
}

func isID(text string) bool { return strings.HasPrefix(strings.ToLower(text), "/subscriptions/") }

// isTypeSegment tells a type or namespace from a name. The first segment is empty.
func isTypeSegment(segments []string, i int) bool {
	return i%2 == 1 || i > 0 && strings.EqualFold(segments[i-1], "providers")
}

// singleton tells whether a name is one that an API fixes.
func singleton(name string) bool {
	return slices.Contains([]string{"default", "current", "policy", "web"}, strings.ToLower(name))
}

func upperName(text, after string) string {
	segments := strings.Split(text, "/")
	if i := slices.IndexFunc(segments, func(s string) bool { return strings.EqualFold(s, after) }); isID(text) && i > 0 && i+1 < len(segments) {
		segments[i+1] = strings.ToUpper(segments[i+1])
	}
	return strings.Join(segments, "/")
}

// withParents turns a nested resource's name into "cluster/database/name".
func withParents(text string, id arm.ID) string {
	if text != id.Name {
		return text
	}
	for top := id.Top(); id != top; {
		id = id.Parent()
		text = id.Name + "/" + text
	}
	return text
}

var (
	betweenTags  = regexp.MustCompile(`>\s*<`)
	opensNothing = regexp.MustCompile(`^<[!?]|</|/>$`)
)

// indentXML puts each tag that follows another on a line of its own, as .NET does.
func indentXML(text string, _ arm.ID) string {
	if !strings.HasPrefix(text, "<") {
		return text
	}
	lines := strings.Split(betweenTags.ReplaceAllString(text, ">\x00<"), "\x00")
	depth := 0
	for i, line := range lines {
		if strings.HasPrefix(line, "</") {
			depth = max(depth-1, 0)
		}
		lines[i] = strings.Repeat("\t", depth) + line
		if !opensNothing.MatchString(line) {
			depth++
		}
	}
	return strings.Join(lines, "\r\n")
}
