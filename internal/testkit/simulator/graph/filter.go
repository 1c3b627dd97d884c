package graph

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A predicate judges an object. Inside any(), that has the variable as its only property.
type predicate func(arm.Object) bool

// filterToken matches a quoted text, a word or path, or one other character.
var filterToken = regexp.MustCompile(`'(?:[^']|'')*'|[\w./-]+|\S`)

// parseFilter understands eq, ne, startswith, any, and, or and parentheses. Names and texts match in any letter case.
func parseFilter(text string) (predicate, *arm.Error) {
	p := &parser{tokens: filterToken.FindAllString(text, -1)}
	if len(p.tokens) == 0 {
		return func(arm.Object) bool { return true }, nil
	}
	passes := p.or()
	if p.failed || len(p.tokens) > 0 {
		return nil, unsupportedQuery("Unsupported or invalid query filter clause: %s", text)
	}
	return passes, nil
}

type parser struct {
	tokens []string
	failed bool
}

func (p *parser) next() (token string) {
	if len(p.tokens) == 0 {
		p.failed = true
		return ""
	}
	token, p.tokens = p.tokens[0], p.tokens[1:]
	return token
}

func (p *parser) accept(token string) bool {
	if len(p.tokens) == 0 || !strings.EqualFold(p.tokens[0], token) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.failed = true
	}
}

func (p *parser) or() predicate {
	left := p.and()
	if !p.accept("or") {
		return left
	}
	right := p.or()
	return func(o arm.Object) bool { return left(o) || right(o) }
}

func (p *parser) and() predicate {
	left := p.term()
	if !p.accept("and") {
		return left
	}
	right := p.and()
	return func(o arm.Object) bool { return left(o) && right(o) }
}

func (p *parser) term() predicate {
	word := p.next()
	switch list, isAny := strings.CutSuffix(word, "/any"); {
	case word == "(":
		defer p.expect(")")
		return p.or()
	case isAny:
		return p.anyOf(list)
	case strings.EqualFold(word, "startswith"):
		return p.startsWith()
	}
	differs := p.accept("ne")
	if !differs {
		p.expect("eq")
	}
	want := p.literal()
	return func(o arm.Object) bool { return (comparand(lookup(o, word)) == want) != differs }
}

func (p *parser) anyOf(list string) predicate {
	p.expect("(")
	variable := p.next()
	p.expect(":")
	passes := p.or()
	p.expect(")")
	return func(o arm.Object) bool {
		items, _ := lookup(o, list).([]any)
		return slices.ContainsFunc(items, func(item any) bool { return passes(arm.Object{variable: item}) })
	}
}

func (p *parser) startsWith() predicate {
	p.expect("(")
	property := p.next()
	p.expect(",")
	prefix := p.literal()
	p.expect(")")
	return func(o arm.Object) bool { return strings.HasPrefix(comparand(lookup(o, property)), prefix) }
}

// literal returns the comparand of the next token.
func (p *parser) literal() string {
	switch token := p.next(); {
	case len(token) >= 2 && token[0] == '\'':
		return comparand(strings.ReplaceAll(token[1:len(token)-1], "''", "'"))
	case uuid.Validate(token) == nil:
		return comparand(token)
	case token == "null":
		return comparand(nil)
	case token == "true" || token == "false":
		return comparand(token == "true")
	}
	p.failed = true
	return ""
}

// comparand is a text that two values share if a filter takes them for equal.
func comparand(v any) string { return strings.ToLower(fmt.Sprintf("%T:%v", v, v)) }

// lookup returns the value at a path such as "web/homePageUrl".
func lookup(o arm.Object, path string) any {
	var v any = map[string]any(o)
	for name := range strings.SplitSeq(path, "/") {
		properties, _ := v.(map[string]any)
		v = nil
		for key, value := range properties {
			if strings.EqualFold(key, name) {
				v = value
			}
		}
	}
	return v
}
