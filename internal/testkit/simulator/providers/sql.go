package providers

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	sqlServerType   = "Microsoft.Sql/servers"
	sqlDatabaseType = sqlServerType + "/databases"

	sqlManagedDatabaseType = "Microsoft.Sql/managedInstances/databases"
	sqlBaselines           = "/vulnerabilityAssessments/rules/baselines"
)

// An sqlSetting is a child that exists as long as its server or database does.
type sqlSetting struct {
	path, properties string
	update           arm.Answer
}

const (
	sqlAlertsOff   = `{"state": "Disabled", "disabledAlerts": [""], "emailAddresses": [""], "emailAccountAdmins": false, "storageEndpoint": "", "retentionDays": 0}`
	sqlAuditingOff = `{"state": "Disabled", "retentionDays": 0, "auditActionsAndGroups": [], "isAzureMonitorTargetEnabled": false, "storageEndpoint": "",
		"isStorageSecondaryKeyInUse": false, "storageAccountSubscriptionId": "00000000-0000-0000-0000-000000000000"}`
	sqlNoLongRetention = `{"weeklyRetention": "PT0S", "monthlyRetention": "PT0S", "yearlyRetention": "PT0S", "weekOfYear": 0}`
)

var (
	sqlServerSettings = []sqlSetting{
		{"connectionPolicies/default", `{"connectionType": "Default"}`, accepted},
		{"sqlVulnerabilityAssessments/Default", `{"state": "Disabled"}`, ok},
		{"securityAlertPolicies/Default", sqlAlertsOff, accepted},
		{"extendedAuditingSettings/Default", sqlAuditingOff, accepted},
		{"encryptionProtector/current", `{"serverKeyName": "ServiceManaged", "serverKeyType": "ServiceManaged", "autoRotationEnabled": false}`, accepted},
	}
	sqlDatabaseSettings = []sqlSetting{
		{"transparentDataEncryption/Current", `{"state": "Enabled"}`, accepted},
		{"securityAlertPolicies/Default", sqlAlertsOff, ok},
		{"extendedAuditingSettings/Default", sqlAuditingOff, ok},
		{"geoBackupPolicies/Default", `{"state": "Enabled"}`, ok},
		{"backupShortTermRetentionPolicies/default", `{"retentionDays": 7, "diffBackupIntervalInHours": 12}`, accepted},
		{"backupLongTermRetentionPolicies/default", sqlNoLongRetention, accepted},
	}
	sqlManagedDatabaseSettings = []sqlSetting{
		{"backupShortTermRetentionPolicies/default", `{"retentionDays": 7}`, accepted},
		{"backupLongTermRetentionPolicies/default", sqlNoLongRetention, accepted},
	}
)

