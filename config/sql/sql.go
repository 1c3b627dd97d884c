// Package sql declares the kinds of provider-azure-sql.
package sql

import (
	"strings"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/kind"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_mssql_database",
			TwoVersions(), databaseStates, immutableBackups, NotOfSort("name", "master"),
			Translated("threat_detection_policy.email_account_admins", Text(), "threat_detection_policy.email_account_admins_enabled", enabledOrDisabled),
			NotReturned("creation_source_database_id", "sample_name", "restore_point_in_time"),
			// A second import would meet a database that is no longer empty. A failover swaps primary and secondary.
			AzureOwns("import", Always), Unverifiable("import"), AzureMoves("secondary_type"),
			AzureRaises("transparent_data_encryption_key_vault_key_id", When("transparent_data_encryption_key_automatic_rotation_enabled"), compareRotated),
			// These follow the SKU, and azurerm refuses some beside another one.
			NoLateInit("auto_pause_delay_in_minutes", "min_capacity", "license_type", "max_size_gb", "read_replica_count", "read_scale"),
		),
		Resource("azurerm_mssql_database_extended_auditing_policy",
			Unnamed(), Preexisting(), Renamed("storage_endpoint", "blob_storage_endpoint"),
			Ref("storage_endpoint", "azurerm_storage_account", Reads("primary_blob_endpoint")),
		),
		Resource("azurerm_mssql_database_vulnerability_assessment_rule_baseline",
			FullID("{server_vulnerability_assessment_id:servers*}/databases/{database_name}/vulnerabilityAssessments/{server_vulnerability_assessment_id:vulnerabilityAssessments}/rules/{rule_id}/baselines/{baseline_name}"),
			Example("rule_id", "VA2065"),
		),
		Resource("azurerm_mssql_elasticpool",
			Kind("MSSQLElasticPool"), TwoVersions(), SentIfConfigured("high_availability_replica_count"),
			RealState(States{Path: "properties.state", Serving: []string{"Ready"}, Passing: []string{"Creating"}, Failed: []string{"Disabled"}}),
			Example("sku.name", "GP_Gen5"), Example("sku.tier", "GeneralPurpose"), Example("sku.family", "Gen5"), Example("sku.capacity", 2),
			Example("max_size_gb", 32),
		),
		Resource("azurerm_mssql_failover_group",
			TwoVersions(), UnorderedBy("id", "partner_server"),
			Example("partner_server.id", Second(With{"location": "northeurope"})), Example("read_write_endpoint_failover_policy.mode", "Manual"),
		),
		Resource("azurerm_mssql_firewall_rule"),
		Resource("azurerm_mssql_job", Carries("properties.schedule")),
		Resource("azurerm_mssql_job_agent", FullID()),
		Resource("azurerm_mssql_job_credential", WriteOnly("password")),
		Resource("azurerm_mssql_job_schedule",
			// Azure disables a schedule that runs once when it has. To enable it again would repeat the job.
			Preexisting(), AzureMoves("enabled"),
		),
		Resource("azurerm_mssql_job_step"),
		Resource("azurerm_mssql_job_target_group"),
		Resource("azurerm_mssql_managed_database", TwoVersions(), databaseStates, immutableBackups, NotReturned("point_in_time_restore")),
		Resource("azurerm_mssql_managed_instance",
			TwoVersions(), Ref("dns_zone_partner_id", "azurerm_mssql_managed_instance"),
			instanceStates, connection("fqdn", loginAlone), conventions.OldTLS("minimum_tls_version", "1.0", "1.1"),
			IgnoredValues("proxy_override", "azurerm now sets only Proxy or Redirect", "Default"), DefaultWas("proxy_override", "Default"),
			NotReturned("azure_active_directory_administrator", "dns_zone_partner_id"), NoLateInit("storage_iops"),
		),
		Resource("azurerm_mssql_managed_instance_active_directory_administrator",
			Unnamed(), InlineIn("azurerm_mssql_managed_instance", "azure_active_directory_administrator"),
		),
		Resource("azurerm_mssql_managed_instance_failover_group",
			TwoVersions(), InInit("location", "managed_instance_id"), Respelt(kind.LocationName, "location"),
			// A failover swaps the two.
			AzureMoves("managed_instance_id", "partner_managed_instance_id"),
			Example("read_write_endpoint_failover_policy.mode", "Manual"),
			Example("partner_managed_instance_id", Second(With{
				"location": "northeurope", "dns_zone_partner_id": Any,
				"subnet_id": Second(With{
					"address_prefixes": "10.1.0.0/24", "virtual_network_name": Second(With{"location": "northeurope", "address_space": "10.1.0.0/24"}),
				}),
			})),
		),
		Resource("azurerm_mssql_managed_instance_security_alert_policy", Preexisting()),
		Resource("azurerm_mssql_managed_instance_start_stop_schedule"),
		Resource("azurerm_mssql_managed_instance_transparent_data_encryption", Unnamed(), protector),
		Resource("azurerm_mssql_managed_instance_vulnerability_assessment", TwoVersions(), Unnamed(), assessment),
		Resource("azurerm_mssql_outbound_firewall_rule"),
		Resource("azurerm_mssql_server",
			TwoVersions(), Ref("azuread_administrator.login_username", "azurerm_user_assigned_identity", Reads("name")),
			Ref("azuread_administrator.object_id", "azurerm_user_assigned_identity", Reads("principal_id")),
			serverStates, connection("fully_qualified_domain_name", loginAtServer), GeneratedPassword(password, "auto_generate_password"),
			Renamed(password+"_wo", password), Ignored(password+"_wo_version", Number(), "a changed value is sent by itself"),
			conventions.OldTLS("minimum_tls_version", "Disabled", "1.0", "1.1"),
			// It follows the server's protector, which may rotate by itself.
			AzureMoves("transparent_data_encryption_key_vault_key_id"),
		),
		Resource("azurerm_mssql_server_dns_alias", Plural("mssqlserverdnsaliases")),
		Resource("azurerm_mssql_server_extended_auditing_policy", Preexisting()),
		Resource("azurerm_mssql_server_microsoft_support_auditing_policy",
			Unnamed(), Ref("blob_storage_endpoint", "azurerm_storage_account", Reads("primary_blob_endpoint")),
			Preexisting(),
		),
		Resource("azurerm_mssql_server_security_alert_policy",
			Unnamed(), Ref("server_name", "azurerm_mssql_server", Reads(ReadName)),
			Ref("storage_endpoint", "azurerm_storage_account", Reads("primary_blob_endpoint")),
			Preexisting(), Renamed("email_account_admins", "email_account_admins_enabled"),
		),
		Resource("azurerm_mssql_server_transparent_data_encryption",
			Unnamed(), protector, InlineIn("azurerm_mssql_server", "transparent_data_encryption_key_vault_key_id"),
		),
		Resource("azurerm_mssql_server_vulnerability_assessment",
			TwoVersions(), FullID("{server_security_alert_policy_id:servers*}/vulnerabilityAssessments/default"),
			assessment,
			ExampleOf("azurerm_mssql_server_security_alert_policy", "state", "Enabled"),
			Example("storage_container_path", "https://example.blob.core.windows.net/scans/"),
		),
		Resource("azurerm_mssql_virtual_network_rule", ruleStates),
	}
}

var (
	enabledOrDisabled = map[string]bool{"Enabled": true, "Disabled": false}
	immutableBackups  = Unenforceable("long_term_retention_policy.immutable_backups_enabled", Flag(), "azurerm can't make backups immutable", nil)

	// A protector is the key of a server or an instance.
	protector = All(
		Preexisting(), Renamed("managed_hsm_key_id", "key_vault_key_id"),
		AzureRaises("key_vault_key_id", When("auto_rotation_enabled"), compareRotated),
	)
	assessment = All(Preexisting(), SameWhen("storage_container_path", sameContainer))
)

// compareRotated takes Azure's key for the later one if it is any version of the wanted key.
func compareRotated(have, want string) int {
	// An ID is https://vault/keys/name/version.
	key := func(id string) string {
		segments := strings.Split(id, "/")
		return strings.Join(segments[:min(len(segments), 5)], "/")
	}
	if strings.EqualFold(key(have), key(want)) {
		return 1
	}
	return 0
}

// sameContainer allows for the slash that Azure adds.
func sameContainer(want, have string) bool {
	return strings.TrimSuffix(want, "/") == strings.TrimSuffix(have, "/")
}
