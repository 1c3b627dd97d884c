package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func fluidRelay() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.FluidRelay/fluidRelayServers", Create: ok,
		Actions: map[string]arm.Action{"POST listKeys": keys(`{"key1": "{primary}", "key2": "{secondary}"}`)},
	}}}
}
