// Package recoveryservices declares the kinds of provider-azure-recoveryservices.
package recoveryservices

import (
	"github.com/providerazure/provider-azure/config/conventions"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// What tells the sorts of one ARM type apart.
const (
	workload    = "properties.backupManagementType"
	fabric      = "properties.customDetails.instanceType"
	networks    = "properties.fabricSpecificSettings.instanceType"
	replication = "properties.providerSpecificDetails.instanceType"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	// An item stays readable when its backups have stopped. In IRPending it waits for the first.
	protection := RealState(States{
		Path: "properties.protectionState", Serving: []string{"IRPending", "Protected"},
		Stopped: []string{"BackupsSuspended", "ProtectionPaused", "ProtectionStopped"}, Failed: []string{"Invalid", "ProtectionError"},
	})
	// The examples replicate to a second region.
	const fabrics = "azurerm_site_recovery_fabric"
	elsewhere := With{"location": "northeurope"}
	targetContainer := Second(With{"recovery_fabric_name": Second(elsewhere)})
	return []Declaration{
		Resource("azurerm_backup_container_storage_account"),
		Resource("azurerm_backup_policy_file_share", TwoVersions(), OfSort(workload, "AzureStorage")),
		Resource("azurerm_backup_policy_vm",
			TwoVersions(),
			NoCreateWith("retention_daily.count", "Azure no longer keeps so few daily backups; use 7 or more", "2", "3", "4", "5", "6"),
			OfSort(workload, "AzureIaasVM"),
			Example("retention_daily.count", 7),
		),
		Resource("azurerm_backup_policy_vm_workload",
			TwoVersions(), OfSort(workload, "AzureWorkload"),
			Example("workload_type", "SQLDataBase"), Example("settings.time_zone", "UTC"), Example("protection_policy.policy_type", "Full"),
			Example("protection_policy.backup.frequency", "Daily"), Example("protection_policy.backup.time", "23:00"),
			Example("protection_policy.retention_daily.count", 7),
		),
		Resource("azurerm_backup_protected_file_share",
			AssignedID(), Ref("source_storage_account_id", "azurerm_backup_container_storage_account", Reads("storage_account_id")),
			OfSort(workload, "AzureStorage"), protection, TakesAlong(Dependents{Collection: "recoveryPoints", APIVersion: "2023-02-01"}),
			FoundBy(findProtectedShare, "recovery_vault_name", "source_storage_account_id", "source_file_share_name"),
			Example("source_storage_account_id", Any),
		),
		Resource("azurerm_backup_protected_vm",
			softDeletes(),
			FullID(conventions.InGroup+"Microsoft.RecoveryServices/vaults/{recovery_vault_name}/backupFabrics/Azure/protectionContainers/iaasvmcontainer;iaasvmcontainerv2;{source_vm_id:resourceGroups};{source_vm_id:virtualMachines}/protectedItems/VM;iaasvmcontainerv2;{source_vm_id:resourceGroups};{source_vm_id:virtualMachines}"),
			protection, Ref("source_vm_id", "azurerm_linux_virtual_machine"),
			Example("backup_policy_id", Any),
		),
		Resource("azurerm_recovery_services_vault",
			TwoVersions(),
			Ignored("soft_delete_enabled", Flag(), "Azure turns soft delete on for every new vault, and azurerm no longer changes it"),
		),
		Resource("azurerm_recovery_services_vault_resource_guard_association"),
		Resource("azurerm_site_recovery_fabric", OfSort(fabric, "Azure")),
		Resource("azurerm_site_recovery_hyperv_network_mapping",
			Kind("SiteRecoveryHyperVNetworkMapping"), AssignedID(), OfSort(networks, "VmmToAzure"),
			FoundBy(findNetworkMapping, "recovery_vault_id", "source_system_center_virtual_machine_manager_name", "source_network_name", "name"),
		),
		Resource("azurerm_site_recovery_hyperv_replication_policy",
			Kind("SiteRecoveryHyperVReplicationPolicy"), OfSort(replication, "HyperVReplicaAzure"),
		),
		Resource("azurerm_site_recovery_hyperv_replication_policy_association",
			Kind("SiteRecoveryHyperVReplicationPolicyAssociation"), AssignedID(),
			FoundBy(inOnlyContainer("hyperv_site_id", mappings), "hyperv_site_id", "name"),
		),
		Resource("azurerm_site_recovery_network_mapping",
			FullID(), OfSort(networks, "AzureToAzure"),
			Example("source_recovery_fabric_name", From(fabrics, ReadName)), Example("target_recovery_fabric_name", From(fabrics, ReadName).Second(elsewhere)),
			Example("recovery_vault_name", From(fabrics, "recovery_vault_name")),
			Example("resource_group_name", From(fabrics, "resource_group_name").Second(elsewhere)), Example("target_network_id", Second(elsewhere)),
		),
		Resource("azurerm_site_recovery_protection_container"),
		Resource("azurerm_site_recovery_protection_container_mapping",
			TwoVersions(), formerAutomaticUpdate(), OfSort(replication, "A2A"),
			Example("recovery_target_protection_container_id", targetContainer),
		),
		Resource("azurerm_site_recovery_replicated_vm",
			OfSort(replication, "A2A"), Ref("source_vm_id", "azurerm_linux_virtual_machine"),
			Example("target_recovery_fabric_id", Second(elsewhere)), Example("target_recovery_protection_container_id", targetContainer),
			Example("target_resource_group_id", Second(elsewhere)), Example("target_network_id", Second(elsewhere)),
			Example("recovery_replication_policy_id", From("azurerm_site_recovery_protection_container_mapping", "recovery_replication_policy_id")),
		),
		Resource("azurerm_site_recovery_replication_policy",
			OfSort(replication, "A2A"),
			Example("recovery_point_retention_in_minutes", 1440), Example("application_consistent_snapshot_frequency_in_minutes", 240),
		),
		Resource("azurerm_site_recovery_replication_recovery_plan", Example("target_recovery_fabric_id", Second(elsewhere))),
		Resource("azurerm_site_recovery_services_vault_hyperv_site", Kind("SiteRecoveryServicesVaultHyperVSite"), OfSort(fabric, "HyperVSite")),
		Resource("azurerm_site_recovery_vmware_replicated_vm",
			Kind("SiteRecoveryVMwareReplicatedVM"), AssignedID(), OfSort(replication, "InMageRcm"),
			FoundBy(inOnlyContainer("recovery_vault_id", "replicationProtectedItems"), "recovery_vault_id", "name"),
			Ref("recovery_replication_policy_id", "azurerm_site_recovery_vmware_replication_policy"),
		),
		Resource("azurerm_site_recovery_vmware_replication_policy",
			Kind("SiteRecoveryVMwareReplicationPolicy"), OfSort(replication, "InMageRcm"),
			ExampleUpdate("recovery_point_retention_in_minutes", 60),
		),
		Resource("azurerm_site_recovery_vmware_replication_policy_association",
			Kind("SiteRecoveryVMwareReplicationPolicyAssociation"), AssignedID(),
			FoundBy(inOnlyContainer("recovery_vault_id", mappings), "recovery_vault_id", "name"),
		),
	}
}
