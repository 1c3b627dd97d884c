// Package dbformysql declares the kinds of provider-azure-dbformysql.
package dbformysql

import (
	"cmp"

	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_mysql_flexible_database"),
		Resource("azurerm_mysql_flexible_server",
			TwoVersions(), WriteOnly("administrator_password"), Renamed("customer_managed_key.managed_hsm_key_id", "customer_managed_key.key_vault_key_id"),
			Reported("public_network_access_enabled", Flag(), func(b values.Block, _ Setting) any { return b["public_network_access"] == "Enabled" }),
			mySQLConnection, IfOmitted("properties.storage.autoIoScaling", "Disabled"), IfOmitted("properties.storage.logOnDisk", "Disabled"),
			RealState(States{
				Path: "properties.state", Serving: []string{"Ready"}, Changing: []string{"Updating"}, Passing: []string{"Starting", "Stopping"},
				Deleting: []string{"Dropping"}, Stopped: []string{"Stopped"}, Failed: []string{"Disabled"},
			}),
			// A failover swaps the two zones.
			AzureOwns("zone", WhenSet("high_availability.mode")),
			AzureOwns("high_availability.standby_availability_zone", WhenSteady("high_availability.mode")),
			// Less storage than Azure has added would take a replacement.
			AzureRaises("storage.size_gb", When("storage.auto_grow_enabled"), cmp.Compare[float64]),
			AzureOwns("storage.iops", When("storage.io_scaling_enabled")),
			// None only asks that the server be no replica. It becomes a source when it gets one.
			SameWhen("replication_role", func(want, have string) bool { return want == "None" && have == "Source" }),
			Example("administrator_login", Any), Example("administrator_password", Any), Example("sku_name", "B_Standard_B1ms"),
		),
		Resource("azurerm_mysql_flexible_server_active_directory_administrator", Unnamed("{server_id*}/administrators/ActiveDirectory")),
		Resource("azurerm_mysql_flexible_server_configuration", Preexisting(), Example("name", "interactive_timeout"), Example("value", "600")),
		Resource("azurerm_mysql_flexible_server_firewall_rule"),
	}
}

var mySQLConnection = Connection(
	KeyFrom("endpoint", "fqdn", "The server's host name"),
	FixedKey("port", "3306"),
	KeyFrom("username", "administrator_login", "The administrator's login"),
	KeyFrom("password", "administrator_password", "The administrator's password"),
)
