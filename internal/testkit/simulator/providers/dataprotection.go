package providers

import (
	"net/http"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func dataProtection() arm.Provider {
	const backupVaultType = "Microsoft.DataProtection/backupVaults"
	notFound := missing("UserErrorGenericResourceNotFound", "Azure resource does not exist. Please make sure required resources exist.")
	create, update := arm.Answer{Poll: arm.AsyncOperation, State: "Provisioning"}, arm.Answer{Status: http.StatusCreated, Poll: arm.AsyncOperation}
	return arm.Provider{Types: []arm.Type{{
		Name: backupVaultType, Create: create, Update: update, Patch: ok, Delete: asyncDelete, Missing: notFound,
		Defaults: arm.JSON(`{"properties": {"isVaultProtectedByResourceGuard": false, "secureScore": "None", "replicatedRegions": []}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			const softDelete = "properties.securitySettings.softDeleteSettings."
			w.Body.Default(softDelete+"state", "On")
			days := 14
			if w.Body.Text(softDelete+"state") == "Off" {
				days = 0
			}
			w.Body.Default(softDelete+"retentionDurationInDays", days)
			return nil
		},
	}, {
		Name: backupVaultType + "/backupPolicies", Stateless: true, Create: ok, Missing: notFound,
	}, {
		Name: backupVaultType + "/backupInstances", Create: create, Update: update, Delete: asyncDelete, Missing: notFound,
		Defaults: arm.JSON(`{"properties": {"currentProtectionState": "ProtectionConfigured", "protectionStatus": {"status": "ProtectionConfigured"}}}`),
	}}}
}
