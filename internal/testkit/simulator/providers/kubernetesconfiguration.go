package providers

import (
	"cmp"
	"net/http"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func kubernetesConfiguration() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.KubernetesConfiguration/extensions", Extension: true,
		Create: async, Update: async, Patch: arm.Answer{Status: http.StatusAccepted, Poll: arm.AsyncOperation, Body: true}, Delete: asyncDelete,
		Defaults: arm.JSON(`{"properties": {"autoUpgradeMinorVersion": true, "releaseTrain": "Stable", "configurationSettings": {}}}`),
		Secret:   []string{"properties.configurationProtectedSettings"},
		Prepare: func(w *arm.Write) *arm.Error {
			w.Body.Default("properties.scope", arm.Object{"cluster": arm.Object{"releaseNamespace": w.ID.Name}})
			w.Body.Set("properties.currentVersion", cmp.Or(w.Body.Text("properties.version"), "1.0.0"))
			w.Keep("properties.aksAssignedIdentity", arm.Object{"type": "SystemAssigned", "principalId": uuid.NewString(), "tenantId": w.Caller.TenantID})
			return nil
		},
	}}}
}
