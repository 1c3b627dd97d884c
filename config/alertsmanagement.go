package config

import . "github.com/providerazure/provider-azure/internal/declare"

func alertsManagement() []Declaration {
	return []Declaration{
		Resource("azurerm_monitor_alert_processing_rule_action_group", TwoVersions()),
		Resource("azurerm_monitor_alert_processing_rule_suppression", TwoVersions()),
		Resource("azurerm_monitor_alert_prometheus_rule_group"),
		Resource("azurerm_monitor_smart_detector_alert_rule", TwoVersions(), FullID()),
	}
}
