package graph

import (
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A target is what a path leads to: a collection, an object in it, or something below that object.
type target struct {
	row    *collection
	parent *object
	// key is the ID or alternate key in the path, if it has one. The object is nil if the key finds none.
	key    string
	object *object
	rest   []string
}

func (c *call) route(segments []string) (*arm.Reply, *arm.Error) {
	t, err := c.resolve(segments)
	switch {
	case err != nil:
		return nil, err
	case len(t.rest) == 0 && slices.Contains(t.row.refuses, c.Method):
		return nil, notAllowed()
	case t.key == "":
		return c.serveCollection(t)
	case t.object == nil && t.row.inDirectory && t.row.alternateKey == "" && uuid.Validate(t.key) != nil:
		return nil, badRequest("Invalid object identifier '%s'.", t.key)
	case t.object == nil:
		return nil, notFound(t.key)
	case len(t.rest) > 0:
		return c.serveBelow(t.object, t.rest)
	}
	return c.serveObject(t)
}

// top returns the collection that a path starts with, or nil, and the segments after it.
func (s *Service) top(segments []string, beta bool) (*collection, []string) {
	for n := 1; n <= len(segments); n++ {
		path := strings.Join(segments[:n], "/")
		if row := first(s.collections, func(row *collection) bool {
			return strings.EqualFold(row.path, path) || beta && row.betaPath != "" && strings.EqualFold(row.betaPath, path)
		}); row != nil {
			return row, segments[n:]
		}
	}
	return nil, nil
}

func (c *call) resolve(segments []string) (target, *arm.Error) {
	var t target
	if t.row, t.rest = c.service.top(segments, c.beta); t.row == nil {
		return t, notSimulated(strings.Join(segments, "/"))
	}
	for len(t.rest) > 0 {
		t.key, t.rest = t.rest[0], t.rest[1:]
		if t.object = c.find(t); t.object == nil || len(t.rest) == 0 {
			break
		}
		child := c.service.collection(t.row.path + "/*/" + t.rest[0])
		if child == nil {
			break
		}
		t = target{row: child, parent: t.object, rest: t.rest[1:]}
	}
	return t, nil
}

func (c *call) find(t target) *object {
	o := c.get(t.row.path, t.key)
	if o == nil && t.row.alternateKey != "" {
		o = first(c.all(t.row.path), func(o *object) bool { return o.parent == t.parent && o.has(t.row.alternateKey, t.key) })
	}
	if o == nil || o.parent != t.parent || !c.visible(o) {
		return nil
	}
	return o
}

func (c *call) serveCollection(t target) (*arm.Reply, *arm.Error) {
	switch c.Method {
	case http.MethodGet:
		if t.row.path == directoryObjects {
			return nil, unsupportedQuery("Searches against this resource are not supported. Only specific instances can be queried.")
		}
		return c.page(slices.DeleteFunc(c.all(t.row.path), func(o *object) bool { return o.parent != t.parent }), untyped)
	case http.MethodPost:
		input, err := c.input()
		if err != nil {
			return nil, err
		}
		w, err := c.create(t.row, t.parent, "", input)
		if err != nil {
			return nil, err
		}
		return w.reply(untyped), nil
	}
	return nil, notAllowed()
}

func (c *call) serveObject(t target) (*arm.Reply, *arm.Error) {
	o := t.object
	switch c.Method {
	case http.MethodGet:
		return c.read(o, t.row.path == directoryObjects)
	case http.MethodPatch:
		input, err := c.input()
		if err != nil {
			return nil, err
		}
		return noContent(c.update(o, input))
	case http.MethodDelete:
		return noContent(c.delete(o))
	}
	return nil, notAllowed()
}

// serveBelow serves an object's actions and links.
func (c *call) serveBelow(o *object, rest []string) (*arm.Reply, *arm.Error) {
	path := strings.Join(rest, "/")
	for name, serve := range o.row.actions {
		if strings.EqualFold(name, c.Method+" "+path) {
			return serve(c, o)
		}
	}
	if l := o.row.link(rest[0]); l != nil {
		return c.serveLink(o, l, rest[1:])
	}
	if derive := derivedLinks[strings.ToLower(path)]; derive != nil && o.row.inDirectory && c.Method == http.MethodGet {
		return c.page(derive(c.directory, o), typed)
	}
	return nil, notSimulated(c.Method + " " + path)
}

func noContent(err *arm.Error) (*arm.Reply, *arm.Error) {
	if err != nil {
		return nil, err
	}
	return arm.Respond(http.StatusNoContent, nil), nil
}
