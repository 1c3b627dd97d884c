// Package kusto declares the kinds of provider-azure-kusto.
package kusto

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_kusto_attached_database_configuration",
			TwoVersions(), FullID(), Renamed("cluster_resource_id", "cluster_id"), Ref("cluster_resource_id", "azurerm_kusto_cluster"),
		),
		Resource("azurerm_kusto_cluster",
			TwoVersions(), Renamed("language_extensions", "language_extension"), formerNetwork,
			clusterState, AzureOwns("sku.capacity", WhenSet("optimized_auto_scale")),
		),
		Resource("azurerm_kusto_cluster_customer_managed_key",
			Example("key_vault_id", Any), Example("key_name", Any), ExistsWith("properties.keyVaultProperties.keyVaultUri"),
			ExampleOf("azurerm_key_vault", "purge_protection_enabled", true),
		),
		Resource("azurerm_kusto_cluster_managed_private_endpoint",
			Ref("private_link_resource_region", "azurerm_storage_account", Reads("location")),
		),
		Resource("azurerm_kusto_cluster_principal_assignment"),
		Resource("azurerm_kusto_cosmosdb_data_connection", Kind("CosmosDBDataConnection"), OfSort("kind", "CosmosDb")),
		Resource("azurerm_kusto_database", OfSort("kind", "ReadWrite")),
		Resource("azurerm_kusto_database_principal_assignment"),
		Resource("azurerm_kusto_eventgrid_data_connection",
			Kind("EventGridDataConnection"), OfSort("kind", "EventGrid"),
			Renamed("eventgrid_resource_id", "eventgrid_event_subscription_id"), Renamed("managed_identity_resource_id", "managed_identity_id"),
		),
		Resource("azurerm_kusto_eventhub_data_connection",
			Kind("EventHubDataConnection"), Ref("consumer_group", "azurerm_eventhub_consumer_group", Reads(ReadName)), OfSort("kind", "EventHub"),
		),
		Resource("azurerm_kusto_iothub_data_connection",
			Kind("IOTHubDataConnection"), FullID(), Ref("consumer_group", "azurerm_iothub_consumer_group", Reads(ReadName)), OfSort("kind", "IotHub"),
		),
		Resource("azurerm_kusto_script"),
	}
}

var formerNetwork = All(
	Unenforceable("virtual_network_configuration",
		Block(Members{"subnet_id": Text(), "engine_public_ip_id": Text(), "data_management_public_ip_id": Text()}),
		"Azure no longer puts a cluster in a virtual network; use a private endpoint", nil),
	Ref("virtual_network_configuration.subnet_id", "azurerm_subnet"),
)

var clusterState = RealState(States{
	Path: "properties.state", Serving: []string{"Running"}, Changing: []string{"Updating"}, Passing: []string{"Creating", "Starting", "Stopping"},
	Deleting: []string{"Deleting"}, Stopped: []string{"Stopped", "Migrated"}, Failed: []string{"Unavailable", "Deleted"},
})
