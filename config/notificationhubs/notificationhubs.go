// Package notificationhubs declares the kinds of provider-azure-notificationhubs.
package notificationhubs

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_notification_hub", TwoVersions()),
		Resource("azurerm_notification_hub_authorization_rule", Example("listen", true)),
		Resource("azurerm_notification_hub_namespace", Kind("NotificationHubNamespace"), Example("namespace_type", "NotificationHub")),
	}
}
