package simulator

import (
	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/cloud"
)

// metadata describes the cloud that was asked. On the loopback address,
// signing in and Resource Manager need no proxy.
func (s *Simulator) metadata(x *exchange) *arm.Reply {
	login, management := "https://"+x.cloud.Login, "https://"+x.call.Host
	if x.service == cloud.Unknown {
		login = management
	}
	return arm.OK(arm.Object{
		"name":                     "Simulator",
		"resourceManager":          management + "/",
		"microsoftGraphResourceId": "https://" + x.cloud.Graph + "/",
		"logAnalyticsResourceId":   "https://logs.simulator.test",
		"ossrDbmsResourceId":       "https://database.simulator.test",
		"authentication": arm.Object{
			"loginEndpoint": login, "audiences": []string{management + "/"}, "tenant": "common", "identityProvider": "AAD",
		},
		"suffixes": arm.Object{
			"storage": x.cloud.Storage, "keyVaultDns": x.cloud.Vault, "mhsmDns": x.cloud.HSM,
			"acrLoginServer": "registry.simulator.test", "postgresqlServerEndpoint": "postgres.simulator.test",
		},
	})
}
