package providers

import (
	"cmp"
	"net/http"
	"path"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// analyticsItems is the API of a component's saved queries, which is not in Resource Manager's form:
// a list is a bare array, and an item is named in the query or the body of a request to "item".
func analyticsItems() arm.Provider {
	routes := map[string]arm.Handler{}
	for _, scope := range []string{"microsoft.insights/components/analyticsItems", "microsoft.insights/components/myanalyticsItems"} {
		routes["GET "+scope] = func(q *arm.Request) *arm.Reply {
			items := []arm.Object{}
			for _, item := range q.Store.Children(q.ID.Parent(), scope) {
				items = append(items, item.Hidden)
			}
			return arm.OK(items)
		}
		for _, method := range []string{http.MethodGet, http.MethodPut, http.MethodDelete} {
			routes[method+" "+scope+"/*"] = analyticsItem
		}
	}
	return arm.Provider{Routes: routes}
}

func analyticsItem(q *arm.Request) *arm.Reply {
	name := cmp.Or(q.Query.Get("id"), q.Input.Text("Id"), uuid.NewString())
	id := q.ID.Parent().Child(path.Base(q.ID.Type) + "/" + name)
	if q.Method == http.MethodPut {
		item := q.Store.Save(id, arm.Object{})
		created := cmp.Or(item.Hidden.Text("TimeCreated"), arm.Now())
		item.Hidden = q.Input.Clone()
		item.Hidden["Id"], item.Hidden["Version"], item.Hidden["TimeCreated"], item.Hidden["TimeModified"] = name, "1.0", created, arm.Now()
	}
	item := q.Store.Get(id)
	switch {
	case item == nil:
		return q.Store.Missing(id).Reply()
	case q.Method == http.MethodDelete:
		q.Store.Remove(id)
		return arm.OK(nil)
	}
	return arm.OK(item.Hidden)
}
