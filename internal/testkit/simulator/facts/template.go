package facts

import (
	"regexp"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// domain replaces the top-level domain of Azure's hosts, so that no reply leads a client to a real one.
const domain = ".simulator.test"

var (
	guid        = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	placeholder = regexp.MustCompile(`\{[A-Za-z]+\}`)
	madeUp      = regexp.MustCompile(`\{(guid|time)\}`)
)

// A subject is the resource that a template is about.
type subject struct {
	id                     arm.ID
	tenant, location, item string
}

// terms returns placeholders with their values. One that may be a part of another's value comes after it.
func (s subject) terms() [][2]string {
	return [][2]string{
		{"{id}", s.id.String()}, {"{parentID}", s.id.Parent().String()}, {"{item}", s.item}, {"{group}", s.id.Group},
		{"{name}", s.id.Name}, {"{top}", s.id.Top().Name}, {"{parent}", s.id.Parent().Name},
		{"{location}", s.location}, {"{Location}", displayRegion(s.location)},
		{"{subscription}", s.id.Subscription}, {"{tenant}", s.tenant},
	}
}

// expand returns a template's value. What was made up for the old value stays.
func (s subject) expand(template, old any) any {
	switch template := template.(type) {
	case map[string]any:
		before, _ := old.(map[string]any)
		object := make(map[string]any, len(template))
		for key, v := range template {
			object[key] = s.expand(v, before[key])
		}
		return object
	case []any:
		before, _ := old.([]any)
		list := make([]any, len(template))
		copy(list, before)
		for i, v := range template {
			list[i] = s.expand(v, list[i])
		}
		return list
	case string:
		if old != nil && madeUp.MatchString(template) {
			return old
		}
		pairs := []string{"{guid}", uuid.NewString(), "{time}", arm.Now()}
		for _, term := range s.terms() {
			if strings.Contains(template, domain) && term[0] != "{id}" {
				term[1] = strings.ToLower(term[1])
			}
			pairs = append(pairs, term[:]...)
		}
		return strings.NewReplacer(pairs...).Replace(template)
	}
	return template
}
