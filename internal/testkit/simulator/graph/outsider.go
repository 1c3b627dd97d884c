package graph

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// The methods in this file give tests direct access. Their paths have no version, as in
// "/applications/{id}". They find an object in whichever tenant has it, and otherwise act
// in the home tenant, or in the one whose ID the path starts with.

// Serves tells whether a path is one of Graph's.
func (s *Service) Serves(path string) bool {
	_, segments, _ := splitPath(path)
	row, _ := s.top(segments, true)
	return row != nil
}

func splitPath(path string) (tenant string, segments []string, query url.Values) {
	path, rawQuery, _ := strings.Cut(path, "?")
	query, _ = url.ParseQuery(rawQuery) // What is malformed is left out.
	if segments = strings.Split(strings.Trim(path, "/"), "/"); uuid.Validate(segments[0]) == nil {
		return segments[0], segments[1:], query
	}
	return "", segments, query
}

func (s *Service) outsiderCall(method, path string) (*call, []string) {
	tenant, segments, query := splitPath(path)
	c := &call{Request: Request{Method: method, Query: query}, directory: s.directoryOf(cmp.Or(tenant, s.home)), service: s, beta: true, outsider: true}
	if row, rest := s.top(segments, true); tenant == "" && len(rest) > 0 && c.get(row.path, rest[0]) == nil {
		for _, d := range s.directories {
			if d.get(row.path, rest[0]) != nil {
				c.directory = d
			}
		}
	}
	return c, segments
}

// Do makes a request, and returns the body of its reply. A list comes whole, in "value".
func (s *Service) Do(method, path string, body arm.Object) (arm.Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, segments := s.outsiderCall(method, path)
	c.Body = arm.OK(body.Clone()).Body
	reply, refusal := c.route(segments)
	if refusal != nil {
		return nil, refusal
	}
	result := arm.Object{}
	if len(reply.Body) == 0 {
		return result, nil
	}
	err := json.Unmarshal(reply.Body, &result)
	return result, err
}

// Put patches an object, or creates it with the ID in its path. It also sets a link such as "manager/$ref".
func (s *Service) Put(path string, body arm.Object) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, segments := s.outsiderCall(http.MethodPut, path)
	t, err := c.resolve(segments)
	switch {
	case err != nil:
	case t.key == "" || len(t.rest) > 0:
		c.Body = arm.OK(body.Clone()).Body
		_, err = c.route(segments)
	case t.object != nil:
		err = c.update(t.object, body.Clone())
	case slices.Contains(t.row.refuses, http.MethodPost):
		err = notAllowed()
	case t.row.inDirectory && uuid.Validate(t.key) != nil:
		err = badRequest("Invalid object identifier '%s'.", t.key)
	default:
		_, err = c.create(t.row, t.parent, t.key, body.Clone())
	}
	if err != nil {
		return err
	}
	return nil
}

// Mutate edits an object's properties unchecked, and tells whether it exists.
func (s *Service) Mutate(path string, edit func(map[string]any)) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, segments := s.outsiderCall(http.MethodPatch, path)
	t, _ := c.resolve(segments)
	if t.object == nil || len(t.rest) > 0 {
		return false
	}
	edit(t.object.body)
	t.object.body = t.object.body.Clone()
	return true
}

// Delete removes an object past all guards, or a link such as "members/{id}/$ref". It tells whether it did.
func (s *Service) Delete(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, segments := s.outsiderCall(http.MethodDelete, path)
	if t, _ := c.resolve(segments); t.object != nil && len(t.rest) == 0 {
		c.remove(t.object)
		return true
	}
	_, err := c.route(segments)
	return err == nil
}

// Paths returns the paths of all tenants' objects, in order. It leaves out those that the simulator made unasked.
func (s *Service) Paths() (paths []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, d := range s.directories {
		for _, o := range d.everything() {
			if !o.builtIn {
				paths = append(paths, o.path())
			}
		}
	}
	slices.Sort(paths)
	return paths
}