func sql() arm.Provider {
	create := arm.Answer{Status: accepted.Status, Poll: accepted.Poll, Undo: true}
	types := []arm.Type{{
		Name: sqlServerType, Stateless: true, Merge: true, Create: create, Update: accepted, Delete: asyncDelete,
		Secret: []string{"properties.administratorLoginPassword"},
		Defaults: arm.JSON(`{"kind": "v12.0", "properties": {"version": "12.0", "state": "Ready", "privateEndpointConnections": [],
			"minimalTlsVersion": "1.2", "publicNetworkAccess": "Enabled", "restrictOutboundNetworkAccess": "Disabled"}}`),
		Prepare: prepareSQLServer, Stored: furnishSQLServer,
	}, {
		Name: sqlServerType + "/administrators", Stateless: true, Create: accepted, Update: accepted, Delete: asyncDelete,
		Stored: showInSQLServer,
		Deleted: func(s *arm.Store, r *arm.Resource) {
			if server := s.Get(r.ID.Parent()); server != nil {
				server.Body.Delete(sqlAdministratorPath)
			}
		},
	}, {
		Name: sqlServerType + "/azureADOnlyAuthentications", Stateless: true, Create: accepted, Update: accepted, Stored: showInSQLServer,
	}, {
		Name: sqlServerType + "/firewallRules", Stateless: true,
		Prepare: func(w *arm.Write) *arm.Error {
			if parentOf(w.Request).Body.Text("properties.publicNetworkAccess") == "Disabled" {
				return badRequest("DenyPublicEndpointEnabled", "Unable to create or modify firewall rules when public network interface for the server is disabled.")
			}
			return nil
		},
	}, {
		Name: sqlServerType + "/virtualNetworkRules", Stateless: true, Create: accepted, Update: accepted, Delete: asyncDelete,
		Defaults: arm.JSON(`{"properties": {"ignoreMissingVnetServiceEndpoint": false, "state": "Ready"}}`),
	}, {
		Name: sqlServerType + "/elasticPools", Stateless: true, Create: create, Update: accepted, Delete: asyncDelete,
		Defaults: arm.JSON(`{"kind": "pool", "properties": {"state": "Ready", "zoneRedundant": false}}`),
	}, {
		Name: sqlDatabaseType, Stateless: true, Merge: true, Whole: []string{"sku"}, Create: create, Update: accepted, Delete: asyncDelete,
		Defaults: arm.JSON(`{"kind": "v12.0,user", "properties": {"status": "Online", "catalogCollation": "SQL_Latin1_General_CP1_CI_AS", "zoneRedundant": false,
			"readScale": "Disabled", "requestedBackupStorageRedundancy": "Geo", "isLedgerOn": false, "isInfraEncryptionEnabled": false}}`),
		Prepare: prepareSQLDatabase,
		Stored:  func(w *arm.Write) { addSQLSettings(w, sqlDatabaseSettings) }, Deleted: removeWithin(sqlDatabaseType + sqlBaselines),
	}, {
		Name: "Microsoft.Sql/managedInstances/vulnerabilityAssessments", Stateless: true,
		Defaults: arm.JSON(`{"properties": {"recurringScans": {"isEnabled": false, "emailSubscriptionAdmins": true}}}`),
	}, {
		Name: sqlDatabaseType + sqlBaselines, Stateless: true, Create: ok,
	}, {
		Name: sqlServerType + "/jobAgents/jobs", Stateless: true,
		Defaults: arm.JSON(`{"properties": {"schedule": {"type": "Once", "enabled": false, "startTime": "0001-01-01T00:00:00Z", "endTime": "9999-12-31T11:59:59Z"}}}`),
	}, {
		Name: sqlManagedDatabaseType, Stateless: true, Merge: true, Create: create, Update: accepted, Delete: asyncDelete,
		Defaults: arm.JSON(`{"properties": {"status": "Online", "collation": "SQL_Latin1_General_CP1_CI_AS"}}`),
		Stored:   func(w *arm.Write) { addSQLSettings(w, sqlManagedDatabaseSettings) },
	}}
	types = slices.Concat(types, sqlSettingTypes(sqlServerType, sqlServerSettings), sqlSettingTypes(sqlDatabaseType, sqlDatabaseSettings),
		sqlSettingTypes(sqlManagedDatabaseType, sqlManagedDatabaseSettings))
	return arm.Provider{Types: types, Routes: map[string]arm.Handler{
		"DELETE " + sqlServerType + "/azureADOnlyAuthentications/*": func(q *arm.Request) *arm.Reply {
			q.Put(q.ID, arm.JSON(`{"properties": {"azureADOnlyAuthentication": false}}`))
			return arm.Respond(http.StatusOK, nil)
		},
	}}
}

func sqlSettingTypes(parent string, settings []sqlSetting) (types []arm.Type) {
	for _, setting := range settings {
		collection, _, _ := strings.Cut(setting.path, "/")
		types = append(types, arm.Type{
			Name: parent + "/" + collection, Implicit: true, Stateless: true, Update: setting.update,
			Secret: []string{"properties.storageAccountAccessKey"}, Defaults: arm.JSON(`{"properties": ` + setting.properties + `}`),
		})
	}
	return types
}

func addSQLSettings(w *arm.Write, settings []sqlSetting) {
	for _, setting := range settings {
		if w.Old == nil {
			w.Put(w.ID.Child(setting.path), arm.Object{})
		}
	}
}

const sqlAdministratorPath = "properties.administrators"

