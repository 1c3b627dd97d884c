package providers

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const linkedDatabasesPath = "properties.geoReplication.linkedDatabases"

func managedRedis() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.Cache/redisEnterprise/databases", Create: async, Update: async, Delete: asyncDelete,
		Defaults: arm.JSON(`{"properties": {"port": 10000, "resourceState": "Running"}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			for _, link := range w.Body.Objects(linkedDatabasesPath) {
				link["state"] = "Linked"
			}
			return nil
		},
		Actions: map[string]arm.Action{
			"POST listKeys": keys(`{"primaryKey": "{primary}", "secondaryKey": "{secondary}"}`),
			"POST forceLinkToReplicationGroup": func(q *arm.Request, _ *arm.Resource) *arm.Reply {
				linkDatabases(q.Store, idsOf(q.Input.Objects("geoReplication.linkedDatabases")))
				return q.Accepted(accepted.Poll, nil)
			},
			"POST forceUnlink": unlinkDatabases,
		},
	}}}
}

func idsOf(links []arm.Object) (ids []arm.ID) {
	for _, link := range links {
		ids = append(ids, arm.ParseID(link.Text("id")))
	}
	return ids
}

// linkDatabases makes a replication group, each of whose members lists them all.
func linkDatabases(s *arm.Store, members []arm.ID) {
	var links []arm.Object
	for _, id := range members {
		links = append(links, arm.Object{"id": id.String(), "state": "Linked"})
	}
	for _, id := range members {
		if database := s.Get(id); database != nil {
			database.Body.Set(linkedDatabasesPath, links)
		}
	}
}

func unlinkDatabases(q *arm.Request, database *arm.Resource) *arm.Reply {
	members := idsOf(database.Body.Objects(linkedDatabasesPath))
	for _, leaving := range q.Input.Texts("ids") {
		id := arm.ParseID(leaving)
		members = slices.DeleteFunc(members, func(member arm.ID) bool { return member.Key() == id.Key() })
		linkDatabases(q.Store, []arm.ID{id})
	}
	linkDatabases(q.Store, members)
	return q.Accepted(accepted.Poll, nil)
}
