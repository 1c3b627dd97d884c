// Package conventions holds what all members' declarations share: the habits of
// azurerm's fields, and the words for what many resources have in common.
package conventions

import (
	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// The arguments that mean the same in every resource that has them.
const (
	Tags     = "tags"
	Location = "location"
	Group    = "resource_group_name"
	Tenant   = "tenant_id"
)

// GroupResource is the resource that the Group argument names.
const GroupResource = "azurerm_resource_group"

// Inherited starts the collections whose listing at one scope covers all below it.
const Inherited = "/providers/Microsoft.Authorization/"

// The homes are declared here, not by their members, because azurerm caches them
// for the resources of all services.
var (
	StorageAccount = Home{
		Noun: "storage account", Resource: "azurerm_storage_account", Type: "Microsoft.Storage/storageAccounts", APIVersion: "2023-05-01",
		Suffix: "storage", Borrowed: true, ChecksNames: true,
	}
	Vault = Home{
		Noun: "vault", Resource: "azurerm_key_vault", Type: "Microsoft.KeyVault/vaults", APIVersion: "2023-07-01",
		Suffix: "vault", DeletedType: "Microsoft.KeyVault/deletedVaults",
	}
	HSM = Home{
		Noun: "managed HSM", Resource: "azurerm_key_vault_managed_hardware_security_module", Type: "Microsoft.KeyVault/managedHSMs", APIVersion: "2023-07-01",
		Suffix: "hsm",
	}
	ConfigurationStore = Home{
		Noun: "configuration store", Resource: "azurerm_app_configuration", Type: "Microsoft.AppConfiguration/configurationStores", APIVersion: "2024-05-01",
		Suffix: "appconfig",
	}
)

// Get returns the conventions that hold for every kind.
func Get() Conventions {
	return Conventions{
		Fields: []Convention{
			{Names: []string{Tags}, Habit: Habit{CaselessKeys: true, LinkKeys: "hidden-link:"}},
			{Names: []string{"*" + Location, "*locations"}, Habit: Habit{Region: true}},
			{Names: []string{"*" + Group, "*resource_group", "vm_size", "collation", "charset"}, Habit: Habit{Caseless: true}},
			{Names: []string{Tenant}, Habit: Habit{Tenant: true}},
			{Names: []string{"management_group_id"}, Habit: Habit{IDIn: "managementGroups"}},
			{Names: []string{"start", "end", "expiry", "*_time", "*_date"}, Habit: Habit{Time: true}},
		},
		// A name belongs here only if no resource gives its order a meaning. Many do for
		// "*_ids", "*_addresses", "*_prefixes", "*servers", "actions" and "rule".
		UnorderedLists: []string{
			"*_permissions", "*scopes", "*roles", "*tenants", "*_object_ids", "*group_ids", "*zone_ids", "subscription_ids", "resource_ids", "route_table_ids",
			"source_addresses", "destination_addresses", "*ip_ranges", "*_ip_groups", "*_ports", "*_port_ranges", "*protocols", "*fqdns", "*fqdn_tags",
			"allowed_*", "exposed_headers", "included_*", "excluded_*", "match_values", "*_types", "*_receiver", "*emails", "email_addresses", "days*", "streams",
		},
		Ranks: []string{"priority", "order", "rule_sequence"},
		Homes: []Home{StorageAccount, Vault, HSM, ConfigurationStore},
	}
}

// PublicCloud returns what a configuration for a subscription of the public cloud gives to IDs. Its tenant is made up.
func PublicCloud(subscription string) Ambient {
	return Ambient{Subscription: subscription, OwnTenant: "00000000-0000-0000-0000-000000000000", Suffixes: map[string]string{
		StorageAccount.Suffix: "core.windows.net", Vault.Suffix: "vault.azure.net", HSM.Suffix: "managedhsm.azure.net",
		ConfigurationStore.Suffix: "azconfig.io",
	}}
}
