package providers

import (
	"maps"
	"slices"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// chaosCapabilities has a few of the target types, each with some of its capabilities.
var chaosCapabilities = map[string][]string{
	"Microsoft-AzureKubernetesServiceChaosMesh": {"NetworkChaos-2.2", "PodChaos-2.2", "StressChaos-2.2"},
	"Microsoft-NetworkSecurityGroup":            {"SecurityRule-1.0", "SecurityRule-1.1"},
	"Microsoft-VirtualMachine":                  {"Redeploy-1.0", "Shutdown-1.0"},
}

func chaosStudio() arm.Provider {
	const targetTypes = "GET Microsoft.Chaos/locations/targetTypes"
	named := func(names []string) *arm.Reply {
		list := []arm.Object{}
		for _, name := range names {
			list = append(list, arm.Object{"name": name, "properties": arm.Object{}})
		}
		return arm.OK(arm.Object{"value": list})
	}
	return arm.Provider{
		Types: []arm.Type{
			{Name: "Microsoft.Chaos/targets", Stateless: true, Create: ok},
			{Name: "Microsoft.Chaos/targets/capabilities", Stateless: true, Create: ok},
			{Name: "Microsoft.Chaos/experiments", Create: async, Update: async, Patch: accepted, Delete: asyncDelete},
		},
		Routes: map[string]arm.Handler{
			targetTypes:                      func(*arm.Request) *arm.Reply { return named(slices.Sorted(maps.Keys(chaosCapabilities))) },
			targetTypes + "/capabilityTypes": func(q *arm.Request) *arm.Reply { return named(chaosCapabilities[q.ID.Parent().Name]) },
		},
	}
}
