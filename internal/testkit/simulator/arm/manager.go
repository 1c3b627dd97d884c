// Package arm is a generic Azure Resource Manager: a store of JSON resources
// with Azure's IDs, errors, paging, locks and long operations. Whatever is
// particular to a resource type comes in as a Type.
package arm

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

// Options tune a Manager. Zero values select the defaults.
type Options struct {
	// PageSize is the most entries in one page of a list. The default is 1,000.
	PageSize int
	// Polls is how many polls a long operation answers as still running. The default is 1.
	Polls int
	// OperationTime is when a long operation finishes even if nobody polls it. The default is 2 s.
	OperationTime time.Duration
	// RetryAfter is the polling interval that long operations ask for.
	RetryAfter time.Duration
	// Unregistered lists the resource providers that subscriptions start without.
	Unregistered []string
}

// A Manager answers Resource Manager requests. It is safe for concurrent use.
type Manager struct {
	routes  map[string]Handler
	actions map[string]Action
	closed  chan struct{}

	mu         sync.Mutex
	store      *Store
	operations map[string]*operation
}

// NewManager returns an empty Manager with the given rules.
func NewManager(o Options, providers ...Provider) *Manager {
	o.PageSize = cmp.Or(o.PageSize, 1000)
	o.Polls = cmp.Or(o.Polls, 1)
	o.OperationTime = cmp.Or(o.OperationTime, 2*time.Second)
	m := &Manager{
		routes: map[string]Handler{}, actions: map[string]Action{},
		closed: make(chan struct{}), operations: map[string]*operation{},
		store: &Store{
			options: o, types: map[string]*Type{}, resources: map[string]*Resource{},
			byParent: index{}, byType: index{}, byName: index{},
			tombstones: map[string]*Resource{}, registrations: map[string]bool{},
		},
	}
	for _, p := range providers {
		m.store.options.Unregistered = slices.Concat(m.store.options.Unregistered, p.Unregistered)
		for route, handler := range p.Routes {
			m.routes[strings.ToLower(route)] = handler
		}
		for _, t := range p.Types {
			m.store.types[strings.ToLower(t.Name)] = &t
			for route, action := range t.Actions {
				method, name, _ := strings.Cut(route, " ")
				m.actions[strings.ToLower(method+" "+t.Name+"/"+name)] = action
			}
		}
	}
	return m
}

// Close abandons the operations that are still held. Call it once.
func (m *Manager) Close() { close(m.closed) }

// With runs fn with the store locked.
func (m *Manager) With(fn func(*Store)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	fn(m.store)
}

// Serve answers one request.
func (m *Manager) Serve(q *Request) *Reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	q.Store, q.manager = m.store, m
	if q.Query.Get("api-version") == "" {
		return Errorf(http.StatusBadRequest, "MissingApiVersionParameter", "The api-version query parameter (?api-version=) is required for all requests.").Reply()
	}
	if op := m.operations[q.ID.Name]; op != nil && q.Method == http.MethodGet {
		return m.poll(q, op)
	}
	if err := cmp.Or(m.store.checkParents(q), m.store.checkLocks(q)); err != nil {
		return err.Reply()
	}
	route := strings.ToLower(q.Method + " " + q.ID.Type)
	if q.ID.Name != "" {
		route += "/*"
	}
	if handler := m.routes[route]; handler != nil {
		if reply := handler(q); reply != nil {
			return reply
		}
	}
	if action := m.actions[route]; action != nil {
		return action(q, m.store.Get(q.ID.Parent()))
	}
	switch named := q.ID.Name != ""; {
	case !named && q.Method == http.MethodGet:
		return m.store.list(q)
	case named && (q.Method == http.MethodGet || q.Method == http.MethodHead):
		return m.get(q)
	case named && (q.Method == http.MethodPut || q.Method == http.MethodPatch):
		return m.write(q)
	case named && q.Method == http.MethodDelete:
		return m.delete(q)
	}
	return Errorf(http.StatusBadRequest, "NotSimulated", "The simulator has no rule for %s %s.", q.Method, q.ID.Type).Reply()
}

func (m *Manager) get(q *Request) *Reply {
	pause := m.follow(m.store.Get(q.ID))
	r := m.store.Get(q.ID)
	if r == nil {
		return m.store.Missing(q.ID).Reply()
	}
	if q.Method == http.MethodHead {
		return Respond(http.StatusNoContent, nil)
	}
	reply := OK(m.store.Read(r))
	reply.Pause = pause
	return reply
}

// Missing returns the 404 for a resource that doesn't exist.
func (s *Store) Missing(id ID) *Error {
	if missing := s.typeOf(id).Missing; missing != nil {
		return missing(id)
	}
	if id.Is(ResourceGroupType) {
		return Errorf(http.StatusNotFound, "ResourceGroupNotFound", "Resource group '%s' could not be found.", id.Name)
	}
	name := id.path
	if i := strings.LastIndex(name, "/providers/"); i >= 0 {
		name = name[i+len("/providers/"):]
	}
	return Errorf(http.StatusNotFound, "ResourceNotFound",
		"The Resource '%s' under resource group '%s' was not found. For more details please go to https://aka.ms/ARMResourceNotFoundFix", name, id.Group)
}

// checkParents refuses a request whose group or enclosing resources don't exist.
func (s *Store) checkParents(q *Request) *Error {
	var parents []ID
	for id := q.ID.Parent(); id.path != ""; id = id.Parent() {
		parents = append(parents, id)
	}
	for _, id := range slices.Backward(parents) {
		switch {
		case s.Get(id) != nil:
		case id.Key() == q.ID.Parent().Key() && slices.Contains(s.typeOf(id).Unborn, path.Base(q.ID.Type)):
		case (id.nested() || id.Group == "" || strings.EqualFold(path.Base(id.Type), "locations")) && s.types[strings.ToLower(id.Type)] == nil:
			// Without rules there is no telling whether a level such as
			// "locations/westeurope" or "settings/default" has to be created.
		case id.Is(ResourceGroupType) || id.nested() || !q.ID.nested() || q.Method == http.MethodPost:
			return s.Missing(id)
		default:
			_, relative, _ := strings.Cut(q.ID.Type, "/")
			return Errorf(http.StatusNotFound, "ParentResourceNotFound",
				"Failed to perform '%s' on resource(s) of type '%s', because the parent resource '%s' could not be found.", Verb(q.Method), relative, id)
		}
	}
	return nil
}

// Verb is the word for an HTTP method in Azure's permissions.
func Verb(method string) string {
	switch method {
	case http.MethodGet, http.MethodHead:
		return "read"
	case http.MethodDelete:
		return "delete"
	case http.MethodPost:
		return "action"
	}
	return "write"
}
