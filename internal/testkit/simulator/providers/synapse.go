package providers

import (
	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	synapseWorkspaceType = "Microsoft.Synapse/workspaces"
	synapsePoolType      = synapseWorkspaceType + "/sqlPools"
)

var synapsePoolSettings = []sqlSetting{
	{"transparentDataEncryption/current", `{"status": "Disabled"}`, ok},
	{"geoBackupPolicies/Default", `{"state": "Enabled"}`, ok},
	{"securityAlertPolicies/Default", sqlAlertsOff, ok},
	{"extendedAuditingSettings/Default", sqlAuditingOff, ok},
}

var synapseWorkspaceSettings = []sqlSetting{
	{"managedIdentitySqlControlSettings/default", `{"grantSqlControlToManagedIdentity": {"desiredState": "Disabled", "actualState": "Disabled"}}`, ok},
}

func synapse() arm.Provider {
	settings := append(sqlSettingTypes(synapsePoolType, synapsePoolSettings), sqlSettingTypes(synapseWorkspaceType, synapseWorkspaceSettings)...)
	return arm.Provider{Types: append(settings, []arm.Type{{
		Name: synapseWorkspaceType, Stored: func(w *arm.Write) { addSQLSettings(w, synapseWorkspaceSettings) },
	}, {
		Name: synapsePoolType, Create: accepted, Update: accepted, Patch: ok, Delete: asyncDelete,
		Defaults: arm.JSON(`{"properties": {"status": "Online", "storageAccountType": "GRS"}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			w.Body.Default("properties.collation", "SQL_Latin1_General_CP1_CI_AS")
			return nil
		},
		Stored: func(w *arm.Write) { addSQLSettings(w, synapsePoolSettings) }, Deleted: removeWithin(synapsePoolType + sqlBaselines),
	}, {
		Name: synapseWorkspaceType + "/keys", Stateless: true, Create: ok,
	}, {
		Name: synapsePoolType + sqlBaselines, Stateless: true, Create: ok,
	}, {
		Name: synapseWorkspaceType + "/integrationRuntimes", Stateless: true, Create: ok,
		Actions: map[string]arm.Action{"POST listAuthKeys": keys(`{"authKey1": "{primary}", "authKey2": "{secondary}"}`)},
	}}...)}
}
