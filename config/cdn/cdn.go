// Package cdn declares the kinds of provider-azure-cdn.
package cdn

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	const classic = "Azure retires classic CDN on 30 September 2027"
	return []Declaration{
		Resource("azurerm_cdn_endpoint", TwoVersions(), NoCreate(classic, "azurerm_cdn_frontdoor_endpoint")),
		Resource("azurerm_cdn_endpoint_custom_domain", NoCreate(classic, "azurerm_cdn_frontdoor_custom_domain")),
		Resource("azurerm_cdn_frontdoor_batch_rule_set", OfSort("properties.batchMode", "true"), Example("rule.actions.url_redirect.redirect_type", "Found")),
		Resource("azurerm_cdn_frontdoor_custom_domain",
			TwoVersions(), Ref("host_name", "azurerm_cdn_frontdoor_origin", Reads("host_name")), Harmless("validation_token"),
			Renamed("tls.minimum_tls_version", "tls.minimum_version"), Implied("tls.cipher_suite.type", "TLS12_2022"),
			Example("host_name", "www.example.com"),
			ExampleUpdate("tls.cipher_suite.type", "TLS12_2023"),
		),
		Resource("azurerm_cdn_frontdoor_custom_domain_association",
			FullID("{cdn_frontdoor_custom_domain_id:profiles*}/associations/{cdn_frontdoor_custom_domain_id:customDomains}"), Preexisting(),
			ExampleOf("azurerm_cdn_frontdoor_route", "cdn_frontdoor_custom_domain_ids", Any),
		),
		Resource("azurerm_cdn_frontdoor_endpoint"),
		Resource("azurerm_cdn_frontdoor_firewall_policy",
			Ref("sku_name", "azurerm_cdn_frontdoor_profile", Reads("sku_name")), NotOfSort("sku.name", "Classic_AzureFrontDoor"),
			SentIfConfigured("captcha_cookie_expiration_in_minutes"), SentIfConfigured("js_challenge_cookie_expiration_in_minutes"),
		),
		Resource("azurerm_cdn_frontdoor_origin",
			TwoVersions(), Ref("host_name", "azurerm_storage_account", Reads("primary_blob_host")),
			Ref("origin_host_header", "azurerm_storage_account", Reads("primary_blob_host")),
			Ref("private_link.location", "azurerm_storage_account", Reads("location")),
		),
		Resource("azurerm_cdn_frontdoor_origin_group", TwoVersions()),
		Resource("azurerm_cdn_frontdoor_profile",
			NotOfSort("sku.name", "Standard_Akamai", "Standard_ChinaCdn", "Standard_Microsoft", "Standard_Verizon", "Premium_Verizon"),
		),
		Resource("azurerm_cdn_frontdoor_route", TwoVersions(), Example("https_redirect_enabled", false)),
		Resource("azurerm_cdn_frontdoor_rule", TwoVersions(), formerRule()),
		Resource("azurerm_cdn_frontdoor_rule_set", NotOfSort("properties.batchMode", "true")),
		Resource("azurerm_cdn_frontdoor_secret"),
		Resource("azurerm_cdn_frontdoor_security_policy", TwoVersions()),
		Resource("azurerm_cdn_profile",
			NoCreate(classic, "azurerm_cdn_frontdoor_profile"), NotOfSort("sku.name", "Standard_AzureFrontDoor", "Premium_AzureFrontDoor"),
		),
	}
}
