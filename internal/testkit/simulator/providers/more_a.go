package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func moreA() []arm.Provider {
	return []arm.Provider{
		domainServices(), advisor(), analysisServices(), managedAPIs(), appConfiguration(), springApps(), automation(),
		b2cDirectories(), blueprints(), botService(), chaosStudio(), communication(), managedRedis(),
	}
}
