package kind

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// ErrAssignedID says that only Azure can give the resource its ID.
var ErrAssignedID = errors.New("the ID is assigned by Azure")

// ID returns the ID that the arguments give the resource.
func (k *Kind) ID(arguments values.Block, ambient declare.Ambient) (string, error) {
	if len(k.templates) == 0 {
		return "", ErrAssignedID
	}
	var missing []string
	for _, t := range k.templates {
		missing = missing[:0]
		for _, path := range t.fields() {
			if textOf(arguments, path) == "" {
				missing = append(missing, k.ManifestPath(path))
			}
		}
		if len(missing) == 0 {
			return t.expand(k, arguments, ambient)
		}
	}
	return "", fmt.Errorf("%s must be set: it identifies the resource in Azure", strings.Join(missing, " and "))
}

// textOf returns a string or a number as an ID has it.
func textOf(arguments values.Block, path string) string {
	if n, ok := values.Get(arguments, path).(float64); ok {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return values.String(arguments, path)
}

// IDArguments returns the paths of the arguments that the last template needs.
func (k *Kind) IDArguments() []string {
	if len(k.templates) == 0 {
		return nil
	}
	return k.templates[len(k.templates)-1].fields()
}

// UsesSubscription reports whether the ProviderConfig's subscription is part
// of every ID of the kind.
func (k *Kind) UsesSubscription() bool {
	return len(k.templates) > 0 && !slices.ContainsFunc(k.templates, func(t template) bool {
		return !slices.ContainsFunc(t, func(p piece) bool { return p.field == subscription })
	})
}

const subscription = "$subscription"

// A template is an ID with placeholders; declare.Identity gives the syntax.
type template []piece

// A piece is literal text and the placeholder after it, if any.
type piece struct {
	text, field, key string
	several          bool
	// lower is the text in lower case.
	lower string
}

var placeholder = regexp.MustCompile(`^([^{}]*)(?:\{(\$?[a-z0-9_.]+)(?::(\w+))?(\*)?\}|$)`)

func parseTemplate(text string, homes []declare.Home) (template, error) {
	var t template
	for rest := text; rest != ""; {
		m := placeholder.FindStringSubmatch(rest)
		if m == nil {
			return nil, fmt.Errorf("the ID template %s is malformed at %q; write placeholders as {field}, {field*}, {field:key} or {field:key*}", text, rest)
		}
		if suffix, ok := strings.CutPrefix(m[2], "$"); ok && m[2] != subscription && !slices.ContainsFunc(homes, func(h declare.Home) bool { return h.Suffix == suffix }) {
			return nil, fmt.Errorf("the ID template %s has {%s}; use {%s} or the suffix of a declared Home", text, m[2], subscription)
		}
		t = append(t, piece{text: m[1], field: m[2], key: m[3], several: m[4] != "", lower: strings.ToLower(m[1])})
		rest = rest[len(m[0]):]
	}
	return t, nil
}

func (t template) fields() []string {
	var paths []string
	for _, p := range t {
		if p.field != "" && p.field[0] != '$' && !slices.Contains(paths, p.field) {
			paths = append(paths, p.field)
		}
	}
	return paths
}

func (t template) expand(k *Kind, arguments values.Block, ambient declare.Ambient) (string, error) {
	var id strings.Builder
	for _, p := range t {
		id.WriteString(p.text)
		switch {
		case p.field == "":
		case p.field == subscription:
			id.WriteString(ambient.Subscription)
		case p.field[0] == '$':
			id.WriteString(ambient.Suffixes[p.field[1:]])
		default:
			f, value := k.Fields.Find(p.field), textOf(arguments, p.field)
			if f.Refuses != nil {
				if err := f.Refuses(value); err != nil {
					return "", &FieldError{Path: k.ManifestPath(p.field), Err: err}
				}
			}
			if f.InID != nil {
				value = f.InID(value)
			}
			text, err := p.fill(value)
			if f.Escaped {
				text, err = value, nil
			}
			if err != nil {
				return "", fmt.Errorf("%s is %q: %w", k.ManifestPath(p.field), value, err)
			}
			id.WriteString(text)
		}
	}
	return id.String(), nil
}

func (p piece) fill(value string) (string, error) {
	if p.key != "" {
		if value = Through(value, p.key); value == "" {
			return "", fmt.Errorf("it is not an ID with a %s segment", p.key)
		}
		if !p.several {
			value = value[strings.LastIndexByte(value, '/')+1:]
		}
	}
	if !p.several && strings.Contains(value, "/") {
		return "", errors.New(`a name in an Azure ID can't contain "/"`)
	}
	return strings.TrimSuffix(value, "/"), CheckID(value)
}

// patterns holds compiled expressions by their source.
var patterns sync.Map

// pattern matches the template's IDs in any letter case, with a group for each placeholder.
func (t template) pattern() *regexp.Regexp {
	source := "(?i)^"
	for _, p := range t {
		source += regexp.QuoteMeta(p.text)
		switch {
		case p.several:
			source += `([^|]+)`
		case p.field != "":
			source += `([^/|]+)`
		}
	}
	pattern, ok := patterns.Load(source)
	if !ok {
		pattern, _ = patterns.LoadOrStore(source, regexp.MustCompile(source+"$"))
	}
	return pattern.(*regexp.Regexp)
}
