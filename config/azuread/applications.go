package azuread

import (
	"encoding/base64"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

const application = "azuread_application"

func applications() []Declaration {
	inApplications := pathIn("/applications/", "application_id")
	ofApplication := All(Ref("application_id", application, Reads(ReadName)), inApplications)
	clientID := Reads("client_id")
	withPrincipal := Anchors("client_id")
	// Those of both forms share one collection.
	federated := func(version, id string) Option {
		return All(ofApplication, AssignedID(), caselessID, described, Example("issuer", "https://token.example.com"),
			search{in: "/applications/{application_id}/federatedIdentityCredentials", version: version, filter: [][2]string{{"name", "display_name"}}, id: id}.option())
	}
	return []Declaration{
		Resource("azuread_application", In("applications", "Application"), TwoVersions(), AssignedAfter("/applications/"), renamed("an application"), withPrincipal,
			Ref("api.known_client_applications", application, clientID), OneOf("", "tags", "feature_tags"), Harmless("terms_of_service_url"),
			GivenOnce("password.value", Always), NotReturned("logo_image"), ExampleUpdate("notes", "Updated"),
		),
		Resource("azuread_application_registration", In("applications", "Registration"), AssignedAfter("/applications/"), named("an application"), withPrincipal,
			Harmless("terms_of_service_url"), described,
		),
		Resource("azuread_application_from_template", In("applications", "FromTemplate"), AssignedID(), named("an application"),
			Example("template_id", exampleID), ExampleUpdate("display_name", "Updated"),
		),
		Resource("azuread_application_api_access", In("applications", "APIAccess"), ofApplication, FullID("{application_id*}/apiAccess/{api_client_id}"),
			InlineIn(application, "required_resource_access", "resource_app_id=api_client_id"), Ref("api_client_id", application, clientID),
			Example("api_client_id", "00000003-0000-0000-c000-000000000000"), Example("role_ids", exampleID), ExampleUpdate("scope_ids", []any{exampleID}),
		),
		Resource("azuread_application_app_role", In("applications", "AppRole"), ofApplication, FullID("{application_id*}/appRoles/{role_id}"),
			InlineIn(application, "app_role", "id=role_id"), Example("role_id", exampleID), Example("allowed_member_types", "User"), described,
		),
		Resource("azuread_application_permission_scope", In("applications", "PermissionScope"), ofApplication, FullID("{application_id*}/permissionScopes/{scope_id}"),
			InlineIn(application, "api.oauth2_permission_scope", "id=scope_id"), Example("scope_id", exampleID), ExampleUpdate("admin_consent_description", "Updated"),
		),
		Resource("azuread_application_identifier_uri", In("applications", "IdentifierURI"), ofApplication, FullID("{application_id*}/identifierUris/{identifier_uri}"),
			SpeltInID("identifier_uri", func(uri string) string { return base64.StdEncoding.EncodeToString([]byte(uri)) }),
			InlineIn(application, "identifier_uris", "=identifier_uri"), Example("identifier_uri", "api://example"),
		),
		Resource("azuread_application_known_clients", In("applications", "KnownClients"), Plural("knownclients"), ofApplication, FullID("{application_id*}/knownClients"),
			ExistsWhile(has("known_client_ids")), InlineIn(application, "api.known_client_applications"),
			Ref("known_client_ids", application, clientID), Example("known_client_ids", Second(nil)),
		),
		Resource("azuread_application_fallback_public_client", In("applications", "FallbackPublicClient"), ofApplication, FullID("{application_id*}/fallbackPublicClient"),
			Preexisting(), InlineIn(application, "fallback_public_client_enabled"), Example("enabled", true),
		),
		Resource("azuread_application_optional_claims", In("applications", "OptionalClaims"), Plural("optionalclaims"), ofApplication, FullID("{application_id*}"),
			InlineIn(application, "optional_claims"), Example("id_token.name", "email"), ExampleUpdate("access_token", []any{map[string]any{"name": "email"}}),
		),
		Resource("azuread_application_redirect_uris", In("applications", "RedirectURIs"), Plural("redirecturis"), ofApplication, FullID("{application_id*}/redirectUris/{type}"),
			PutBackBy(application), Example("type", "Web"), Example("redirect_uris", "https://example.com/in"), ExampleUpdate("redirect_uris", []any{"https://example.org/in"}),
		),
		Resource("azuread_application_owner", In("applications", "Owner"), ofApplication, FullID("{application_id*}/owners/{owner_object_id}"),
			InlineIn(application, "owners", "=owner_object_id"), objectID("owner_object_id", user),
		),
		Resource("azuread_application_pre_authorized", In("applications", "PreAuthorized"), Plural("preauthorizeds"), ofApplication, caselessID,
			FullID("{application_id:applications}/preAuthorizedApplication/{authorized_client_id}"), PutBackBy(application),
			Ref("authorized_client_id", application, clientID), Example("authorized_client_id", Second(nil)), Example("permission_ids", exampleID),
			ExampleOf(application, "api.oauth2_permission_scope", []any{map[string]any{
				"id": exampleID, "value": "read", "admin_consent_description": "Read", "admin_consent_display_name": "Read",
			}}),
		),
		Resource("azuread_application_certificate", In("applications", "Certificate"), Ref("application_id", application), inApplications,
			FullID("{application_id:applications}/certificate/{key_id}"), certificate, Hooked("gone-with-parent"),
		),
		Resource("azuread_application_password", In("applications", "Password"), ofApplication, password),
		Resource("azuread_application_federated_identity_credential", In("applications", "FederatedIdentityCredential"),
			federated("v1.0", "{application_id}/federatedIdentityCredential/"), Example("audiences", "api://AzureADTokenExchange"),
		),
		Resource("azuread_application_flexible_federated_identity_credential", In("applications", "FlexibleFederatedIdentityCredential"),
			federated("beta", ""), Example("audience", "api://AzureADTokenExchange"), Example("claims_matching_expression", "claims['sub'] matches 'repo:example/*'"),
		),
	}
}
