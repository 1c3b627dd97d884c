package providers

import (
	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func managedIdentity() arm.Provider {
	const identityType = "Microsoft.ManagedIdentity/userAssignedIdentities"
	return arm.Provider{Types: []arm.Type{{
		Name: identityType, Stateless: true, LowerGroup: true, Defaults: arm.JSON(`{"tags": {}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			w.Keep("properties.tenantId", w.Caller.TenantID)
			w.Keep("properties.principalId", uuid.NewString())
			w.Keep("properties.clientId", uuid.NewString())
			return nil
		},
	}, {
		Name: identityType + "/federatedIdentityCredentials", Stateless: true, LowerGroup: true,
		Prepare: func(w *arm.Write) *arm.Error {
			for _, other := range w.Store.Children(w.ID.Parent(), w.ID.Type) {
				if other.ID != w.ID && other.Body.Text("properties.issuer") == w.Body.Text("properties.issuer") &&
					other.Body.Text("properties.subject") == w.Body.Text("properties.subject") {
					return conflict("Conflict", "Issuer and subject combination already exists for this Managed Identity.")
				}
			}
			return nil
		},
	}}}
}
