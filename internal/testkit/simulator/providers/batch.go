package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func batch() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.Batch/batchAccounts", Create: ok,
		Prepare: func(w *arm.Write) *arm.Error {
			w.Keep("properties.accountEndpoint", w.ID.Name+".batch.simulator.test")
			return nil
		},
		Actions: map[string]arm.Action{"POST listKeys": keys(`{"accountName": "{name}", "primary": "{primary}", "secondary": "{secondary}"}`)},
	}}}
}
