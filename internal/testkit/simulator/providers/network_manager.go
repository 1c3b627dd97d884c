package providers

import (
	"maps"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// networkManager deploys at once what is committed: one set of configurations for each region and type.
func networkManager() arm.Type {
	return arm.Type{Name: networkNamespace + "networkManagers", Actions: map[string]arm.Action{
		"POST commit": func(q *arm.Request, manager *arm.Resource) *arm.Reply {
			for _, location := range q.Input.Texts("targetLocations") {
				region, sort := strings.ToLower(strings.ReplaceAll(location, " ", "")), q.Input.Text("commitType")
				manager.Hidden.Set("deployments."+region+"/"+sort, arm.Object{
					"region": region, "deploymentType": sort, "deploymentStatus": "Deployed", "commitTime": arm.Now(),
					"configurationIds": q.Input.Texts("configurationIds"),
				})
			}
			return q.Accepted(arm.Location, q.Input)
		},
		"POST listDeploymentStatus": func(q *arm.Request, manager *arm.Resource) *arm.Reply {
			asked := func(filter, value string) bool {
				return len(q.Input.Texts(filter)) == 0 || slices.Contains(q.Input.Texts(filter), value)
			}
			deployments, found := manager.Hidden.Object("deployments"), []arm.Object{}
			for _, key := range slices.Sorted(maps.Keys(deployments)) {
				if d := deployments.Object(key); asked("regions", d.Text("region")) && asked("deploymentTypes", d.Text("deploymentType")) {
					found = append(found, d)
				}
			}
			return arm.OK(arm.Object{"value": found})
		},
	}}
}
