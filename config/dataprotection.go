package config

import . "github.com/providerazure/provider-azure/internal/declare"

func dataProtection() []Declaration {
	return []Declaration{
		Resource("azurerm_data_protection_backup_instance_blob_storage"),
		Resource("azurerm_data_protection_backup_instance_data_lake_storage"),
		Resource("azurerm_data_protection_backup_instance_disk", OutsideRef("disk_id", "compute", "ManagedDisk")),
		Resource("azurerm_data_protection_backup_instance_kubernetes_cluster"),
		Resource("azurerm_data_protection_backup_instance_mysql_flexible_server"),
		Resource("azurerm_data_protection_backup_instance_postgresql_flexible_server", Kind("BackupInstancePostgreSQLFlexibleServer")),
		Resource("azurerm_data_protection_backup_policy_blob_storage",
			Renamed("retention_duration", "operational_default_retention_duration"),
		),
		Resource("azurerm_data_protection_backup_policy_data_lake_storage",
			Example("backup_schedule", "R/2030-01-01T00:00:00+00:00/P1D"),
		),
		Resource("azurerm_data_protection_backup_policy_disk", TwoVersions()),
		Resource("azurerm_data_protection_backup_policy_kubernetes_cluster"),
		Resource("azurerm_data_protection_backup_policy_mysql_flexible_server"),
		Resource("azurerm_data_protection_backup_policy_postgresql_flexible_server", Kind("BackupPolicyPostgreSQLFlexibleServer")),
		Resource("azurerm_data_protection_backup_vault", TwoVersions()),
		Resource("azurerm_data_protection_backup_vault_customer_managed_key"),
		Resource("azurerm_data_protection_resource_guard"),
	}
}
