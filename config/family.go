// Package config is all that a maintainer edits to add, move or refine a kind.
// docs/kinds.md explains the declarations.
package config

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/family"

	. "github.com/providerazure/provider-azure/internal/declare"
)

// Get returns the configuration of the whole family.
func Get() Family {
	return Family{
		Rules: []Rule{
			{Service: "resource", Package: family.Root},
			{Service: "subscription", Package: family.Root},
			{Service: "authorization", Package: "authorization"},
			{Service: "policy", Package: "authorization"},
			{Service: "containers", Only: "kubernetes_", Package: "containerservice"},
			{Service: "storage", Package: "storage", Trim: "storage_"},
		},
		Owners: []Owner{
			// A lock decides who may do what, though azurerm files it with resource groups.
			Own("azurerm_management_lock", "authorization", "ManagementLock"),
			// Trusted access grants roles, so it ships with the other grants and not with the cluster.
			Own("azurerm_kubernetes_cluster_trusted_access_role_binding", "authorization", "TrustedAccessRoleBinding"),
		},
		Resources: slices.Concat(azure(), authorization(), containerService(), storage()),
	}
}

// inGroup starts the ID of a resource in a resource group.
const inGroup = "/subscriptions/{$subscription}/resourceGroups/{resource_group_name}/providers/"

var groupRef = Ref("resource_group_name", "azurerm_resource_group", Reads(ReadName))

func managementGroupRef(path string) Option { return OutsideRef(path, "management", "ManagementGroup") }

func subnetRef(path string, options ...RefOption) Option {
	return OutsideRef(path, "network", "Subnet", options...)
}
