// Package dbforpostgresql declares the kinds of provider-azure-dbforpostgresql.
package dbforpostgresql

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/providerazure/provider-azure/config/conventions"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_postgresql_flexible_server",
			TwoVersions(), postgreSQLConnection,
			GeneratedPassword("administrator_password", "auto_generate_password"), WriteOnly("administrator_password"),
			RealState(States{
				Path: "properties.state", Serving: []string{"Ready"}, Changing: []string{"Updating"},
				Passing: []string{"Provisioning", "Restarting", "Starting", "Stopping"}, Deleting: []string{"Dropping"},
				Stopped: []string{"Stopped"}, Failed: []string{"Disabled", "Inaccessible"},
			}),
			TenantWhen("authentication.tenant_id", When("authentication.active_directory_auth_enabled")),
			// A failover swaps the two zones.
			AzureOwns("zone", WhenSet("high_availability.mode")),
			AzureOwns("high_availability.standby_availability_zone", WhenSteady("high_availability.mode")),
			// With autoGrowEnabled, Azure adds storage, and can't take it away.
			AzureRaises("storage_mb", When("auto_grow_enabled"), cmp.Compare[float64]),
			AzureRaises("storage_tier", When("auto_grow_enabled"), conventions.CompareNumerals),
			Example("administrator_login", Any), Example("administrator_password", Any), Example("sku_name", "B_Standard_B1ms"), Example("version", "16"),
		),
		Resource("azurerm_postgresql_flexible_server_active_directory_administrator", Unnamed()),
		Resource("azurerm_postgresql_flexible_server_backup", FullID()),
		Resource("azurerm_postgresql_flexible_server_configuration", FullID(), Preexisting()),
		Resource("azurerm_postgresql_flexible_server_database", Respelt(spellCollation, "collation")),
		Resource("azurerm_postgresql_flexible_server_firewall_rule"),
		Resource("azurerm_postgresql_flexible_server_virtual_endpoint",
			FullID("{source_server_id*}/virtualEndpoints/{name}|{replica_server_id*}/virtualEndpoints/{name}"),
		),

		Resource("azurerm_cosmosdb_postgresql_cluster",
			Example("administrator_login_password", Any), Example("coordinator_storage_quota_in_mb", 131072), Example("coordinator_vcore_count", 2),
		),
		Resource("azurerm_cosmosdb_postgresql_coordinator_configuration", Preexisting()),
		Resource("azurerm_cosmosdb_postgresql_firewall_rule"),
		Resource("azurerm_cosmosdb_postgresql_node_configuration", Preexisting()),
		Resource("azurerm_cosmosdb_postgresql_role"),
	}
}

var postgreSQLConnection = Connection(
	KeyFrom("endpoint", "fqdn", "The server's host name"),
	FixedKey("port", "5432"),
	KeyFrom("username", "administrator_login", "The administrator's login"),
	KeyFrom("password", "administrator_password", "The administrator's password"),
)

// locale matches a collation in lower case: its language, script, territory and the rest.
var locale = regexp.MustCompile(`^([a-z]+)(-[a-z]{4}\b)?([-_][a-z]{2}\b)?(.*)$`)

// spellCollation returns the letter case that azurerm's list has: en_US.utf8 for en_US.UTF8.
func spellCollation(name string) string {
	m := locale.FindStringSubmatch(strings.ToLower(name))
	switch {
	case m == nil:
		return name
	case m[1] == "c" || m[1] == "posix":
		return strings.ToUpper(name)
	case m[2] != "":
		m[2] = strings.ToUpper(m[2][:2]) + m[2][2:]
	}
	return m[1] + m[2] + strings.ToUpper(m[3]) + m[4]
}
