package providers

import (
	"cmp"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const postgresType = "Microsoft.DBforPostgreSQL/flexibleServers"

func postgreSQL() arm.Provider {
	child := func(name, defaults string) arm.Type {
		return arm.Type{Name: postgresType + "/" + name, Stateless: true, Create: accepted, Update: accepted, Delete: asyncDelete, Defaults: arm.JSON(defaults)}
	}
	configuration := child("configurations", `{}`)
	configuration.Implicit, configuration.Merge = true, true
	administrator := child("administrators", `{}`)
	administrator.Prepare = func(w *arm.Write) *arm.Error {
		w.Body.Set("properties.objectId", w.ID.Name)
		return nil
	}
	return arm.Provider{
		Types: []arm.Type{{
			Name: postgresType, Stateless: true, Merge: true, Update: accepted, Delete: asyncDelete,
			Create: arm.Answer{Status: accepted.Status, Poll: accepted.Poll, Undo: true},
			Secret: []string{"properties.administratorLoginPassword"},
			Defaults: arm.JSON(`{"properties": {"state": "Ready", "version": "16", "replicationRole": "Primary", "availabilityZone": "1",
				"storage": {"storageSizeGB": 32, "tier": "P4", "autoGrow": "Disabled"}, "network": {"publicNetworkAccess": "Enabled"},
				"backup": {"backupRetentionDays": 7, "geoRedundantBackup": "Disabled"}, "highAvailability": {"mode": "Disabled", "state": "NotEnabled"},
				"authConfig": {"activeDirectoryAuth": "Disabled", "passwordAuth": "Enabled"}, "dataEncryption": {"type": "SystemManaged"},
				"maintenanceWindow": {"customWindow": "Disabled", "dayOfWeek": 0, "startHour": 0, "startMinute": 0}}}`),
			Prepare: preparePostgres,
			Busy: func(_ *arm.Request, r *arm.Resource) *arm.Error {
				return conflict("ServerIsBusy", "Cannot complete operation while server '%s' is busy processing another operation. Try again later.", r.ID.Name)
			},
			Actions: map[string]arm.Action{"POST restart": func(q *arm.Request, _ *arm.Resource) *arm.Reply { return q.Accepted(accepted.Poll, nil) }},
		},
			child("databases", `{"properties": {"charset": "UTF8", "collation": "en_US.utf8"}}`), child("firewallRules", `{}`), administrator, configuration,
		},
		Routes: serverParameters(configuration.Name, postgresParameter),
	}
}

func preparePostgres(w *arm.Write) *arm.Error {
	const size = "properties.storage.storageSizeGB"
	switch {
	case w.Old == nil && len(w.Store.Named(postgresType, w.ID.Name)) > 0:
		return conflict("ServerNameAlreadyExists", "Specified server name is already used.")
	case w.Body.Number(size) < w.Old.Number(size):
		return badRequest("InvalidParameterValue", "Invalid value given for parameter storageSizeGB. Storage can only grow.")
	}
	if w.Body.Text("properties.network.delegatedSubnetResourceId") != "" {
		w.Body.Set("properties.network.publicNetworkAccess", "Disabled")
	}
	w.Body.Default("properties.availabilityZone", cmp.Or(w.Old.Text("properties.availabilityZone"), "1"))
	w.Body.Delete("properties.createMode")
	w.Keep("properties.fullyQualifiedDomainName", strings.ToLower(w.ID.Name)+".postgres.simulator.test")
	return nil
}

// postgresParameter tells apart the parameters that need a restart. Their real defaults are not known.
func postgresParameter(name string) arm.Object {
	static := name == "max_connections" || name == "shared_buffers" || name == "shared_preload_libraries" || name == "wal_level"
	return arm.Object{"value": "", "defaultValue": "", "source": "system-default", "isDynamicConfig": !static, "isReadOnly": false}
}

// serverParameters returns the routes that make any parameter of a database server exist from its first use.
func serverParameters(typeName string, properties func(name string) arm.Object) map[string]arm.Handler {
	define := func(q *arm.Request) *arm.Reply {
		if q.Store.Get(q.ID) == nil {
			q.Store.Save(q.ID, arm.Object{"properties": properties(q.ID.Name)}.Clone())
		}
		return nil
	}
	return map[string]arm.Handler{"GET " + typeName + "/*": define, "PUT " + typeName + "/*": define, "PATCH " + typeName + "/*": define}
}
