// Package security declares the kinds of provider-azure-security.
package security

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_advanced_threat_protection", RequiredToWrite("target_resource_id"), Preexisting()),
		Resource("azurerm_iot_security_device_group", Kind("IOTSecurityDeviceGroup"), TwoVersions(), FullID()),
		Resource("azurerm_iot_security_solution",
			Kind("IOTSecuritySolution"), TwoVersions(), Unnamed(), InInit("name"), Renamed("recommendations_enabled", "recommendations"),
		),
		Resource("azurerm_security_center_assessment", TwoVersions()),
		Resource("azurerm_security_center_assessment_policy", AssignedID()),
		Resource("azurerm_security_center_automation",
			NoRef("action.resource_id"),
			Example("action.type", "Workspace"), Example("action.resource_id", From("azurerm_log_analytics_workspace", ReadID)),
			Example("resource_group_name", From("azurerm_log_analytics_workspace", "resource_group_name")), Example("scopes", From("azurerm_resource_group", ReadID)),
		),
		Resource("azurerm_security_center_contact", Unnamed(), InInit("name")),
		Resource("azurerm_security_center_server_vulnerability_assessment_virtual_machine", Unnamed()),
		Resource("azurerm_security_center_server_vulnerability_assessments_setting"),
		Resource("azurerm_security_center_setting",
			FullID("/subscriptions/{$subscription}/providers/Microsoft.Security/settings/{setting_name}"), Preexisting(),
		),
		Resource("azurerm_security_center_storage_defender", Kind("StorageDefender")),
		Resource("azurerm_security_center_subscription_pricing", Preexisting()),
		Resource("azurerm_security_center_workspace", Unnamed()),
	}
}
