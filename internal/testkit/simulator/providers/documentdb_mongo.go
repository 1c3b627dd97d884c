package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func mongoCluster() arm.Type {
	return arm.Type{
		Name: "Microsoft.DocumentDB/mongoClusters", Create: async, Update: async, Patch: accepted, Delete: asyncDelete,
		Secret:   []string{"properties.administrator.password"},
		Defaults: arm.JSON(`{"properties": {"clusterStatus": "Ready", "publicNetworkAccess": "Enabled", "replica": {"role": "Primary", "replicationState": "Active"}}}`),
		Actions: map[string]arm.Action{"POST listConnectionStrings": keys(`{"connectionStrings": [{"name": "GlobalReadWrite", "description": "default connection string",
			"connectionString": "mongodb+srv://<user>:<password>@{name}.mongocluster.simulator.test/?tls=true"}]}`)},
	}
}
