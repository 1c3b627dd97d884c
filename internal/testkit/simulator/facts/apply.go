package facts

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A Manager is a Resource Manager that follows the facts too. Fills and
// withholdings act on what is stored. Respellings act only on replies, so
// that rules can go on comparing what they were sent.
type Manager struct {
	*arm.Manager
	respells map[string]map[string][]Respelling
}

// NewManager returns an empty Manager with the written rules, completed by the facts.
func NewManager(f Facts, o arm.Options, providers ...arm.Provider) *Manager {
	m := &Manager{respells: map[string]map[string][]Respelling{}}
	written := map[string]arm.Type{}
	for _, p := range providers {
		for _, t := range p.Types {
			written[strings.ToLower(t.Name)] = t
		}
	}
	var completed arm.Provider
	for name, known := range f {
		key := strings.ToLower(name)
		rule, found := written[key]
		if !found {
			rule = arm.Type{Name: name, Stateless: known.Stateless}
		}
		completed.Types = append(completed.Types, known.complete(rule))
		m.respells[key] = known.Respells
	}
	// Of two rules for one type the later counts.
	m.Manager = arm.NewManager(o, append(slices.Clip(providers), completed)...)
	return m
}

// complete returns the rule with the facts added. They act after it, and only on what it has left alone.
func (t Type) complete(rule arm.Type) arm.Type {
	completed := rule
	completed.Prepare = func(w *arm.Write) *arm.Error {
		before := w.Body.Clone()
		if rule.Prepare != nil {
			if err := rule.Prepare(w); err != nil {
				return err
			}
		}
		t.fill(w, before)
		return nil
	}
	completed.Stored = func(w *arm.Write) {
		if rule.Stored != nil {
			rule.Stored(w)
		}
		t.withhold(w)
	}
	return completed
}

func (t Type) casesAt(w *arm.Write, p place) []Case {
	version := w.Query.Get("api-version")
	return slices.DeleteFunc(slices.Clone(t.Cases), func(c Case) bool { return !c.holds(version, p.variant) })
}

// fill adds what the body lacks, unless it was there before the rule ran.
func (t Type) fill(w *arm.Write, before arm.Object) {
	if w.Body["properties"] == nil {
		w.Body["properties"] = map[string]any{}
		defer func() {
			if len(w.Body.Object("properties")) == 0 {
				delete(w.Body, "properties")
			}
		}()
	}
	s := subject{id: w.ID, tenant: w.Caller.TenantID, location: w.Body.Text("location")}
	for id := w.ID.Parent(); s.location == "" && id.Within(w.ID.GroupID()); id = id.Parent() {
		if parent := w.Store.Get(id); parent != nil {
			s.location = parent.Body.Text("location")
		}
	}
	unruled := places(w.Body, before)
	for i, p := range places(w.Body, w.Old) {
		s.item = p.item
		for _, c := range t.casesAt(w, p) {
			for path, template := range c.Fills {
				parent, key := split(path)
				if parent == p.path && member(p.object, key) == nil && member(unruled[i].other, key) == nil {
					p.object[key] = s.expand(template, p.other[key])
				}
			}
		}
	}
}

// withhold removes from the stored body what is still as the request had it.
func (t Type) withhold(w *arm.Write) {
	for _, p := range places(w.Body, w.Input) {
		for _, c := range t.casesAt(w, p) {
			for _, path := range c.Withholds {
				if parent, key := split(path); parent == p.path && asWritten(path, p.object[key], p.other[key]) {
					delete(p.object, key)
				}
			}
		}
	}
}

func asWritten(path string, stored, written any) bool {
	if region, ok := written.(string); ok && path == "location" {
		written = canonicalRegion(region)
	}
	return reflect.DeepEqual(stored, written)
}

// Serve answers one request, in Azure's spelling.
func (m *Manager) Serve(q *arm.Request) *arm.Reply {
	reply := m.Manager.Serve(q)
	respells := m.respells[strings.ToLower(q.ID.Type)]
	var body arm.Object
	if len(respells) == 0 || reply.Status >= http.StatusMultipleChoices || json.Unmarshal(reply.Body, &body) != nil {
		return reply
	}
	resources := []arm.Object{body}
	if q.ID.Name == "" {
		resources = body.Objects("value")
	}
	for _, resource := range resources {
		id := arm.ParseID(cmp.Or(resource.Text("id"), q.ID.String()))
		for path, respellings := range respells {
			rewrite(map[string]any(resource), strings.Split(path, "."), func(v any) any {
				for _, r := range respellings {
					v = r.apply(v, id)
				}
				return v
			})
		}
	}
	reply.Body = arm.OK(body).Body
	return reply
}

// rewrite replaces, in place, each value that v has at a path.
func rewrite(v any, path []string, replace func(any) any) any {
	if len(path) == 0 {
		return replace(v)
	}
	switch v := v.(type) {
	case []any:
		for i := 0; path[0] == "*" && i < len(v); i++ {
			v[i] = rewrite(v[i], path[1:], replace)
		}
	case map[string]any:
		if path[0] == anyKey {
			old := maps.Clone(v)
			clear(v)
			for key, inner := range old {
				respelt, _ := replace(key).(string)
				v[respelt] = inner
			}
		} else if inner := v[path[0]]; inner != nil {
			v[path[0]] = rewrite(inner, path[1:], replace)
		}
	}
	return v
}