func prepareSQLServer(w *arm.Write) *arm.Error {
	entraOnly := w.Body.Bool(sqlAdministratorPath + ".azureADOnlyAuthentication")
	switch {
	case w.Old == nil && len(w.Store.Named(sqlServerType, w.ID.Name)) > 0:
		return badRequest("NameAlreadyExists", "The name '%s' already exists. Choose a different name.", w.ID.Name)
	case w.Old == nil && !entraOnly && w.Body.Text("properties.administratorLoginPassword") == "":
		return badRequest("InvalidParameterValue", "Invalid value given for parameter Password. Specify a valid parameter value.")
	case w.Changes(sqlAdministratorPath + ".azureADOnlyAuthentication"):
		return badRequest("InvalidParameterValue", "Invalid value given for parameter AzureADOnlyAuthentication. Specify a valid parameter value.")
	}
	w.Keep("properties.administratorLogin", cmp.Or(w.Body.Text("properties.administratorLogin"), "CloudSA"+randomLabel(8)))
	w.Keep("properties.fullyQualifiedDomainName", strings.ToLower(w.ID.Name)+".sql.simulator.test")
	return nil
}

// furnishSQLServer gives a new server its settings, its master database and the administrator that it names.
func furnishSQLServer(w *arm.Write) {
	addSQLSettings(w, sqlServerSettings)
	if w.Old != nil {
		return
	}
	w.Put(w.ID.Child("databases/master"), arm.JSON(`{"kind": "v12.0,system", "sku": {"name": "System"}}`))
	if administrator := w.Body.Object(sqlAdministratorPath); administrator != nil {
		w.Put(w.ID.Child("administrators/ActiveDirectory"), arm.Object{"properties": administrator})
	}
}

// showInSQLServer repeats a child's properties in the server's own account of its Entra administrator.
func showInSQLServer(w *arm.Write) {
	server, shown := parentOf(w.Request), w.Body.Object("properties").Clone()
	shown.Fill(server.Body.Object(sqlAdministratorPath))
	shown.Fill(arm.Object{"tenantId": w.Caller.TenantID, "azureADOnlyAuthentication": false})
	server.Body.Set(sqlAdministratorPath, shown)
}

func prepareSQLDatabase(w *arm.Write) *arm.Error {
	properties := w.Body.Object("properties")
	if properties == nil {
		return badRequest("InvalidRequestContent", "The request content was invalid.")
	}
	// What only steers a create is not kept, and an empty value is none.
	properties.Delete("createMode", "sourceDatabaseId", "sampleName", "restorePointInTime")
	for name, v := range properties {
		if v == "" || v == 0.0 {
			delete(properties, name)
		}
	}
	objective := cmp.Or(w.Body.Text("sku.name"), "GP_Gen5_2")
	if properties.Text("elasticPoolId") != "" {
		objective = "ElasticPool"
	}
	gigabytes := 250
	switch vCores := strings.Contains(objective, "_"); {
	case objective == "Basic":
		gigabytes = 2
	case vCores && !strings.Contains(objective, "_S_"):
		properties.Default("licenseType", "LicenseIncluded")
		properties.Delete("autoPauseDelay", "minCapacity")
		gigabytes = 32
	case vCores:
		properties.Delete("licenseType")
		properties.Fill(arm.Object{"autoPauseDelay": 60, "minCapacity": 0.5})
		gigabytes = 32
	}
	w.Body.Set("sku.name", objective)
	w.Body.Set("location", parentOf(w.Request).Body.Get("location"))
	properties["currentServiceObjectiveName"], properties["requestedServiceObjectiveName"] = objective, objective
	properties["currentBackupStorageRedundancy"] = properties["requestedBackupStorageRedundancy"]
	properties.Default("maxSizeBytes", float64(gigabytes)*(1<<30))
	properties.Default("maintenanceConfigurationId", w.ID.SubscriptionID().String()+"/providers/Microsoft.Maintenance/publicMaintenanceConfigurations/SQL_Default")
	w.Keep("properties.collation", cmp.Or(properties.Text("collation"), "SQL_Latin1_General_CP1_CI_AS"))
	w.Keep("properties.databaseId", uuid.NewString())
	w.Keep("properties.creationDate", arm.Now())
	return nil
}
