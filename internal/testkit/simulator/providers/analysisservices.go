package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func analysisServices() arm.Provider {
	enter := func(state string) arm.Action {
		return func(q *arm.Request, r *arm.Resource) *arm.Reply {
			r.Body.Set("properties.state", state)
			return q.Accepted(accepted.Poll, nil)
		}
	}
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.AnalysisServices/servers", Create: async, Delete: asyncDelete, Secret: []string{"properties.backupBlobContainerUri"},
		Prepare: func(w *arm.Write) *arm.Error {
			w.Keep("properties.state", "Succeeded")
			w.Keep("properties.serverFullName", "asazure://"+w.Body.Text("location")+".asazure.simulator.test/"+w.ID.Name)
			return nil
		},
		Actions: map[string]arm.Action{"POST suspend": enter("Paused"), "POST resume": enter("Succeeded")},
	}}}
}
