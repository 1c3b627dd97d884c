// Package aad declares the kinds of provider-azure-aad.
package aad

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_active_directory_domain_service",
			AssignedID(), KeyedBy(domainOf), FoundBy(findDomain, "resource_group_name", "name"),
			Example("domain_name", "example.com"),
		),
		Resource("azurerm_active_directory_domain_service_replica_set",
			AssignedID(), FoundBy(findReplicaSet, "domain_service_id", "subnet_id"), Hooked("missing-without-subnet"),
		),
		Resource("azurerm_active_directory_domain_service_trust",
			Name("{domain_service_id:domainServices*}/trusts/{name}"), Example("trusted_domain_dns_ips", []any{"10.1.0.4", "10.1.0.5"}),
			SameWhen("domain_service_id", sameDomain),
		),
	}
}
