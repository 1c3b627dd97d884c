// Package alertsmanagement declares the kinds of provider-azure-alertsmanagement.
package alertsmanagement

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_monitor_alert_processing_rule_action_group", OfSort("properties.actions[0].actionType", "AddActionGroups"), TwoVersions()),
		Resource("azurerm_monitor_alert_processing_rule_suppression", OfSort("properties.actions[0].actionType", "RemoveAllActionGroups"), TwoVersions()),
		Resource("azurerm_monitor_alert_prometheus_rule_group", Example("rule.record", Any)),
		Resource("azurerm_monitor_smart_detector_alert_rule", TwoVersions(), FullID()),
	}
}
