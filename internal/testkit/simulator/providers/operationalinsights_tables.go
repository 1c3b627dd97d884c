package providers

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const logTableType = logWorkspaceType + "/tables"

// builtInLogTables are some of the several hundred that every workspace has.
var builtInLogTables = []string{"Alert", "AppRequests", "AppTraces", "AzureActivity", "AzureMetrics", "Event", "Heartbeat", "Perf", "Syslog", "Usage"}

func logTable() arm.Type {
	return arm.Type{
		Name: logTableType, Create: ok, Defaults: arm.JSON(`{"properties": {"plan": "Analytics"}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			// A retention that is left out, or is -1, follows the one before it.
			days := parentOf(w.Request).Body.Number("properties.retentionInDays")
			for _, path := range []string{"properties.retentionInDays", "properties.totalRetentionInDays"} {
				own := w.Body.Number(path) > 0
				if own {
					days = w.Body.Number(path)
				}
				w.Body.Set(path, days)
				w.Body.Set(path+"AsDefault", !own)
			}
			w.Body.Set("properties.schema.name", w.ID.Name)
			w.Body.Set("properties.schema.tableType", "CustomLog")
			if slices.Contains(builtInLogTables, w.ID.Name) {
				w.Body.Set("properties.schema.tableType", "Microsoft")
			}
			return nil
		},
	}
}

// defineLogTable makes one of Azure's own tables exist from its first use.
func defineLogTable(q *arm.Request) *arm.Reply {
	if q.Store.Get(q.ID) == nil && slices.Contains(builtInLogTables, q.ID.Name) {
		q.Put(q.ID, nil)
	}
	return nil
}
