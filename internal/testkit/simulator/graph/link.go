package graph

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	directoryObjects = "directoryObjects"
	members          = "members"
	owners           = "owners"

	// maxBindings is the most links that one create or update may add.
	maxBindings = 20
)

// A link is a property that refers to other objects, and is changed through $ref or @odata.bind.
type link struct {
	name string
	// to lists the paths of the collections that its targets may be in.
	to []string
	// single links have at most one target.
	single bool
	// guard refuses the removal of a target.
	guard func(o, target *object) *arm.Error
}

func ownersLink() link { return link{name: owners, to: []string{users, servicePrincipals}} }

func membersLink() link { return link{name: members, to: []string{users, groups, servicePrincipals}} }

func (row *collection) link(name string) *link {
	for i := range row.links {
		if strings.EqualFold(row.links[i].name, name) {
			return &row.links[i]
		}
	}
	return nil
}

func (o *object) link(l *link, targets ...*object) {
	if l.single {
		delete(o.links, l.name)
	}
	o.links[l.name] = append(o.links[l.name], targets...)
}

func (o *object) unlink(name string, target *object) {
	o.links[name] = slices.DeleteFunc(o.links[name], func(other *object) bool { return other == target })
}

// derivedLinks can be read on every directory object. Their names are in lower case.
var derivedLinks = map[string]func(*directory, *object) []*object{
	"memberof":          linkedFrom(members),
	"ownedobjects":      linkedFrom(owners),
	"transitivemembers": transitiveMembers,
}

func linkedFrom(name string) func(*directory, *object) []*object {
	return func(d *directory, target *object) []*object {
		return slices.DeleteFunc(d.everything(), func(o *object) bool { return !slices.Contains(o.links[name], target) })
	}
}

func transitiveMembers(_ *directory, group *object) []*object {
	found := []*object{group}
	for i := 0; i < len(found); i++ {
		for _, member := range found[i].links[members] {
			if !slices.Contains(found, member) {
				found = append(found, member)
			}
		}
	}
	return found[1:]
}

// serveLink serves {link}, {link}/{id}, and either with /$ref.
func (c *call) serveLink(o *object, l *link, rest []string) (*arm.Reply, *arm.Error) {
	id, isRef := strings.CutSuffix("/"+strings.Join(rest, "/"), "/$ref")
	id = strings.TrimPrefix(id, "/")
	target := first(o.links[l.name], func(t *object) bool { return (l.single || strings.EqualFold(t.id, id)) && c.visible(t) })
	adds := id == "" && (c.Method == http.MethodPut && l.single || c.Method == http.MethodPost && !l.single)
	switch {
	case isRef && adds:
		return noContent(c.addReference(o, l))
	case c.Method == http.MethodGet && id == "" && !l.single:
		return c.page(o.links[l.name], typed)
	case c.Method != http.MethodGet && (c.Method != http.MethodDelete || !isRef):
		return nil, notAllowed()
	case target == nil && l.single:
		return nil, notFound(l.name)
	case target == nil:
		return nil, notFound(id)
	case c.Method == http.MethodGet:
		return c.read(target, typed)
	}
	if l.guard != nil {
		if err := l.guard(o, target); err != nil {
			return nil, err
		}
	}
	o.unlink(l.name, target)
	return noContent(nil)
}

func (c *call) addReference(o *object, l *link) *arm.Error {
	input, err := c.input()
	if err != nil {
		return err
	}
	address, _ := input["@odata.id"].(string)
	targets, err := c.targets(o, l, []any{address})
	if err == nil {
		o.link(l, targets...)
	}
	return err
}

// bindings returns the links that a write adds through @odata.bind.
func (w *write) bindings() (map[*link][]*object, *arm.Error) {
	bound, count := map[*link][]*object{}, 0
	for key, v := range w.sent {
		name, binds := strings.CutSuffix(key, "@odata.bind")
		if !binds || v == nil {
			continue
		}
		l := w.object.row.link(name)
		if l == nil {
			return nil, notSimulated(key)
		}
		addresses, isList := v.([]any)
		if !isList {
			addresses = []any{v}
		}
		if count += len(addresses); count > maxBindings {
			return nil, badRequest("A resource cannot contain more than '%d' link changes.", maxBindings)
		}
		targets, err := w.targets(w.object, l, addresses)
		if err != nil {
			return nil, err
		}
		bound[l] = targets
	}
	return bound, nil
}

// targets returns the objects at some URLs, if a link may gain them all.
func (c *call) targets(o *object, l *link, addresses []any) (targets []*object, _ *arm.Error) {
	for _, address := range addresses {
		target, err := c.dereference(address)
		switch {
		case err != nil:
			return nil, err
		case target == o || !slices.Contains(l.to, target.row.path):
			return nil, badRequest("The reference target '%s' of type '%s' is invalid for the '%s' reference.", target.id, target.row.kind, l.name)
		case slices.Contains(targets, target):
			return nil, badRequest("Request contains a property with duplicate values.")
		case !l.single && slices.Contains(o.links[l.name], target):
			return nil, badRequest("One or more added object references already exist for the following modified properties: '%s'.", l.name)
		}
		targets = append(targets, target)
	}
	return targets, nil
}

// dereference finds the object at a URL. As in Graph, its host doesn't matter.
func (c *call) dereference(address any) (*object, *arm.Error) {
	text, _ := address.(string)
	if u, err := url.Parse(text); err == nil && u.IsAbs() {
		afterVersion := strings.Split(strings.Trim(u.Path, "/"), "/")[1:]
		if t, err := c.resolve(afterVersion); err == nil && t.key != "" && len(t.rest) == 0 {
			if t.object == nil {
				return nil, notFound(t.key)
			}
			return t.object, nil
		}
	}
	return nil, badRequest("Invalid URL format specified in payload: '%s'.", text)
}
