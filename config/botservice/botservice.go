// Package botservice declares the kinds of provider-azure-botservice.
package botservice

import (
	"github.com/providerazure/provider-azure/config/conventions"
	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	oneTenant := NoCreateWith("microsoft_app_type", "Azure no longer creates such bots; use SingleTenant or UserAssignedMSI", "MultiTenant")
	return []Declaration{
		Resource("azurerm_bot_channel_alexa", Unnamed()),
		Resource("azurerm_bot_channel_direct_line_speech"),
		Resource("azurerm_bot_channel_directline", Kind("BotChannelDirectLine"), Unnamed(), Preexisting()),
		Resource("azurerm_bot_channel_email"),
		Resource("azurerm_bot_channel_facebook"),
		Resource("azurerm_bot_channel_line", Unnamed()),
		Resource("azurerm_bot_channel_ms_teams", Kind("BotChannelMSTeams"), Unnamed(), conventions.Switches("enable_calling")),
		Resource("azurerm_bot_channel_slack", Unnamed()),
		Resource("azurerm_bot_channel_sms", Unnamed()),
		Resource("azurerm_bot_channel_web_chat", Unnamed(), Preexisting(), Hooked("spare-web-chat-sites"), Example("site.name", Any)),
		Resource("azurerm_bot_channels_registration",
			FullID(), NotRequired("microsoft_app_type"), Sensitive("developer_app_insights_key"), oneTenant, OfSort("kind", "bot"),
		),
		Resource("azurerm_bot_connection", Example("service_provider_name", "GitHub")),
		Resource("azurerm_bot_service_azure_bot", Sensitive("developer_app_insights_key"), oneTenant, OfSort("kind", "azurebot")),
		Resource("azurerm_bot_web_app", NotRequired("microsoft_app_type"), Sensitive("developer_app_insights_key"), oneTenant, OfSort("kind", "sdk")),
	}
}
