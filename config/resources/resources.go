// Package resources declares the kinds of provider-azure-resources.
package resources

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	deployment := func(schema string) Option {
		return All(
			Deploys(), Sensitive("parameters_content"), Hooked("keep-given-parameters"), SameWhen("template_content", sameTemplate),
			Example("template_content", `{"$schema":"https://schema.management.azure.com/schemas/`+schema+`.json#","contentVersion":"1.0.0.0","resources":[]}`),
		)
	}
	// Azure removes a script at the end of its retention interval, which is 26 hours at most.
	script := All(TwoVersions(), FullID(), Sensitive("primary_script_uri", "supporting_script_uris"), RunsOnce(Always))
	return []Declaration{
		Resource("azurerm_management_group_template_deployment", deployment("2019-08-01/managementGroupDeploymentTemplate")),
		Resource("azurerm_resource_deployment_script_azure_cli", Plural("resourcedeploymentscriptazureclicli"), script, OfSort("kind", "AzureCLI")),
		Resource("azurerm_resource_deployment_script_azure_power_shell", script, OfSort("kind", "AzurePowerShell")),
		// Azure prunes the history of deployments. A complete one would then delete all that the group has gained since.
		Resource("azurerm_resource_group_template_deployment",
			deployment("2019-04-01/deploymentTemplate"), RunsOnce(WhenOneOf("deployment_mode", "Complete")), Example("deployment_mode", "Incremental"),
		),
		Resource("azurerm_subscription_template_deployment", deployment("2018-05-01/subscriptionDeploymentTemplate")),
		Resource("azurerm_tenant_template_deployment", deployment("2019-08-01/tenantDeploymentTemplate")),
	}
}

// sameTemplate ignores the letter case of the types of parameters and outputs, which Azure changes.
func sameTemplate(want, have string) bool {
	a, b := plainTemplate(want), plainTemplate(have)
	return want == have || a != nil && reflect.DeepEqual(a, b)
}

func plainTemplate(text string) (template values.Block) {
	if json.Unmarshal([]byte(text), &template) != nil {
		return nil
	}
	for _, section := range []string{"parameters", "outputs"} {
		entries, _ := template[section].(values.Block)
		for _, entry := range entries {
			if entry, ok := entry.(values.Block); ok {
				entry["type"] = strings.ToLower(values.String(entry, "type"))
			}
		}
	}
	return template
}
