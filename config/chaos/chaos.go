// Package chaos declares the kinds of provider-azure-chaos.
package chaos

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_chaos_studio_capability",
			FullID("{chaos_studio_target_id*}/capabilities/{capability_type}"),
			Example("capability_type", "PodChaos-2.2"),
		),
		Resource("azurerm_chaos_studio_experiment", Example("steps.branch.actions.action_type", "delay"), Example("steps.branch.actions.duration", "PT5M")),
		Resource("azurerm_chaos_studio_target",
			FullID("{target_resource_id*}/providers/Microsoft.Chaos/targets/{target_type}"),
			Example("target_type", "Microsoft-AzureKubernetesServiceChaosMesh"),
		),
	}
}
