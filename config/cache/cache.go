// Package cache declares the kinds of provider-azure-cache.
package cache

import (
	"strings"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_managed_redis",
			// azurerm changes these by deleting the database.
			Replaces("default_database.clustering_policy", "default_database.geo_replication_group_name", "default_database.module"),
			Unordered("default_database.module"), Connection(hostName, port("default_database.port")),
			RealState(States{
				Path: "properties.resourceState", Serving: []string{"Running"}, Changing: []string{"Updating", "Scaling", "Moving"},
				Passing: []string{"Creating", "Enabling", "Disabling"}, Deleting: []string{"Deleting"}, Stopped: []string{"Disabled"},
				Failed: []string{"CreateFailed", "UpdateFailed", "ScalingFailed", "EnableFailed", "DisableFailed", "DeleteFailed"},
			}),
			Example("default_database.eviction_policy", Any),
		),
		Resource("azurerm_managed_redis_access_policy_assignment", Unnamed()),
		Resource("azurerm_managed_redis_geo_replication",
			// To link a cache discards its data, so one that was unlinked in an outage is left so.
			Preexisting(), AzureMoves("linked_managed_redis_ids"),
			Example("linked_managed_redis_ids", Second(nil)),
			ExampleOf("azurerm_managed_redis", "default_database.geo_replication_group_name", "example"),
			ExampleOf("azurerm_managed_redis", "sku_name", "Balanced_B3"),
		),
		Resource("azurerm_redis_cache",
			TwoVersions(), RequiredToWrite("redis_version"), redisStates, conventions.OldTLS("minimum_tls_version", "1.0", "1.1"),
			conventions.Switches("enable_non_ssl_port"), NoCreateWith("redis_version", "Azure has retired that version; use 6", "4"),
			Connection(hostName, port("ssl_port"), KeyFrom("password", "primary_access_key", "The primary access key")),
			// Azure reports 6 as 6.0, and upgrades a version that it retires.
			Respelt(majorVersion, "redis_version"), AzureRaises("redis_version", Always, strings.Compare),
			// Azure answers with a delta of its own, sizes the reserves by the SKU, and has one count of replicas.
			AzureMoves("redis_configuration.maxmemory_delta"),
			NoLateInit("redis_configuration.maxmemory_reserved", "redis_configuration.maxfragmentationmemory_reserved", "replicas_per_master", "replicas_per_primary"),
			UnorderedBy("day_of_week", "patch_schedule"), Respelt(conventions.SpellDuration, "patch_schedule.maintenance_window"),
		),
		Resource("azurerm_redis_cache_access_policy",
			SameWhen("permissions", samePermissions), NotOfSort("properties.type", "BuiltIn"),
			Example("permissions", "+@read allkeys"), ExampleUpdate("permissions", "+@all allkeys"),
		),
		Resource("azurerm_redis_cache_access_policy_assignment"),
		Resource("azurerm_redis_firewall_rule"),
		Resource("azurerm_redis_linked_server",
			Unnamed(), InInit("linked_redis_cache_id"),
			// A failover swaps the roles.
			AzureMoves("server_role"),
		),
	}
}

var (
	hostName    = KeyFrom("endpoint", "hostname", "The host name")
	redisStates = RealState(States{
		Path: "properties.provisioningState", Serving: []string{"Succeeded"},
		Changing: []string{
			"Updating", "Scaling", "RecoveringScaleFailure", "Linking", "Unlinking", "ConfiguringAAD", "UpdatingManagedIdentity", "UpgradingRedisServerVersion",
		},
		Passing: []string{"Creating", "Provisioning"}, Deleting: []string{"Deleting", "Unprovisioning"}, Stopped: []string{"Disabled"}, Failed: []string{"Failed"},
	})
)

func port(path string) Key {
	return Key{Name: "port", Holds: "The port for TLS", Value: func(observed values.Block) (string, bool) {
		number := values.Get(observed, path)
		return values.Format(number), number != nil
	}}
}

func majorVersion(version string) string {
	major, _, _ := strings.Cut(version, ".")
	return major
}

// samePermissions allows for Azure's giving all keys to a policy that names none.
func samePermissions(want, have string) bool {
	return have == want+" allkeys" && !strings.Contains(want, "~")
}
