package arm

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
)

func (s *Store) list(q *Request) *Reply {
	scope := q.ID.Parent()
	if q.ID.nested() {
		return q.Page(s.Children(scope, q.ID.Type), s.Read)
	}
	inherited := s.typeOf(q.ID).Extension
	return q.Page(slices.DeleteFunc(s.OfType(q.ID.Type), func(r *Resource) bool {
		return !r.ID.Within(scope) && (!inherited || !scope.Within(r.ID.Parent()))
	}), s.Read)
}

// Page answers with the requested page of resources, which are ordered by ID.
// A nextLink names where to go on, so changes between pages skip nothing.
func (q *Request) Page(resources []*Resource, view func(*Resource) Object) *Reply {
	if from := q.Query.Get("$skiptoken"); from != "" {
		resources = slices.DeleteFunc(resources, func(r *Resource) bool { return r.ID.Key() < from })
	}
	size := q.Store.options.PageSize
	if top, err := strconv.Atoi(q.Query.Get("$top")); err == nil && top > 0 {
		size = min(size, top)
	}
	page := Object{}
	if len(resources) > size {
		query := maps.Clone(q.Query)
		query.Set("$skiptoken", resources[size].ID.Key())
		page["nextLink"] = q.link(q.ID.path, query)
		resources = resources[:size]
	}
	values := make([]Object, len(resources))
	for i, r := range resources {
		values[i] = view(r)
	}
	page["value"] = values
	return OK(page)
}

func (q *Request) link(path string, query url.Values) string {
	return (&url.URL{Scheme: "https", Host: q.Host, Path: path, RawQuery: query.Encode()}).String()
}
