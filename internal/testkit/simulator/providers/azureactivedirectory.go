package providers

import (
	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func b2cDirectories() arm.Provider {
	const directoryType = "Microsoft.AzureActiveDirectory/b2cDirectories"
	return arm.Provider{
		Types: []arm.Type{{
			Name: directoryType, Geography: true, Create: async, Delete: asyncDelete, Secret: []string{"properties.createTenantProperties"},
			Defaults: arm.JSON(`{"properties": {"billingConfig": {"billingType": "MAU"}}}`),
			Prepare: func(w *arm.Write) *arm.Error {
				w.Keep("properties.tenantId", uuid.NewString())
				return nil
			},
		}},
		Routes: map[string]arm.Handler{"POST Microsoft.AzureActiveDirectory/checkNameAvailability": nameAvailable(directoryType)},
	}
}
