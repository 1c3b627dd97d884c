package providers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	managedAPIType = apiManagementType + "/apis"
	revisionMark   = ";rev="
)

// managedAPIs keeps an API's current revision under both of its names, with and without
// ";rev=". What lies below that revision is kept under the plain name.
func managedAPIs() arm.Provider {
	routes := map[string]arm.Handler{"GET " + managedAPIType: func(q *arm.Request) *arm.Reply {
		return q.Page(slices.DeleteFunc(q.Store.Children(q.ID.Parent(), managedAPIType), func(r *arm.Resource) bool {
			return strings.Contains(r.ID.Name, revisionMark) && r.Body.Bool("properties.isCurrent")
		}), q.Store.Read)
	}}
	for _, below := range strings.Fields("diagnostics operations operations/policies operations/tags policies releases schemas tagDescriptions tags") {
		routes["GET "+managedAPIType+"/"+below] = toCurrentRevision
		for _, method := range strings.Fields("GET HEAD PUT PATCH DELETE") {
			routes[method+" "+managedAPIType+"/"+below+"/*"] = toCurrentRevision
		}
	}
	return arm.Provider{Routes: routes, Types: []arm.Type{{
		Name: managedAPIType + "/operations/tags", Stateless: true,
		Render: func(s *arm.Store, r *arm.Resource, body arm.Object) {
			if tag := s.Get(r.ID.Top().Child("tags/" + r.ID.Name)); tag != nil {
				body.Set("properties.displayName", tag.Body.Text("properties.displayName"))
			}
		},
	}, {
		Name: managedAPIType, Stateless: true,
		Defaults: arm.JSON(`{"properties": {"subscriptionRequired": true, "authenticationSettings": {},
			"subscriptionKeyParameterNames": {"header": "Ocp-Apim-Subscription-Key", "query": "subscription-key"}}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			name, revision, _ := strings.Cut(w.ID.Name, revisionMark)
			w.Keep("properties.apiRevision", cmp.Or(revision, "1"))
			w.Keep("properties.isCurrent", w.Store.Get(w.ID.Parent().Child("apis/"+name)) == nil)
			return nil
		},
		Stored: func(w *arm.Write) {
			if w.Body.Bool("properties.isCurrent") {
				w.Store.Save(otherAPIName(w.ID, w.Body), w.Body.Clone())
			}
		},
		Deleted: func(s *arm.Store, r *arm.Resource) {
			if r.Body.Bool("properties.isCurrent") {
				s.Remove(otherAPIName(r.ID, r.Body))
			}
		},
	}}}
}

// otherAPIName adds the revision to an API's ID, or takes it away.
func otherAPIName(id arm.ID, api arm.Object) arm.ID {
	name, _, revised := strings.Cut(id.Name, revisionMark)
	if !revised {
		name += revisionMark + api.Text("properties.apiRevision")
	}
	return id.Parent().Child("apis/" + name)
}

// toCurrentRevision redirects a request below the current revision to the API's plain name, and leaves it to the store.
func toCurrentRevision(q *arm.Request) *arm.Reply {
	id := q.ID
	for !id.Is(managedAPIType) {
		id = id.Parent()
	}
	if api := q.Store.Get(id).Body; strings.Contains(id.Name, revisionMark) && api.Bool("properties.isCurrent") {
		q.ID = otherAPIName(id, api).Child(strings.TrimPrefix(q.ID.String(), id.String()))
	}
	return nil
}
