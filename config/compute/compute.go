// Package compute declares the kinds of provider-azure-compute.
package compute

import (
	"github.com/providerazure/provider-azure/config/conventions"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_availability_set"),
		Resource("azurerm_capacity_reservation", TwoVersions()),
		Resource("azurerm_capacity_reservation_group"),
		Resource("azurerm_dedicated_host", RequiredToWrite("dedicated_host_group_id"), IgnoredValues("license_type", "a host without a licence type has none", "None")),
		Resource("azurerm_dedicated_host_group"),
		Resource("azurerm_disk_access"),
		Resource("azurerm_disk_encryption_set", TwoVersions(), Was(Former{Path: "managed_hsm_key_id", Successor: "key_vault_key_id", Status: hsmKey})),
		Resource("azurerm_gallery_application"),
		Resource("azurerm_gallery_application_version",
			TwoVersions(), FullID(), Ref("target_region.name", "azurerm_gallery_application", Reads("location")),
		),
		Resource("azurerm_image", TwoVersions(), Example("os_disk.blob_uri", "https://example.blob.core.windows.net/disks/example.vhd")),
		Resource("azurerm_linux_virtual_machine", machine("Linux", "22"), Example("admin_ssh_key.public_key", examplePublicKey)),
		Resource("azurerm_linux_virtual_machine_scale_set", uniformScaleSet("Linux"), Example("admin_ssh_key.public_key", examplePublicKey)),
		Resource("azurerm_managed_disk",
			TwoVersions(), Harmless("source_uri"), IfOmitted("properties.publicNetworkAccess", "Enabled"),
			Stops("managedBy", power, "disk_encryption_set_id", "disk_size_gb", "on_demand_bursting_enabled", "storage_account_type", "tier"),
			Example("create_option", "Empty"), Example("disk_size_gb", 32),
		),
		Resource("azurerm_managed_disk_sas_token", Kind("ManagedDiskSASToken"), GivenOnce("sas_url", Always), NotReturned("access_level", "duration_in_seconds")),
		Resource("azurerm_orchestrated_virtual_machine_scale_set",
			scaleSet, OfSort(orchestration, "Flexible"), formerSizes,
			conventions.Switches("os_profile.windows_configuration.enable_automatic_updates"),
		),
		Resource("azurerm_proximity_placement_group"),
		Resource("azurerm_shared_image", TwoVersions()),
		Resource("azurerm_shared_image_gallery", TwoVersions()),
		Resource("azurerm_shared_image_version",
			Ref("gallery_name", "azurerm_shared_image_gallery", Reads(ReadName)), Ref("image_name", "azurerm_shared_image", Reads(ReadName)),
			Example("managed_image_id", Any), Example("target_region.name", "westeurope"),
		),
		Resource("azurerm_snapshot", TwoVersions(), Harmless("source_uri")),
		Resource("azurerm_ssh_public_key", Example("public_key", examplePublicKey)),
		Resource("azurerm_virtual_machine", RealState(power), Leaves("Microsoft.Compute/disks"), Harmless("os_profile_linux_config.ssh_keys.key_data")),
		Resource("azurerm_virtual_machine_data_disk_attachment",
			InlineIn("azurerm_virtual_machine", "storage_data_disk", "lun"),
			FullID("{virtual_machine_id*}/dataDisks/{managed_disk_id:disks}"), Ref("virtual_machine_id", "azurerm_linux_virtual_machine"),
		),
		Resource("azurerm_virtual_machine_extension", TwoVersions()),
		Resource("azurerm_virtual_machine_gallery_application_assignment",
			FullID("{virtual_machine_id*}|{gallery_application_version_id*}"),
			InlineIn("azurerm_linux_virtual_machine", "gallery_application", "version_id=gallery_application_version_id"),
			InlineIn("azurerm_windows_virtual_machine", "gallery_application", "version_id=gallery_application_version_id"),
			Ref("virtual_machine_id", "azurerm_linux_virtual_machine"),
		),
		Resource("azurerm_virtual_machine_implicit_data_disk_from_source", Stops("virtual_machine_id", power, "disk_size_gb"), InlineIn("azurerm_virtual_machine", "storage_data_disk", "lun")),
		Resource("azurerm_virtual_machine_restore_point"),
		Resource("azurerm_virtual_machine_restore_point_collection"),
		Resource("azurerm_virtual_machine_run_command",
			TwoVersions(), BlankInStatus("error_blob_managed_identity", "output_blob_managed_identity", "protected_parameter", "source.script_uri_managed_identity"),
		),
		Resource("azurerm_virtual_machine_scale_set",
			NotOfSort(orchestration, "Flexible"), AzureMovesOften("sku.capacity"), Harmless("os_profile_linux_config.ssh_keys.key_data"),
			Example("storage_profile_os_disk.create_option", "FromImage"), Example("storage_profile_os_disk.managed_disk_type", Any),
			Example("os_profile_linux_config.disable_password_authentication", true), Example("os_profile_linux_config.ssh_keys.key_data", examplePublicKey),
		),
		Resource("azurerm_virtual_machine_scale_set_extension"),
		Resource("azurerm_virtual_machine_scale_set_standby_pool"),
		Resource("azurerm_windows_virtual_machine", machine("Windows", "3389"), formerUpdates, Example("admin_password", Any)),
		Resource("azurerm_windows_virtual_machine_scale_set", uniformScaleSet("Windows"), formerUpdates, Example("computer_name_prefix", Any)),
	}
}
