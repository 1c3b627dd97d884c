package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func moreD() []arm.Provider {
	return []arm.Provider{
		deployments(), recoveryServices(), siteRecovery(), search(), security(), sentinel(), storageMover(), streamAnalytics(), synapse(),
	}
}
