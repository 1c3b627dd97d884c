// Package apimanagement declares the kinds of provider-azure-apimanagement.
package apimanagement

import (
	"github.com/providerazure/provider-azure/config/conventions"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

const (
	inService = conventions.InGroup + "Microsoft.ApiManagement/service/{api_management_name}"
	ownPolicy = "/policies/policy"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_api_management",
			Kind("Management"), TwoVersions(), softDeletes(), formerCertificates("hostname_configuration.", "proxy"),
			conventions.Switches(
				"protocols.enable_http2", "security.enable_backend_ssl30", "security.enable_backend_tls10", "security.enable_backend_tls11",
				"security.enable_frontend_ssl30", "security.enable_frontend_tls10", "security.enable_frontend_tls11",
			),
			AzureMoves("sku_name"), UnorderedBy("location", "additional_location"), Hooked("omit-built-in-host"),
		),
		Resource("azurerm_api_management_api",
			TwoVersions(), Name(), Harmless("service_url", "terms_of_service_url"), SentIfConfigured("display_name"), SentIfConfigured("version_set_id"),
			NotReturned("import"), InAzureAt(inService+"/apis/{name}"),
			Example("revision", "1"), Example("display_name", Any), Example("path", "example"), Example("protocols", []any{"https"}),
		),
		Resource("azurerm_api_management_api_diagnostic",
			TwoVersions(), NameIn("identifier"), Refuses(revisionInName, "api_name"), SentIfConfigured("sampling_percentage"),
		),
		Resource("azurerm_api_management_api_operation",
			TwoVersions(), NameIn("operation_id"), Ref("api_management_name", "azurerm_api_management", Reads(ReadName)),
			Ref("api_name", "azurerm_api_management_api", Reads(ReadName)), Refuses(revisionInName, "api_name"),
			Example("method", "GET"), Example("url_template", "/items"),
		),
		Resource("azurerm_api_management_api_operation_policy",
			Unnamed(), UnderParentsID(), Ref("api_management_name", "azurerm_api_management", Reads(ReadName)),
			Ref("api_name", "azurerm_api_management_api", Reads(ReadName)), Ref("operation_id", "azurerm_api_management_api_operation", Reads(ReadName)),
			Refuses(revisionInName, "api_name"), Sensitive("xml_link"), InAzureAt(inService+"/apis/{api_name}/operations/{operation_id}"+ownPolicy),
			examplePolicy,
		),
		Resource("azurerm_api_management_api_operation_tag", dropsRevision("api_operation_id")),
		Resource("azurerm_api_management_api_policy",
			Unnamed(), UnderParentsID(), Ref("api_management_name", "azurerm_api_management", Reads(ReadName)),
			Ref("api_name", "azurerm_api_management_api", Reads(ReadName)), Refuses(revisionInName, "api_name"), Sensitive("xml_link"),
			InAzureAt(inService+"/apis/{api_name}"+ownPolicy),
			examplePolicy,
		),
		Resource("azurerm_api_management_api_release", SameWhen("api_id", sameAPI)),
		Resource("azurerm_api_management_api_schema",
			NameIn("schema_id"), Ref("api_management_name", "azurerm_api_management", Reads(ReadName)),
			Ref("api_name", "azurerm_api_management_api", Reads(ReadName)),
			Example("content_type", "application/vnd.oai.openapi.components+json"), Example("components", `{"schemas":{"item":{"type":"object"}}}`),
		),
		Resource("azurerm_api_management_api_tag", SameWhen("api_id", sameAPI)),
		Resource("azurerm_api_management_api_tag_description", dropsRevision("api_tag_id")),
		Resource("azurerm_api_management_api_version_set", Example("versioning_scheme", "Segment")),
		Resource("azurerm_api_management_authorization_server", Ref("api_management_name", "azurerm_api_management", Reads(ReadName))),
		Resource("azurerm_api_management_backend", TwoVersions(), Sensitive("credentials.authorization.parameter", "credentials.header", "credentials.query")),
		Resource("azurerm_api_management_certificate", Ref("key_vault_secret_id", "azurerm_key_vault_certificate", Reads("secret_id"))),
		Resource("azurerm_api_management_custom_domain",
			InlineIn("azurerm_api_management", "hostname_configuration"), Unnamed(),
			Ref("developer_portal.key_vault_certificate_id", "azurerm_key_vault_certificate", Reads("versionless_secret_id")),
			Ref("gateway.key_vault_certificate_id", "azurerm_key_vault_certificate", Reads("versionless_secret_id")), formerCertificates("", "gateway"),
			Preexisting(),
		),
		Resource("azurerm_api_management_diagnostic", TwoVersions(), NameIn("identifier")),
		Resource("azurerm_api_management_email_template", Unnamed(), Preexisting()),
		Resource("azurerm_api_management_gateway", TwoVersions(), InInit("api_management_id")),
		Resource("azurerm_api_management_gateway_api",
			FullID("{gateway_id*}/apis/{api_id:apis}"), Ref("gateway_id", "azurerm_api_management_gateway"), dropsRevision("api_id"),
		),
		Resource("azurerm_api_management_gateway_certificate_authority"),
		Resource("azurerm_api_management_gateway_host_name_configuration"),
		Resource("azurerm_api_management_global_schema", NameIn("schema_id"), Example("value", `{"type":"object"}`)),
		Resource("azurerm_api_management_group"),
		Resource("azurerm_api_management_group_user",
			Unnamed(conventions.InGroup+"Microsoft.ApiManagement/service/{api_management_name}/groups/{group_name}/users/{user_id}"),
			Ref("api_management_name", "azurerm_api_management", Reads(ReadName)),
			Ref("group_name", "azurerm_api_management_group", Reads(ReadName)), Ref("user_id", "azurerm_api_management_user", Reads(ReadName)),
			NotInInit("resource_group_name"),
		),
		Resource("azurerm_api_management_identity_provider_aad", Kind("IdentityProviderAAD"), Unnamed()),
		Resource("azurerm_api_management_identity_provider_aadb2c", Kind("IdentityProviderAADB2C")),
		Resource("azurerm_api_management_identity_provider_facebook"),
		Resource("azurerm_api_management_identity_provider_google"),
		Resource("azurerm_api_management_identity_provider_microsoft"),
		Resource("azurerm_api_management_identity_provider_twitter"),
		Resource("azurerm_api_management_logger",
			TwoVersions(), Name(conventions.InGroup+"Microsoft.ApiManagement/service/{api_management_name}/loggers/{name}"),
			NotInInit("resource_group_name"),
			Example("application_insights.instrumentation_key", "11111111-1111-4111-8111-111111111111"),
		),
		Resource("azurerm_api_management_named_value", TwoVersions()),
		Resource("azurerm_api_management_notification_recipient_email", Unnamed()),
		Resource("azurerm_api_management_notification_recipient_user", Ref("user_id", "azurerm_api_management_user", Reads(ReadName))),
		Resource("azurerm_api_management_openid_connect_provider"),
		Resource("azurerm_api_management_policy", Unnamed(), Sensitive("xml_link"), Preexisting(), InAzureAt("{api_management_id*}"+ownPolicy)),
		Resource("azurerm_api_management_policy_fragment", Unnamed(), InInit("name")),
		Resource("azurerm_api_management_product", NameIn("product_id"), SentIfConfigured("subscriptions_limit"), takesSubscriptions),
		Resource("azurerm_api_management_product_api",
			Unnamed(conventions.InGroup+"Microsoft.ApiManagement/service/{api_management_name}/products/{product_id}/apis/{api_name}"),
			Ref("api_management_name", "azurerm_api_management", Reads(ReadName)), Ref("api_name", "azurerm_api_management_api", Reads(ReadName)),
			Ref("product_id", "azurerm_api_management_product", Reads(ReadName)), NotInInit("resource_group_name"), Refuses(revisionInName, "api_name"),
		),
		Resource("azurerm_api_management_product_group",
			Unnamed(conventions.InGroup+"Microsoft.ApiManagement/service/{api_management_name}/products/{product_id}/groups/{group_name}"),
			Ref("api_management_name", "azurerm_api_management", Reads(ReadName)),
			Ref("group_name", "azurerm_api_management_group", Reads(ReadName)), Ref("product_id", "azurerm_api_management_product", Reads(ReadName)),
			NotInInit("resource_group_name"),
		),
		Resource("azurerm_api_management_product_policy",
			Unnamed(), UnderParentsID(), Ref("api_management_name", "azurerm_api_management", Reads(ReadName)),
			Ref("product_id", "azurerm_api_management_product", Reads(ReadName)), Sensitive("xml_link"),
			InAzureAt(inService+"/products/{product_id}"+ownPolicy),
			examplePolicy,
		),
		Resource("azurerm_api_management_product_tag",
			FullID(), Ref("api_management_product_id", "azurerm_api_management_product", Reads(ReadName)),
			Ref("name", "azurerm_api_management_tag", Reads(ReadName)),
		),
		Resource("azurerm_api_management_redis_cache"),
		Resource("azurerm_api_management_standalone_gateway"),
		Resource("azurerm_api_management_subscription",
			Ref("api_management_name", "azurerm_api_management", Reads(ReadName)), Ref("user_id", "azurerm_api_management_user"),
			ShortID([]string{"subscription_id"}), Generated("subscription_id"), NotInInit("api_management_name", "resource_group_name"),
			SameWhen("api_id", sameAPI),
		),
		Resource("azurerm_api_management_tag"),
		Resource("azurerm_api_management_user", NameIn("user_id"), takesSubscriptions),
		Resource("azurerm_api_management_workspace"),
		Resource("azurerm_api_management_workspace_api_version_set", Example("versioning_scheme", "Segment")),
		Resource("azurerm_api_management_workspace_certificate"),
		Resource("azurerm_api_management_workspace_named_value"),
		Resource("azurerm_api_management_workspace_policy", Sensitive("xml_link")),
		Resource("azurerm_api_management_workspace_policy_fragment"),
	}
}

// formerCertificates accepts key_vault_id in each sort of host name. The two resources name the gateway's differently.
func formerCertificates(in, gateway string) Option {
	var options []Option
	for _, host := range []string{gateway, "developer_portal", "management", "portal", "scm"} {
		options = append(options, Renamed(in+host+".key_vault_id", in+host+".key_vault_certificate_id"))
	}
	return All(options...)
}

var examplePolicy = Example("xml_content", "<policies><inbound><base /></inbound></policies>")
