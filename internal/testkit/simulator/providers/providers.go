// Package providers holds the simulator's rules for Azure's resource
// providers, one file each: defaults, actions and refusals.
package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

// All returns the rules of every simulated resource provider.
func All() []arm.Provider {
	return []arm.Provider{
		resources(), authorization(), policy(), storage(), containerService(), kubernetesConfiguration(),
		eventHubs(), serviceBus(), sql(), cosmosDB(), cache(), cognitiveServices(),
		network(), managedIdentity(), keyVault(), insights(), alertsManagement(), machineLearning(),
		operationalInsights(), containerRegistry(), postgreSQL(), dataProtection(),
		compute(), containerApps(), web(), apiManagement(),
		mySQL(), dataFactory(), vmwareSolution(), automanage(), dataBoxEdge(), batch(),
		domainServices(), advisor(), analysisServices(), managedAPIs(), appConfiguration(), springApps(), automation(),
		b2cDirectories(), blueprints(), botService(), chaosStudio(), communication(), managedRedis(),
		subscriptions(), previewFeatures(), managementGroups(), marketplaceOrdering(), marketplaceRoles(), privilegedIdentity(),
		relay(), signalR(), kusto(), netApp(), staticSites(), webCertificates(),
		analyticsItems(), desktopVirtualization(), devices(), eventGrid(), fluidRelay(), hdInsight(), iotCentral(), logic(), azureMaps(),
		notificationHubs(), oracle(), paloAltoNetworks(), purview(), costManagement(), storageSync(), frontDoor(),
		deployments(), recoveryServices(), siteRecovery(), search(), security(), sentinel(), storageMover(), streamAnalytics(), synapse(),
	}
}
