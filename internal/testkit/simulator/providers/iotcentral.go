package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func iotCentral() arm.Provider {
	const app = "Microsoft.IoTCentral/iotApps"
	return arm.Provider{
		Routes: map[string]arm.Handler{"POST Microsoft.IoTCentral/checkNameAvailability": nameAvailable(app)},
		Types: []arm.Type{{
			Name: app, Patch: accepted, Delete: asyncDelete,
			Defaults: arm.JSON(`{"properties": {"state": "created", "publicNetworkAccess": "Enabled",
				"networkRuleSets": {"applyToDevices": false, "applyToIoTCentral": false, "defaultAction": "Allow", "ipRules": []}}}`),
		}},
	}
}
