package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

// blueprints takes any blueprint for a published one, and deploys nothing.
func blueprints() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.Blueprint/blueprintAssignments", Update: created, Delete: arm.Answer{Status: accepted.Status, Body: true},
		Prepare: func(w *arm.Write) *arm.Error {
			w.Body.Set("properties.provisioningState", "succeeded")
			return nil
		},
	}}}
}
