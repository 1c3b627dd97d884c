// Package providers holds the simulator's rules for Azure's resource
// providers, one file each: defaults, actions and refusals.
package providers

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// All returns the rules of every simulated resource provider.
func All() []arm.Provider {
	return slices.Concat(moreA(), moreB(), moreC(), moreD(), []arm.Provider{
		resources(), authorization(), policy(), storage(), containerService(), kubernetesConfiguration(),
		eventHubs(), serviceBus(), sql(), cosmosDB(), cache(), cognitiveServices(),
		network(), managedIdentity(), keyVault(), insights(), alertsManagement(), machineLearning(),
		operationalInsights(), containerRegistry(), postgreSQL(), dataProtection(),
		compute(), containerApps(), web(), apiManagement(),
		mySQL(), dataFactory(), vmwareSolution(), automanage(), dataBoxEdge(), batch(),
	})
}
