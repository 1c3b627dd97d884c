package providers

import (
	"slices"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const logWorkspaceType = "Microsoft.OperationalInsights/workspaces"

func operationalInsights() arm.Provider {
	return arm.Provider{Routes: map[string]arm.Handler{
		"DELETE " + logWorkspaceType + "/*": buryLogWorkspace,
		"GET " + logTableType + "/*":        defineLogTable,
		"GET Microsoft.OperationalInsights/deletedWorkspaces": func(q *arm.Request) *arm.Reply {
			return q.Page(slices.DeleteFunc(q.Store.Buried(logWorkspaceType), func(r *arm.Resource) bool {
				return !r.ID.Within(q.ID.Parent()) || q.Store.Get(r.ID) != nil
			}), q.Store.Read)
		},
	}, Types: []arm.Type{{
		Name: logWorkspaceType, Create: arm.Answer{Poll: arm.StateOnly}, Merge: true,
		Defaults: arm.JSON(`{"properties": {"sku": {"name": "PerGB2018"}, "retentionInDays": 30, "workspaceCapping": {"dailyQuotaGb": -1},
			"features": {"enableLogAccessUsingOnlyResourcePermissions": true},
			"publicNetworkAccessForIngestion": "Enabled", "publicNetworkAccessForQuery": "Enabled"}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			// Creating a soft-deleted workspace's namesake recovers it.
			for _, buried := range w.Store.Buried(logWorkspaceType) {
				if w.Old == nil && buried.ID.Key() == w.ID.Key() {
					w.Body.Set("properties.customerId", buried.Body.Text("properties.customerId"))
					return nil
				}
			}
			w.Keep("properties.customerId", uuid.NewString())
			return nil
		},
		Actions: map[string]arm.Action{"POST sharedKeys": func(_ *arm.Request, r *arm.Resource) *arm.Reply {
			r.Hidden.Default("primarySharedKey", randomKey(64))
			r.Hidden.Default("secondarySharedKey", randomKey(64))
			return arm.OK(r.Hidden)
		}},
	}, logTable(), {
		Name: "Microsoft.OperationalInsights/workspaces/dataExports", Stateless: true,
		Prepare: func(w *arm.Write) *arm.Error {
			w.Keep("properties.dataExportId", uuid.NewString())
			w.Body.Set("properties.destination.type", "EventHub")
			if arm.ParseID(w.Body.Text("properties.destination.resourceId")).Is("Microsoft.Storage/storageAccounts") {
				w.Body.Set("properties.destination.type", "StorageAccount")
			}
			return nil
		},
	}}}
}

// buryLogWorkspace keeps a workspace for recovery, unless its deletion is forced.
func buryLogWorkspace(q *arm.Request) *arm.Reply {
	if workspace := q.Store.Get(q.ID); q.Query.Get("force") == "true" {
		q.Store.Purge(q.ID)
	} else if workspace != nil {
		q.Store.Bury(workspace)
	}
	return nil
}
