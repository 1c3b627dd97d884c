// Package cosmosdb declares the kinds of provider-azure-cosmosdb.
package cosmosdb

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_cosmosdb_account",
			TwoVersions(), Ref("restore.source_cosmosdb_account_id", "azurerm_cosmosdb_account"),
			conventions.Switches("local_authentication_disabled"), Renamed("managed_hsm_key_id", "key_vault_key_id"),
			conventions.OldTLS("minimal_tls_version", "Tls", "Tls11"), Connection(KeyFrom("endpoint", "endpoint", "The account's URL")),
			// A failover changes the priorities.
			AzureMoves("geo_location"), RefusesChange("geo_location", keepsPriorities),
			Unordered("network_acl_bypass_ids"), NoLateInit("backup.interval_in_minutes", "backup.retention_in_hours", "backup.storage_redundancy", "backup.tier"),
			Example("geo_location.failover_priority", 0),
		),
		Resource("azurerm_cosmosdb_cassandra_cluster", TwoVersions()),
		Resource("azurerm_cosmosdb_cassandra_datacenter", Carries("properties.diskCapacity", "properties.availabilityZone"), ExampleUpdate("node_count", 4)),
		Resource("azurerm_cosmosdb_cassandra_keyspace", Kind("CassandraKeySpace"), TwoVersions(), throughput),
		Resource("azurerm_cosmosdb_cassandra_table", TwoVersions(), throughput, Unordered("schema.column"), RefusesChange("schema", neverSent)),
		Resource("azurerm_cosmosdb_gremlin_database", TwoVersions(), Ref("account_name", "azurerm_cosmosdb_account", Reads(ReadName)), throughput),
		Resource("azurerm_cosmosdb_gremlin_graph", TwoVersions(), Ref("account_name", "azurerm_cosmosdb_account", Reads(ReadName)), throughput),
		Resource("azurerm_cosmosdb_mongo_collection",
			TwoVersions(), Ref("account_name", "azurerm_cosmosdb_account", Reads(ReadName)), throughput,
			Harmless("index.keys", "shard_key", "system_indexes.keys"),
			Example("index.keys", []any{"_id"}), Example("index.unique", true),
			ExampleOf("azurerm_cosmosdb_account", "kind", "MongoDB"), ExampleOf("azurerm_cosmosdb_account", "capabilities.name", "EnableMongo"),
		),
		Resource("azurerm_cosmosdb_mongo_database", TwoVersions(), Ref("account_name", "azurerm_cosmosdb_account", Reads(ReadName)), throughput),
		Resource("azurerm_cosmosdb_mongo_role_definition", NameIn("role_name"), InInit("cosmos_mongo_database_id")),
		Resource("azurerm_cosmosdb_mongo_user_definition", NameIn("username"), InInit("cosmos_mongo_database_id")),
		Resource("azurerm_cosmosdb_sql_container", TwoVersions(), Ref("account_name", "azurerm_cosmosdb_account", Reads(ReadName)), throughput),
		Resource("azurerm_cosmosdb_sql_database", TwoVersions(), Ref("account_name", "azurerm_cosmosdb_account", Reads(ReadName)), throughput),
		Resource("azurerm_cosmosdb_sql_dedicated_gateway",
			Unnamed(), RealState(States{
				Path: "properties.status", Serving: []string{"Running"}, Changing: []string{"Updating"}, Passing: []string{"Creating"},
				Deleting: []string{"Deleting"}, Stopped: []string{"Stopped"}, Failed: []string{"Error"},
			}),
		),
		Resource("azurerm_cosmosdb_sql_function"),
		Resource("azurerm_cosmosdb_sql_role_assignment", Generated("name")),
		Resource("azurerm_cosmosdb_sql_role_definition", Generated("role_definition_id")),
		Resource("azurerm_cosmosdb_sql_stored_procedure", Ref("account_name", "azurerm_cosmosdb_account", Reads(ReadName))),
		Resource("azurerm_cosmosdb_sql_trigger"),
		Resource("azurerm_cosmosdb_table", TwoVersions(), Ref("account_name", "azurerm_cosmosdb_account", Reads(ReadName)), throughput),
		Resource("azurerm_mongo_cluster",
			Ref("source_location", "azurerm_mongo_cluster", Reads("location")),
			SentIfConfigured("authentication_methods"), NotReturned("source_location"), replica,
			RealState(States{
				Path: "properties.clusterStatus", Serving: []string{"Ready"}, Changing: []string{"Updating"},
				Passing: []string{"Provisioning", "Starting", "Stopping"}, Deleting: []string{"Dropping"}, Stopped: []string{"Stopped"},
			}),
			Example("administrator_username", Any), Example("compute_tier", "M30"), Example("high_availability_mode", "Disabled"),
			Example("shard_count", 1), Example("storage_size_in_gb", 32), Example("version", "7.0"),
		),
		Resource("azurerm_mongo_cluster_firewall_rule"),
		Resource("azurerm_mongo_cluster_user"),
	}
}

// throughput is for what has its own. Under autoscale, Azure reports a tenth of
// the maximum as the throughput, and raises the maximum as the data grows.
var throughput = All(NoLateInit("throughput"), AzureMoves("autoscale_settings.max_throughput"))

// A replica follows its source, and a promotion turns the two around.
var (
	replicating = WhenSet("source_server_id")
	replica     = All(
		AzureMoves("source_server_id"), AzureRaises("storage_size_in_gb", replicating, cmp.Compare[float64]),
		AzureOwns("administrator_username", replicating), AzureOwns("preview_features", replicating),
		AzureOwns("shard_count", replicating), AzureOwns("version", replicating),
	)
)

// keepsPriorities refuses another failover priority for a region that the account has.
// azurerm would delete the region's replica and build it again, or fail halfway.
func keepsPriorities(have, want any) error {
	const priority = "failover_priority"
	region := func(b values.Block) string { return kind.LocationName(values.String(b, conventions.Location)) }
	for _, held := range values.Blocks(have) {
		for _, wanted := range values.Blocks(want) {
			from, _ := held[priority].(float64)
			if to, _ := wanted[priority].(float64); region(held) == region(wanted) && from != to {
				return fmt.Errorf("%s has the failoverPriority %v in Azure, and azurerm can't make that %v without deleting its replica. "+
					"Change priorities in Azure (az cosmosdb failover-priority-change), give the spec Azure's, and add or remove only the last region", region(held), from, to)
			}
		}
	}
	return nil
}

// neverSent refuses what azurerm plans as an update, and leaves out of it.
func neverSent(_, _ any) error {
	return errors.New("azurerm can't change it. Alter the table with CQL, and give the spec what Azure has then")
}
