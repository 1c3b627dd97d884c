package config

import (
	"slices"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// sources are the exceptions to the references that a field's name and validator give. The first that fits a field counts.
func sources() []Source {
	return slices.Concat(unfillable(), principals(), vaultItems(), networks(), wholes(), parts(), anything())
}

func unfillable() []Source {
	return []Source{
		NoSource("It is the configuration's tenant, or one that no kind stands for.", "tenant_id", "*_tenant_id", "*_tenant_ids"),
		NoSource("Another company issues it.",
			"facebook.app_id", "facebook_v2.app_id", "api_management_identity_provider_facebook:app_id", "bot_channel_facebook:*id",
			"github*.client_id", "google*.client_id", "apple_v2.client_id", "custom_oidc_v2.client_id", "azure_static_web_app_v2.client_id", "sso.client_id",
			"api_management_identity_provider_google:client_id", "api_management_authorization_server:client_id", "bot_connection:client_id", "bot_channel_slack:client_id",
			"bot_channel_alexa:skill_id", "sms_channel_account_security_id", "apns_credential.*_id", "key_vault_certificate_issuer:*_id", "new_relic_monitor:*_id",
			"datadog_*:enterprise_app*_id", "*dynatrace*:environment_id", "agent_unique_host_id", "last_commit_id", "oracle_cloud_vm_cluster:zone_id",
			"sentinel_data_connector_threat_intelligence_taxii:collection_id", "data_factory_linked_service_azure_databricks:*_id",
		),
		NoSource("The user chooses it, or it names an item of the same resource.",
			"dapr.app_id", "correlation_filter.*_id", "client_scoped_subscription.client_id", "acl.id", "input_mapping_fields.id", "vlan_id", "document_id",
			"reference_id", "policy_definition_reference_id", "policy_definition_reference_ids", "data_factory_linked_service_azure_file_storage:user_id",
			"role_definition:role_definition_id", "cosmosdb_sql_role_definition:role_definition_id", "lighthouse_definition:lighthouse_definition_id",
			"subscription:subscription_id", "api_management_subscription:subscription_id", "job_schedule_id", "worker_id", "iotcentral_organization:organization_id",
			"azuread_user:employee_id", "azuread_user:onpremises_immutable_id", "azuread_*_certificate:key_id", "azuread_application:app_role.id", "oauth2_permission_scope.id",
			"azuread_application_app_role:role_id", "azuread_application_permission_scope:scope_id", "azuread_custom_directory_role:template_id",
		),
		NoSource("It is a constant, or an entry of one of Microsoft's catalogues.",
			"time_zone_id", "timezone_id", "*offer_id", "plan_id", "publisher_id", "node_agent_sku_id", "command_id", "build_pack_ids", "stack.id", "stamp_id",
			"rule_id", "rule.id", "signature_overrides.id", "icon_id", "sentinel_metadata:source.id", "recommendation_id", "managed_api_id", "additional_metadata_resource_id",
			"private_link_configuration.group_id", "*_managed_private_endpoint:group_id*", "managed_disk:image_reference_id", "template_id",
			"arm_role_receiver.role_id", "lighthouse_definition:*role_definition_id*", "managed_application_definition:role_definition_id",
			"azuread_access_package_catalog_role_assignment:role_id", "azuread_group_role_management_policy:role_id",
			"vpn_gateway_nat_rule:ip_configuration_id", "custom_bgp_address.ip_configuration_id",
		),
		NoSource("No kind manages what it names.",
			"billing_account_id", "billing_scope_id", "arc_setting_id", "build_result_id", "custom_speech_model_id", "custom_voice_deployment_id", "luis_app_ids",
			"integration_service_environment_id", "recover_database_id", "recovery_point_id", "restore_dropped_database_id", "restore_long_term_retention_backup_id",
			"registered_server_id", "*_inventory_item_id", "template_disk_id", "template_spec_version_id", "blueprint_assignment:version_id", "machine_scope.*_instance_ids",
			"snapshot_id", "itsm_receiver.connection_id", "stream_analytics_output_powerbi:group_id", "dev_center_dev_box_definition:image_reference_id",
			"site_recovery_vmware_replicated_vm:disk_id", "app_scope_id",
		),
		NoSource("It is a value in a form that no status has.",
			"api_management_group:external_id", "api_management_backend:resource_id", "itsm_receiver.workspace_id", "application_insights_workbook:source_id", "directory_scope_id",
			"subscription_*:subscription_id", "consumption_budget_subscription:subscription_id", "cost_anomaly_alert:subscription_id", "network_manager*:subscription_id*",
			"network_security_perimeter_access_rule:subscription_ids", "target_subscription_id", "deployment_target_id",
		),
	}
}

func principals() []Source {
	const identity = "azurerm_user_assigned_identity"
	return []Source{
		ValueOf(identity, "client_id", "*_connection:authentication.client_id", "signalr_service:user_assigned_identity_id", "kusto_*:principal_id"),
		ValueOf("azuread_application", "client_id", "data_factory_*:service_principal_id", "microsoft_app_id", "federated_identity_client_id", "resource_app_id"),
		ValueOf("azuread_service_principal", ReadPrincipal, "*_connection:authentication.principal_id"),
		ValueOf("azuread_application", "object_id", "aad_auth.object_id"),
		ValueOf("azuread_user", ReadPrincipal,
			"assign_to_user.object_id", "user_role_assignment.user_id", "action_incident.owner_id", "manager_id", "primary_approver.object_id", "subject.object_id"),
		ValueOf("azuread_group", ReadPrincipal, "rest_proxy.security_group_id", "lighthouse_definition:principal_id"),
		ValueOf("azuread_administrative_unit", "object_id", "administrative_unit_ids"),
		ValueOf(identity, ReadPrincipal, "ace.id"),
		ValueOf("azurerm_netapp_account", ReadPrincipal, "netapp_account_encryption:system_assigned_identity_principal_id"),
		IDOf(identity, "container_app*:secret.identity"),
		ValueOf("azurerm_role_definition", "role_definition_resource_id", "*_role_assignment:role_definition_id"),
		IDOf("azuread_authentication_strength_policy", "authentication_strength_policy_id"),
	}
}

func vaultItems() []Source {
	const certificate = "azurerm_key_vault_certificate"
	return []Source{
		IDOf("azurerm_key_vault", "source_vault_id", "vm_secrets.vault_id", "key_vault_reference.id"),
		ValueOf("azurerm_key_vault_key", "versionless_id", "*_key_versionless_id", "cosmosdb_account:key_vault_key_id", "mongo_cluster:key_vault_key_id"),
		IDOf("azurerm_key_vault_key", "data_factory:customer_managed_key_id", "recovery_services_vault:key_id"),
		ValueOf("azurerm_key_vault_managed_hardware_security_module_key", "versioned_id", "managed_hsm_key_id"),
		ValueOf(certificate, "versionless_secret_id", "api_management*:key_vault_certificate_id", "tls_certificate.key_vault_secret_id"),
		ValueOf(certificate, "versionless_id", "palo_alto_*:key_vault_certificate_id", "key_vault_certificate_ids"),
		ValueOf("azurerm_key_vault_secret", "versionless_id", "container_app*:key_vault_secret_id"),
		IDOf("azurerm_key_vault_secret", "macsec_*_keyvault_secret_id"),
	}
}

func networks() []Source {
	const address = "azurerm_public_ip"
	return []Source{
		ValueOf(address, "ip_address", "dns_a_record:records", "dns_aaaa_record:records"),
		ValueOf("azurerm_private_endpoint", "private_service_connection.private_ip_address", "private_dns_a_record:records"),
		ValueOf(address, "fqdn", "*dns_cname_record:record"),
		ValueOf("azurerm_dns_zone", ReadPath, "dns_ns_record:records"),
		IDOf(address, "outbound_ip_address_ids", "*_public_ip_address_id"),
		IDOf("azurerm_public_ip_prefix", "outbound_ip_prefix_ids"),
		IDOf("azurerm_virtual_network", "vnet_id"),
		IDOf("azurerm_subnet", "virtual_network_rule.id"),
		IDOf("azurerm_lb_backend_address_pool", "load_balancer_backend_address_pool_ids"),
		IDOf("azurerm_lb_nat_pool", "load_balancer_inbound_nat_rules_ids"),
		IDOf("azurerm_lb_probe", "health_probe_id"),
		IDOf("azurerm_frontdoor_firewall_policy", "web_application_firewall_policy_link_id"),
	}
}

func wholes() []Source {
	return []Source{
		IDOf("azurerm_active_directory_domain_service", "aadds_resource_id"),
		IDOf("azurerm_api_management_api", "source_api_id"),
		ValueOf("azurerm_api_management_api_schema", ReadName, "api_management_api_operation:schema_id"),
		ValueOf("azurerm_application_insights", "app_id", "developer_app_insights_application_id"),
		IDOf("azurerm_application_insights_standard_web_test", "web_test_id"),
		IDOf("azurerm_automation_runbook", "runbook_id"),
		IDOf("azurerm_automation_webhook", "webhook_resource_id"),
		IDOf("azurerm_container_app_environment", "managed_environment_id"),
		IDOf("azurerm_data_factory_integration_runtime_self_hosted", "rbac_authorization.resource_id"),
		ValueOf("azurerm_eventgrid_partner_registration", "partner_registration_id", "partner_registration_id"),
		IDOf("azurerm_image", "storage_image_reference.id", "image.id"),
		ValueOf("azurerm_iotcentral_organization", "organization_id", "parent_organization_id"),
		IDOf("azurerm_linux_function_app", "function_app_resource_id"),
		IDOf("azurerm_log_analytics_cluster", "write_access_id"),
		ValueOf("azurerm_log_analytics_workspace", "workspace_id", "hdinsight_*:log_analytics_workspace_id", "log_analytics.workspace_id"),
		IDOf("azurerm_logic_app_workflow", "logic_app_receiver.resource_id"),
		IDOf("azurerm_managed_disk", "site_recovery_replicated_vm:disk_id"),
		IDOf("azurerm_monitor_workspace", "monitor_account_id"),
		IDOf("azurerm_mssql_managed_database", "point_in_time_restore.source_database_id"),
		IDOf("azurerm_netapp_volume", "remote_volume_resource_id"),
		IDOf("azurerm_orchestrated_virtual_machine_scale_set", "virtual_machine_scale_set_id"),
		IDOf("azurerm_spring_cloud_certificate", "ca_certificate_id"),
		ValueOf("azurerm_storage_container", "url", "blob_storage.container_id"),
		IDOf("azurerm_storage_data_lake_gen2_filesystem", "filesystem_id"),
		IDOf("azurerm_subscription_cost_management_view", "view_id"),
	}
}

func parts() []Source {
	return []Source{
		PartOf("azurerm_lb", "*frontend_ip_configuration_id*", "backend_address_ip_configuration_id"),
		PartOf("azurerm_application_gateway", "application_gateway_backend_address_pool_ids", "network_interface_application_gateway_*:backend_address_pool_id"),
		PartOf("azurerm_frontdoor", "frontend_endpoint_id"),
		PartOf("azurerm_vpn_site", "vpn_site_link_id"),
		PartOf("azurerm_virtual_network_gateway", "virtual_network_gateway_nat_rule:ip_configuration_id"),
		PartOf("azuread_application", "app_role_id", "permission_ids", "role_ids", "scope_ids", "resource_access.id"),
	}
}

func anything() []Source {
	return []Source{
		AnyID("not_scopes", "security_center_automation:scopes", "security_center_automation:resource_id", "sentinel_metadata:parent_id",
			"criteria.resource_ids", "target_scope_id", "application_performance_monitoring_ids"),
		ValueOf("", ReadName, "sentinel_metadata:content_id"),
	}
}
