package providers

import (
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const mySQLType = "Microsoft.DBforMySQL/flexibleServers"

func mySQL() arm.Provider {
	configuration := arm.Type{Name: mySQLType + "/configurations", Implicit: true, Stateless: true, Merge: true, Update: accepted}
	parameters := serverParameters(configuration.Name, func(string) arm.Object {
		return arm.JSON(`{"value": "", "defaultValue": "", "source": "system-default", "isDynamicConfig": "True", "isReadOnly": "False"}`)
	})
	return arm.Provider{Routes: parameters, Types: []arm.Type{configuration, {
		Name: mySQLType, Stateless: true, Merge: true, Create: accepted, Update: accepted, Delete: asyncDelete,
		Secret: []string{"properties.administratorLoginPassword"},
		Defaults: arm.JSON(`{"properties": {"state": "Ready", "version": "8.0.21", "replicationRole": "None", "replicaCapacity": 10, "availabilityZone": "",
			"storage": {"storageSizeGB": 20, "iops": 360, "autoGrow": "Enabled", "autoIoScaling": "Disabled", "logOnDisk": "Disabled"},
			"network": {"publicNetworkAccess": "Enabled"}, "backup": {"backupRetentionDays": 7, "geoRedundantBackup": "Disabled"},
			"highAvailability": {"mode": "Disabled", "state": "NotEnabled", "standbyAvailabilityZone": ""},
			"maintenanceWindow": {"customWindow": "Disabled", "dayOfWeek": 0, "startHour": 0, "startMinute": 0}}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			// The API has no type of identity but this one.
			if w.Body.Text("identity.type") != "UserAssigned" {
				w.Body.Delete("identity")
			}
			w.Body.Delete("properties.createMode")
			w.Keep("properties.fullyQualifiedDomainName", strings.ToLower(w.ID.Name)+".mysql.simulator.test")
			return nil
		},
	}}}
}
