package bridge

// azurerm's automation, CDN, Front Door and Sentinel resources load time zones by
// name, and an image has no /usr/share/zoneinfo. Only automation embeds the data
// itself, and other members don't link that service.
import _ "time/tzdata"
