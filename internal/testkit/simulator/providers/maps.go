package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func azureMaps() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name:    "Microsoft.Maps/accounts",
		Actions: map[string]arm.Action{"POST listKeys": keys(`{"primaryKey": "{primary}", "secondaryKey": "{secondary}"}`)},
	}}}
}
