package providers

import (
	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func domainServices() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.AAD/domainServices", Merge: true, Create: async, Update: async, Delete: asyncDelete,
		Secret:   []string{"properties.ldapsSettings.pfxCertificate", "properties.ldapsSettings.pfxCertificatePassword"},
		Defaults: arm.JSON(`{"properties": {"version": 2, "domainConfigurationType": "FullySynced"}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			w.Keep("properties.tenantId", w.Caller.TenantID)
			w.Keep("properties.deploymentId", uuid.NewString())
			for _, set := range w.Body.Objects("properties.replicaSets") {
				set.Default("replicaSetId", uuid.NewString())
				set.Default("domainControllerIpAddress", []string{"10.0.0.4", "10.0.0.5"})
				set["serviceStatus"] = "Running"
			}
			return nil
		},
	}}}
}
