package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

// frontDoor takes each custom domain for proven, as if its record were in DNS already.
func frontDoor() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name:     "Microsoft.Cdn/profiles/customDomains",
		Defaults: arm.JSON(`{"properties": {"domainValidationState": "Approved", "deploymentStatus": "Succeeded"}}`),
	}}}
}
