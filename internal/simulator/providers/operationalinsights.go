package providers

import (
	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/simulator/arm"
)

func operationalInsights() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.OperationalInsights/workspaces", Create: arm.Answer{Poll: arm.StateOnly}, Merge: true,
		Defaults: arm.JSON(`{"properties": {"sku": {"name": "PerGB2018"}, "retentionInDays": 30, "workspaceCapping": {"dailyQuotaGb": -1},
			"features": {"enableLogAccessUsingOnlyResourcePermissions": true},
			"publicNetworkAccessForIngestion": "Enabled", "publicNetworkAccessForQuery": "Enabled"}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			w.Keep("properties.customerId", uuid.NewString())
			return nil
		},
		Actions: map[string]arm.Action{"POST sharedKeys": func(_ *arm.Request, r *arm.Resource) *arm.Reply {
			r.Hidden.Default("primarySharedKey", randomKey(64))
			r.Hidden.Default("secondarySharedKey", randomKey(64))
			return arm.OK(r.Hidden)
		}},
	}, {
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
