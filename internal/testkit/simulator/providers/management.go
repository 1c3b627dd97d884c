package providers

import (
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	managementGroupType = "Microsoft.Management/managementGroups"
	membershipType      = managementGroupType + "/subscriptions"
)

// managementGroups knows which group a subscription is in. The groups have no hierarchy.
func managementGroups() arm.Provider {
	return arm.Provider{
		Types: []arm.Type{
			{Name: managementGroupType, Stateless: true, Create: ok, Delete: asyncDelete, Prepare: func(w *arm.Write) *arm.Error {
				w.Body.Default("properties.displayName", w.ID.Name)
				return nil
			}},
			{Name: membershipType, Stateless: true, Create: ok, Stored: leaveOtherGroups},
		},
		Routes: map[string]arm.Handler{"GET " + managementGroupType + "/*": expandManagementGroup},
	}
}

func leaveOtherGroups(w *arm.Write) {
	for _, other := range w.Store.Named(membershipType, w.ID.Name) {
		if other.ID.Key() != w.ID.Key() {
			w.Store.Remove(other.ID)
		}
	}
}

func expandManagementGroup(q *arm.Request) *arm.Reply {
	members := q.Store.Children(q.ID, membershipType)
	if len(members) == 0 || q.Store.Get(q.ID) == nil || !strings.EqualFold(q.Query.Get("$expand"), "children") {
		return nil
	}
	children := make([]arm.Object, len(members))
	for i, member := range members {
		name := member.ID.Name
		children[i] = arm.Object{"id": "/subscriptions/" + name, "type": "/subscriptions", "name": name, "displayName": subscriptionRecord(q.Store, name).Text("displayName")}
	}
	body := q.Store.Read(q.Store.Get(q.ID)).Clone()
	body.Set("properties.children", children)
	return arm.OK(body)
}
