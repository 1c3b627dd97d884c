package providers

import (
	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func b2cDirectories() arm.Provider {
	const directoryType = "Microsoft.AzureActiveDirectory/b2cDirectories"
	return arm.Provider{
		Types: []arm.Type{{
			Name: directoryType, Create: async, Delete: asyncDelete, Secret: []string{"properties.createTenantProperties"},
			Defaults: arm.JSON(`{"properties": {"billingConfig": {"billingType": "MAU"}}}`),
			Prepare: func(w *arm.Write) *arm.Error {
				w.Keep("properties.tenantId", uuid.NewString())
				// Its location is a geography, such as "United States", which keeps its spelling.
				w.Keep("location", w.Input.Text("location"))
				return nil
			},
		}},
		Routes: map[string]arm.Handler{"POST Microsoft.AzureActiveDirectory/checkNameAvailability": nameAvailable(directoryType)},
	}
}
