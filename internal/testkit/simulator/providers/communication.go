package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func communication() arm.Provider {
	const endpoint = "endpoint=https://{name}.communication.simulator.test/;accesskey="
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.Communication/communicationServices", Create: async, Update: async, Patch: ok, Delete: asyncDelete,
		Prepare: func(w *arm.Write) *arm.Error {
			w.Keep("properties.hostName", w.ID.Name+".communication.simulator.test")
			return nil
		},
		Actions: map[string]arm.Action{"POST listKeys": keys(`{"primaryKey": "{primary}", "secondaryKey": "{secondary}",
			"primaryConnectionString": "` + endpoint + `{primary}", "secondaryConnectionString": "` + endpoint + `{secondary}"}`)},
	}}}
}
