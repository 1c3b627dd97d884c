// Package insights declares the kinds of provider-azure-insights.
package insights

import (
	"cmp"
	"path"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_application_insights",
			Negated("daily_data_cap_notifications_disabled", "daily_data_cap_notifications_enabled"),
			Negated("disable_ip_masking", "ip_masking_enabled"),
			Negated("local_authentication_disabled", "local_authentication_enabled"),
			Leaves("Microsoft.AlertsManagement/smartDetectorAlertRules", "Microsoft.Insights/actionGroups"),
		),
		Resource("azurerm_application_insights_analytics_item", AssignedID(), Example("type", "query"), Example("content", "requests | take 10")),
		Resource("azurerm_application_insights_api_key",
			AssignedID(), FoundBy(findAPIKey, "application_insights_id", "name"), GivenOnce("api_key", Always), Example("read_permissions", "api"),
		),
		Resource("azurerm_application_insights_smart_detection_rule",
			FullID("{application_insights_id*}/proactiveDetectionConfigs/{name}"), SpeltInID("name", detectionRuleName), Preexisting(),
		),
		Resource("azurerm_application_insights_standard_web_test", OfSort("properties.Kind", "standard"), TwoVersions(), Unordered("geo_locations")),
		Resource("azurerm_application_insights_web_test", FullID(), NotOfSort("properties.Kind", "standard"), Unordered("geo_locations")),
		Resource("azurerm_application_insights_workbook", TwoVersions(), FullID()),
		Resource("azurerm_application_insights_workbook_template", FullID()),
		Resource("azurerm_monitor_aad_diagnostic_setting", Example("enabled_log.category", "AuditLogs")),
		Resource("azurerm_monitor_action_group",
			TwoVersions(), formerEventHubID(),
			Sensitive("automation_runbook_receiver.service_uri", "azure_function_receiver.http_trigger_url", "logic_app_receiver.callback_url", "webhook_receiver.service_uri"),
		),
		Resource("azurerm_monitor_activity_log_alert",
			TwoVersions(), FullID(), RequiredToWrite("location"), CreateDefault("location", "global"),
		),
		Resource("azurerm_monitor_autoscale_setting",
			TwoVersions(), FullID(),
			Sensitive("notification.webhook.service_uri"),
		),
		Resource("azurerm_monitor_data_collection_endpoint"),
		Resource("azurerm_monitor_data_collection_rule",
			TwoVersions(),
			Ref("destinations.storage_blob_direct.container_name", "azurerm_storage_container", Reads(ReadName)),
		),
		Resource("azurerm_monitor_data_collection_rule_association"),
		Resource("azurerm_monitor_diagnostic_setting",
			TwoVersions(), RequiredToWrite("target_resource_id"), formerDiagnostics(),
			InAzureAt("{target_resource_id*}/providers/Microsoft.Insights/diagnosticSettings/{name}"),
			Example("enabled_log.category_group", "allLogs"),
		),
		Resource("azurerm_monitor_metric_alert", TwoVersions()),
		Resource("azurerm_monitor_private_link_scope"),
		Resource("azurerm_monitor_private_link_scoped_service"),
		Resource("azurerm_monitor_scheduled_query_rules_alert",
			TwoVersions(), FullID(), Ref("action.action_group", "azurerm_monitor_action_group"),
		),
		Resource("azurerm_monitor_scheduled_query_rules_alert_v2", TwoVersions()),
		Resource("azurerm_monitor_scheduled_query_rules_log", TwoVersions(), FullID()),
		Resource("azurerm_monitor_workspace"),
	}
}

// detectionRuleName gives the API's name for a rule's title in the portal.
func detectionRuleName(title string) string {
	return cmp.Or(map[string]string{
		"Abnormal rise in daily data volume":  "extension_billingdatavolumedailyspikeextension",
		"Abnormal rise in exception volume":   "extension_exceptionchangeextension",
		"Degradation in trace severity ratio": "extension_traceseveritydetector",
		"Potential memory leak detected":      "extension_memoryleakextension",
		"Potential security issue detected":   "extension_securityextensionspackage",
	}[title], strings.ToLower(strings.ReplaceAll(title, " ", "")))
}

// findAPIKey finds a key by its name, which is unique in its component.
func findAPIKey(list Lister, key values.Block) (string, error) {
	collection := values.String(key, "application_insights_id") + "/apiKeys"
	keys, err := list(collection, "2015-05-01", "")
	for _, other := range keys {
		if values.String(other, "name") == values.String(key, "name") {
			return collection + "/" + path.Base(values.String(other, "id")), nil
		}
	}
	return "", err
}
