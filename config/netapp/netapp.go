// Package netapp declares the kinds of provider-azure-netapp.
package netapp

import (
	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_netapp_account", TwoVersions()),
		Resource("azurerm_netapp_account_encryption",
			FullID("{netapp_account_id*}"), Harmless("encryption_key"), ExistsWith("properties.encryption.keyVaultProperties.keyName"),
			Ref("encryption_key", "azurerm_key_vault_key", Reads("versionless_id")), Example("encryption_key", Any),
		),
		Resource("azurerm_netapp_backup_policy"),
		Resource("azurerm_netapp_backup_vault"),
		Resource("azurerm_netapp_pool"),
		Resource("azurerm_netapp_snapshot"),
		Resource("azurerm_netapp_snapshot_policy", TwoVersions()),
		// Azure upgrades volumes from Basic to Standard network features.
		Resource("azurerm_netapp_volume",
			TwoVersions(), Ref("data_protection_snapshot_policy.snapshot_policy_id", "azurerm_netapp_snapshot_policy"),
			Renamed("export_policy_rule.protocols_enabled", "export_policy_rule.protocol"),
			Reported("mount_ip_addresses", ListOf(Text()), mountAddresses), AzureMoves("network_features"),
			NotReturned("create_from_snapshot_resource_id"),
		),
		Resource("azurerm_netapp_volume_bucket"),
		Resource("azurerm_netapp_volume_bucket_with_server"),
		Resource("azurerm_netapp_volume_group_oracle", exampleVolumes("ora-data1", "ora-log"), groupFor("ORACLE"), Unordered("volume")),
		Resource("azurerm_netapp_volume_group_sap_hana",
			Kind("VolumeGroupSAPHana"), exampleVolumes("data", "log"), Example("application_identifier", "SH1"), groupFor("SAP-HANA"),
			Unordered("volume"),
		),
		Resource("azurerm_netapp_volume_quota_rule"),
	}
}

func mountAddresses(volume values.Block, _ Setting) any {
	return conventions.MembersOf("ip_address", volume["mount_target"])
}

// exampleVolumes gives a group the volumes that its application can't do without.
func exampleVolumes(roles ...string) Option {
	volumes := make([]any, len(roles))
	for i, role := range roles {
		volumes[i] = values.Block{"name": role, "volume_path": role, "volume_spec_name": role, "protocols": []any{"NFSv4.1"}}
	}
	return All(
		Example("volume", volumes), Example("volume.zone", "1"), Example("volume.security_style", "unix"),
		Example("volume.export_policy_rule.nfsv41_enabled", true), Example("volume.export_policy_rule.allowed_clients", "10.0.0.0/24"),
	)
}

func groupFor(application string) Option {
	return All(OfSort("properties.groupMetaData.applicationType", application), Hooked("keep-grouped-volumes"))
}
