package providers

import (
	"fmt"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const hdInsightConfigurations = "properties.clusterDefinition.configurations"

func hdInsight() arm.Provider {
	const clusterType = "Microsoft.HDInsight/clusters"
	return arm.Provider{Routes: map[string]arm.Handler{
		// An extension that is off is not missing.
		"GET " + clusterType + "/extensions/*": func(q *arm.Request) *arm.Reply {
			if q.Store.Get(q.ID) != nil {
				return nil
			}
			return arm.OK(arm.Object{"clusterMonitoringEnabled": false})
		},
	}, Types: []arm.Type{{
		Name: clusterType, Create: arm.Answer{Status: ok.Status, Poll: arm.AsyncOperation}, Delete: asyncDelete, Secret: []string{hdInsightConfigurations},
		Defaults: arm.JSON(`{"properties": {"clusterState": "Running"}}`),
		Prepare:  prepareHDInsight,
		Actions:  map[string]arm.Action{"POST configurations": listHDInsightConfigurations},
	}, {
		Name: clusterType + "/extensions", Stateless: true, Create: accepted, Update: accepted, Secret: []string{"primaryKey"},
		Defaults: arm.JSON(`{"clusterMonitoringEnabled": true}`),
	}}}
}

func prepareHDInsight(w *arm.Write) *arm.Error {
	for _, role := range w.Body.Objects("properties.computeProfile.roles") {
		role.Delete("osProfile.linuxOperatingSystemProfile.password", "osProfile.linuxOperatingSystemProfile.sshProfile")
	}
	for _, account := range w.Body.Objects("properties.storageProfile.storageaccounts") {
		account.Delete("key")
	}
	name := strings.ToLower(w.ID.Name)
	w.Keep("properties.connectivityEndpoints", []arm.Object{
		{"name": "SSH", "protocol": "TCP", "port": 22, "location": name + "-ssh.hdinsight.simulator.test"},
		{"name": "HTTPS", "protocol": "TCP", "port": 443, "location": name + ".hdinsight.simulator.test"},
	})
	return nil
}

// listHDInsightConfigurations gives every value as text, however it was written.
func listHDInsightConfigurations(_ *arm.Request, cluster *arm.Resource) *arm.Reply {
	configurations := cluster.Hidden.Object(hdInsightConfigurations).Clone()
	for name := range configurations {
		settings := configurations.Object(name)
		for key, value := range settings {
			settings[key] = fmt.Sprint(value)
		}
	}
	return arm.OK(arm.Object{"configurations": configurations})
}
