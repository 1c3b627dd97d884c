package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func moreB() []arm.Provider {
	return []arm.Provider{
		subscriptions(), previewFeatures(), managementGroups(), marketplaceOrdering(), marketplaceRoles(), privilegedIdentity(),
		relay(), signalR(), kusto(), netApp(), staticSites(), webCertificates(),
	}
}
