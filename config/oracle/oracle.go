// Package oracle declares the kinds of provider-azure-oracle.
package oracle

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_oracle_autonomous_database", Example("compute_model", "ECPU"), OfSort("properties.dataBaseType", "Regular")),
		Resource("azurerm_oracle_autonomous_database_backup"),
		Resource("azurerm_oracle_autonomous_database_clone_from_backup",
			Ref("subnet_id", "azurerm_subnet"), OfSort("properties.dataBaseType", "CloneFromBackupTimestamp"),
			Example("source_autonomous_database_id", Second(nil)),
		),
		Resource("azurerm_oracle_autonomous_database_clone_from_database",
			Ref("subnet_id", "azurerm_subnet"), OfSort("properties.dataBaseType", "Clone"),
			Example("source_autonomous_database_id", Second(With{"db_workload": "OLTP"})),
			Example("database_workload", "OLTP"),
		),
		Resource("azurerm_oracle_cloud_vm_cluster", Harmless("ssh_public_keys")),
		Resource("azurerm_oracle_exadata_infrastructure"),
		Resource("azurerm_oracle_exascale_database_storage_vault", Example("zones", "1"), Example("high_capacity_database_storage.total_size_in_gb", 300)),
		Resource("azurerm_oracle_resource_anchor"),
	}
}
