package derive

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gobuffalo/flect"

	"github.com/providerazure/provider-azure/internal/model/kind"
)

// Subscription is the one in every ID that this package makes up. The simulator has it.
const Subscription = "50b50000-0000-4000-8000-000000000001"

// ForeignID is a valid ARM ID of no resource that azurerm knows. Whatever
// accepts it takes any scope.
const ForeignID = "/subscriptions/" + Subscription + "/resourceGroups/example/providers/Microsoft.Example/things/example"

// An armID is the pairs of segments of an ARM ID.
type armID []pair

type pair struct{ key, value string }

func parseID(text string) (armID, bool) {
	segments := strings.Split(text, "/")
	if len(segments) < 3 || len(segments)%2 == 0 || segments[0] != "" || slices.Contains(segments[1:], "") || strings.ContainsAny(text, "|;") {
		return nil, false
	}
	var id armID
	for p := range slices.Chunk(segments[1:], 2) {
		id = append(id, pair{p[0], p[1]})
	}
	return id, true
}

func (id armID) String() string {
	var text strings.Builder
	for _, p := range id {
		text.WriteString("/" + p.key + "/" + p.value)
	}
	return text.String()
}

func (p pair) is(key string) bool { return strings.EqualFold(p.key, key) }

// renamed returns the ID with one name for all that it names.
func (id armID) renamed(name string) armID {
	out := slices.Clone(id)
	for i, p := range out {
		switch {
		case p.is("subscriptions") && i == 0:
			out[i].value = Subscription
		case !p.is("providers") && p.value != "default":
			out[i].value = name
		}
	}
	return out
}

// shape is the same for all IDs of one ARM type under one type of scope.
func (id armID) shape() string { return strings.ToLower(id.renamed("default").String()) }

// scope returns the number of pairs before the last resource provider.
func (id armID) scope() int {
	for i, p := range slices.Backward(id) {
		if p.is("providers") {
			return i
		}
	}
	return len(id)
}

// providerOf returns the resource provider of the first ID in text, or "".
func providerOf(text string) string {
	first, _, _ := strings.Cut(text, "|")
	if id, ok := parseID(first); ok && id.scope() < len(id) {
		return id[id.scope()].value
	}
	return ""
}

var expectedLine = regexp.MustCompile(`(?m)^> (/subscriptions/\S+|/providers/\S+)`)

// expected returns the ID that a parser's complaint holds up as the right form.
func expected(complaint string) (armID, bool) {
	if m := expectedLine.FindStringSubmatch(complaint); m != nil {
		return parseID(m[1])
	}
	return nil, false
}

// takesOnly reports whether a field's validator accepts the ID, but not any ID.
func takesOnly(f *kind.Field, id string) bool { return f.Accepts(id) && !f.Accepts(ForeignID) }

// stem is what an argument is named after: "virtualnetwork" for virtual_network_id.
func stem(argument string) string {
	for _, suffix := range []string{"_resource_ids", "_resource_id", "_ids", "_id", "_name"} {
		if before, ok := strings.CutSuffix(argument, suffix); ok {
			return squash(before)
		}
	}
	return ""
}

func squash(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// namedAfter returns the fields that are named after a thing. An exact name
// shuts out those that only end alike.
func namedAfter(thing string, fields []*kind.Field) []*kind.Field {
	thing = squash(flect.Singularize(thing))
	var exact, alike []*kind.Field
	for _, f := range fields {
		switch s := stem(f.Name); {
		case s == thing:
			exact = append(exact, f)
		case s != "" && (strings.HasSuffix(s, thing) || strings.HasSuffix(thing, s)):
			alike = append(alike, f)
		}
	}
	if exact != nil {
		return exact
	}
	return alike
}
