package kind

import (
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A Match is an ID read back into a kind's arguments.
type Match struct {
	// ID is azurerm's, in the template's spelling, and Path the one that was matched.
	ID, Path  string
	Arguments values.Block
	// Partial says that the ID does not give all the arguments that it is made of. A read at it does.
	Partial bool
	// Subscription is set if the template takes it from the ProviderConfig.
	Subscription string
	// Literal is the length of the template's own text. With none, the kind
	// is an aspect of another resource, whose ID it shares.
	Literal int
	// Aspect says that the ID is that of the resource that this one is a setting of.
	Aspect bool
}

// Match is the inverse of ID, in any letter case. It takes the ID that Azure shows
// for the resource too: a declared one, or the part of a template before its "|".
func (k *Kind) Match(id string) (Match, bool) {
	lower := strings.ToLower(id)
	var partial Match
	for _, t := range k.templates {
		for _, form := range []template{t, t.head()} {
			m, ok := form.match(k, id, lower)
			switch m.Aspect = m.Literal == 0 || k.Declared.Identity.OfParent; {
			case !ok:
			case !m.Partial:
				return m, true
			case !m.Aspect && strings.HasPrefix(id, "/"):
				if partial = m; len(form) < len(t) && t.isTwice(form) {
					partial.ID += "|" + m.ID
				}
			}
		}
	}
	if m, ok := k.inAzure.match(k, id, lower); ok {
		return m, true
	}
	return partial, partial.Partial
}

// Complete adds to a partial match the arguments that a read has shown, and reports whether they lead to its resource.
func (k *Kind) Complete(m *Match, observed values.Block, ambient declare.Ambient) bool {
	arguments := values.CopyBlock(m.Arguments)
	for _, t := range k.templates {
		for _, path := range t.fields() {
			if v := values.Get(observed, path); values.Get(arguments, path) == nil && !values.IsZero(v) {
				values.Set(arguments, path, v)
			}
		}
	}
	id, err := k.ID(arguments, ambient)
	rest, within := strings.CutPrefix(strings.ToLower(id), strings.ToLower(m.Path))
	if err != nil || !within || (rest != "" && !strings.ContainsAny(rest[:1], ";|")) {
		return false
	}
	m.ID, m.Arguments, m.Partial = id, arguments, false
	return true
}

// head returns the template up to its first "|". It is nil if there is none, or if the rest says
// more than that the resource lies under a second parent too.
func (t template) head() template {
	i := slices.IndexFunc(t, func(p piece) bool { return strings.HasPrefix(p.text, "|") })
	if i < 0 || (len(t[:i].fields()) != len(t.fields()) && !t.isTwice(t[:i])) {
		return nil
	}
	return t[:i]
}

// isTwice reports whether the template is its head, and then the same path below another argument.
func (t template) isTwice(head template) bool {
	return len(head) > 1 && len(t) == 2*len(head) && slices.Equal(head[1:], t[len(head)+1:])
}

// isBarePath reports whether the template only puts names after an argument, as for the items below a data plane's URL.
// Any path would fit it, but none of Resource Manager's is meant: there a type precedes each name.
func (t template) isBarePath() bool {
	return len(t) > 1 && !slices.ContainsFunc(t, func(p piece) bool { return strings.Trim(p.text, "/") != "" })
}

func (t template) match(k *Kind, id, lower string) (m Match, ok bool) {
	// An import tries each ID on every kind, and this spares it most of their patterns.
	if t == nil || slices.ContainsFunc(t, func(p piece) bool { return !strings.Contains(lower, p.lower) }) {
		return Match{}, false
	}
	groups := t.pattern().FindStringSubmatch(id)
	if groups == nil || CheckID(id) != nil || (strings.HasPrefix(id, "/") && t.isBarePath()) {
		return Match{}, false
	}
	m.Arguments = values.Block{}
	for i, p := range t {
		if m.Path, m.Literal = m.Path+p.text, m.Literal+len(p.text); p.field == "" {
			continue
		}
		if m.Path += groups[i+1]; !m.take(k, p, groups[i+1]) {
			return Match{}, false
		}
	}
	var err error
	if m.ID, err = k.ID(m.Arguments, declare.Ambient{Subscription: m.Subscription}); err != nil || m.Partial {
		m.ID, m.Partial = m.Path, true
	}
	return m, true
}

// take notes what stands in a placeholder, and reports whether it may stand there.
func (m *Match) take(k *Kind, p piece, text string) bool {
	switch f := k.Fields.Find(p.field); {
	case p.field == subscription:
		m.Subscription = text
	case f == nil:
		return false // Only a data plane's ID has a suffix.
	case p.key != "" || f.InID != nil:
		m.Partial = true
		return !p.several || p.key == "" || Through(text, p.key) == text
	case p.several && !f.takesParent(text), f.Refuses != nil && f.Refuses(text) != nil:
		return false
	case values.Get(m.Arguments, p.field) != nil:
		return strings.EqualFold(values.String(m.Arguments, p.field), text)
	default:
		values.Set(m.Arguments, p.field, text)
	}
	return true
}

// takesParent is Accepts, but also checks what a convention says and a validator may not.
func (f *Field) takesParent(id string) bool {
	return f.Accepts(id) && (f.IDIn == "" || Segment(id, f.IDIn) != "")
}

// A Tail is what a kind's ID adds to its parent's.
type Tail struct {
	Text string
	// Named says that a name follows the text. Otherwise a parent has at most one.
	Named bool
}

// Tails returns the last step of each of the kind's templates that ends in an ARM path.
func (k *Kind) Tails() []Tail {
	var tails []Tail
	for _, t := range append(slices.Clip(k.templates), k.inAzure) {
		if t == nil {
			continue
		}
		last := t[len(t)-1]
		tail := Tail{Text: last.text, Named: last.field != "" && last.text != ""}
		isPath := strings.HasPrefix(last.text, "/") || (last.text == "" && len(t) == 1)
		if isPath && !slices.Contains(tails, tail) {
			tails = append(tails, tail)
		}
	}
	return tails
}
