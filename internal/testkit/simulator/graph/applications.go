package graph

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	applications = "applications"

	maxFederatedCredentials = 20
)

func applicationRows() []*collection {
	return []*collection{{
		path: applications, kind: "application", inDirectory: true, created: "createdDateTime",
		required: []string{"displayName"},
		readOnly: []string{"appId", "publisherDomain", "info.logoUrl", "applicationTemplateId"},
		defaults: withNulls(`{
			"signInAudience": "AzureADMyOrg", "publisherDomain": "`+initialDomain+`", "oauth2RequirePostResponse": false,
			"addIns": [], "appRoles": [], "identifierUris": [], "keyCredentials": [], "passwordCredentials": [], "requiredResourceAccess": [], "tags": [],
			"api": {"knownClientApplications": [], "oauth2PermissionScopes": [], "preAuthorizedApplications": []},
			"parentalControlSettings": {"countriesBlockedForMinors": [], "legalAgeGroupRule": "Allow"},
			"publicClient": {"redirectUris": []}, "spa": {"redirectUris": []},
			"web": {"redirectUris": [], "implicitGrantSettings": {"enableAccessTokenIssuance": false, "enableIdTokenIssuance": false}}
		}`, `api.acceptMappedClaims api.requestedAccessTokenVersion applicationTemplateId defaultRedirectUri deletedDateTime description
			disabledByMicrosoftStatus groupMembershipClaims info.logoUrl info.marketingUrl info.privacyStatementUrl info.supportUrl
			info.termsOfServiceUrl isDeviceOnlyAuthSupported isFallbackPublicClient notes optionalClaims samlMetadataUrl
			serviceManagementReference tokenEncryptionKeyId web.homePageUrl web.logoutUrl`),
		links: []link{ownersLink()},
		actions: map[string]action{
			"POST addPassword": addPassword, "POST removePassword": removePassword, "PUT logo": putLogo, "GET logo": getLogo,
		},
		prepare: prepareApplication,
		stored: func(w *write) {
			if principal := w.with(servicePrincipals, "appId", w.body.Text("appId")); principal != nil {
				inherit(principal.body, w.body)
			}
		},
	}, {
		path: applications + "/*/federatedIdentityCredentials", kind: "federatedIdentityCredential", alternateKey: "name",
		required: []string{"name", "issuer", "audiences"}, immutable: []string{"name"}, betaOnly: []string{"claimsMatchingExpression"},
		defaults: withNulls(`{}`, "claimsMatchingExpression description subject"),
		prepare:  prepareFederatedCredential,
	}}
}

func prepareApplication(w *write) *arm.Error {
	w.body.Default("appId", uuid.NewString())
	for _, uri := range w.body.Texts("identifierUris") {
		if slices.ContainsFunc(w.siblings(), func(o *object) bool { return containsFold(o.body.Texts("identifierUris"), uri) }) {
			return taken("identifierUris")
		}
	}
	for _, role := range w.body.Objects("appRoles") {
		role.Fill(arm.Object{"isEnabled": true, "origin": "Application"})
	}
	return cmp.Or(keepsEnabled(w, "appRoles"), keepsEnabled(w, "api.oauth2PermissionScopes"), prepareKeys(w), preparePasswords(w))
}

// keepsEnabled refuses to drop a role or scope that an earlier write hasn't disabled.
func keepsEnabled(w *write, list string) *arm.Error {
	for _, old := range w.old.Objects(list) {
		if old.Bool("isEnabled") && item(w.body, list, "id", old.Text("id")) == nil {
			return arm.Errorf(http.StatusBadRequest, "CannotDeleteOrUpdateEnabledEntitlement", "Permission (scope or role) cannot be deleted or updated unless disabled first.")
		}
	}
	return nil
}

// item returns the first object in a list whose property has a text, or nil.
func item(body arm.Object, list, property, text string) arm.Object {
	for _, o := range body.Objects(list) {
		if strings.EqualFold(o.Text(property), text) {
			return o
		}
	}
	return nil
}

func putLogo(c *call, o *object) (*arm.Reply, *arm.Error) {
	o.logo = &arm.Reply{Status: http.StatusOK, Header: http.Header{"Content-Type": {c.ContentType}}, Body: c.Body}
	o.body.Set("info.logoUrl", "https://images.simulator.test/"+o.id+"/logo")
	return noContent(nil)
}

func getLogo(_ *call, o *object) (*arm.Reply, *arm.Error) {
	if o.logo == nil {
		return nil, notFound("logo")
	}
	return o.logo, nil
}

func prepareFederatedCredential(w *write) *arm.Error {
	invalid := func(message string) *arm.Error {
		return arm.Errorf(http.StatusBadRequest, "InvalidFederatedIdentityCredentialValue", "%s", message)
	}
	// Unlike other texts in the directory, these are compared in their letter case.
	sameTrust := func(o *object) bool {
		return !slices.ContainsFunc([]string{"issuer", "subject", "claimsMatchingExpression.value"}, func(name string) bool {
			return o.body.Text(name) != w.body.Text(name)
		})
	}
	switch {
	case w.duplicates("name"):
		return conflict("FederatedIdentityCredential with name %s already exists.", w.body.Text("name"))
	case (w.body.Text("subject") == "") == (w.body.Text("claimsMatchingExpression.value") == ""):
		return invalid("Exactly one of subject and claimsMatchingExpression must be set.")
	case len(w.body.Texts("audiences")) != 1:
		return invalid("Federated identity credentials must have exactly one audience.")
	case slices.ContainsFunc(w.siblings(), sameTrust):
		return invalid("The combination of issuer and subject must be unique for the application.")
	case len(w.siblings()) >= maxFederatedCredentials:
		return badRequest("An application can have at most %d federated identity credentials.", maxFederatedCredentials)
	}
	return nil
}
