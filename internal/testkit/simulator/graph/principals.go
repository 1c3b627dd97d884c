package graph

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	servicePrincipals = "servicePrincipals"

	graphAppID = "00000003-0000-0000-c000-000000000000"
)

// principalTypes are the names that assignments give to the collections whose objects can be granted something.
var principalTypes = map[string]string{users: "User", groups: "Group", servicePrincipals: "ServicePrincipal"}

func principalRows() []*collection {
	return []*collection{{
		path: directoryObjects, inDirectory: true, refuses: []string{"POST", "PATCH"},
	}, {
		path: servicePrincipals, kind: "servicePrincipal", inDirectory: true, created: "createdDateTime",
		required: []string{"appId"}, immutable: []string{"appId"}, readOnly: []string{"appOwnerOrganizationId", "servicePrincipalType"},
		betaOnly: []string{"samlMetadataUrl"},
		defaults: withNulls(`{
			"accountEnabled": true, "appRoleAssignmentRequired": false, "servicePrincipalType": "Application",
			"addIns": [], "alternativeNames": [], "appRoles": [], "keyCredentials": [], "notificationEmailAddresses": [],
			"oauth2PermissionScopes": [], "passwordCredentials": [], "replyUrls": [], "servicePrincipalNames": [], "tags": []
		}`, `applicationTemplateId deletedDateTime description homepage loginUrl logoutUrl notes preferredSingleSignOnMode
			preferredTokenSigningKeyThumbprint samlMetadataUrl samlSingleSignOnSettings tokenEncryptionKeyId`),
		links: []link{ownersLink(), {name: "claimsMappingPolicies", to: []string{claimsMappingPolicies}}},
		actions: map[string]action{
			"POST addPassword": addPassword, "POST removePassword": removePassword, "POST addTokenSigningCertificate": addTokenSigningCertificate,
		},
		builtIn: graphPrincipal, prepare: preparePrincipal,
	}, {
		path: servicePrincipals + "/*/appRoleAssignedTo", kind: "appRoleAssignment", newID: opaqueID, created: "createdDateTime",
		refuses: []string{"PATCH"}, required: []string{"principalId", "resourceId", "appRoleId"}, references: []string{"principalId", "resourceId"},
		prepare: prepareAppRoleAssignment,
	}, {
		path: "oauth2PermissionGrants", kind: "oAuth2PermissionGrant", newID: opaqueID,
		required: []string{"clientId", "consentType", "resourceId"}, references: []string{"clientId", "resourceId", "principalId"},
		immutable: []string{"clientId", "consentType", "resourceId", "principalId"},
		defaults:  withNulls(`{}`, "principalId scope"),
		prepare:   prepareGrant,
	}}
}

// graphPrincipal is Graph's own service principal, with a few of its permissions.
func graphPrincipal() []arm.Object {
	role := func(id, value string) arm.Object {
		return arm.Object{"id": id, "value": value, "displayName": value, "description": value, "isEnabled": true, "allowedMemberTypes": []string{"Application"}}
	}
	scope := func(id, value string) arm.Object {
		return arm.Object{"id": id, "value": value, "isEnabled": true, "type": "User"}
	}
	return []arm.Object{{
		"appId": graphAppID, "displayName": "Microsoft Graph", "appDisplayName": "Microsoft Graph", "signInAudience": "AzureADMultipleOrgs",
		"servicePrincipalNames": []string{graphAppID, "https://graph.microsoft.com"},
		"appRoles": []arm.Object{
			role("1bfefb4e-e0b5-418b-a88f-73c46d2cc8e9", "Application.ReadWrite.All"),
			role("7ab1d382-f21e-4acd-a863-ba3e13f7da61", "Directory.Read.All"),
			role("df021288-bdef-4463-88db-98f22de89214", "User.Read.All"),
		},
		"oauth2PermissionScopes": []arm.Object{
			scope("37f7f235-527c-4136-accd-4a02d197296e", "openid"),
			scope("e1fe6dd8-ba31-4d61-89e7-88639da4683d", "User.Read"),
		},
	}}
}

// Register gives a principal that can sign in a service principal in its tenant, under its object ID.
func (s *Service) Register(p arm.Caller) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.register(p)
}

func (s *Service) register(p arm.Caller) {
	d := s.directoryOf(p.TenantID)
	if d.registered[p.ObjectID] {
		return
	}
	d.registered[p.ObjectID] = true
	if other := d.with(servicePrincipals, "appId", p.ClientID); other != nil {
		if !other.builtIn {
			return
		}
		d.remove(other)
	}
	d.plant(s.collection(servicePrincipals), arm.Object{
		"id": p.ObjectID, "appId": p.ClientID, "displayName": p.ClientID, "appDisplayName": p.ClientID,
		"appOwnerOrganizationId": d.tenant, "servicePrincipalNames": []string{p.ClientID}, "signInAudience": "AzureADMyOrg",
	})
}

// PrincipalType returns "User", "Group" or "ServicePrincipal" for an object of a tenant, and otherwise "".
func (s *Service) PrincipalType(tenant, id string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if o := s.directoryOf(tenant).get(directoryObjects, id); o != nil {
		return principalTypes[o.row.path]
	}
	return ""
}

func preparePrincipal(w *write) *arm.Error {
	appID := w.body.Text("appId")
	application := w.with(applications, "appId", appID)
	if w.old == nil {
		if w.duplicates("appId") {
			return conflict("The service principal cannot be created, updated, or restored because the service principal name %s is already in use.", appID)
		}
		if !w.visible(application) {
			return badRequest("The appId '%s' of the service principal does not reference a valid application object.", appID)
		}
		w.object.needs = []*object{application}
		w.body.Set("appOwnerOrganizationId", w.tenant)
	}
	if application != nil {
		inherit(w.body, application.body)
	}
	return cmp.Or(prepareKeys(w), preparePasswords(w))
}

// inherit copies what a service principal shows of its application.
func inherit(principal, application arm.Object) {
	for to, from := range map[string]string{
		"appId": "appId", "displayName": "displayName", "appDisplayName": "displayName", "appDescription": "description",
		"appRoles": "appRoles", "oauth2PermissionScopes": "api.oauth2PermissionScopes", "signInAudience": "signInAudience",
		"homepage": "web.homePageUrl", "logoutUrl": "web.logoutUrl", "info": "info",
	} {
		principal.Set(to, application.Get(from))
	}
	principal.Set("servicePrincipalNames", append(application.Texts("identifierUris"), application.Text("appId")))
	principal.Set("replyUrls", append(application.Texts("web.redirectUris"), slices.Concat(application.Texts("spa.redirectUris"), application.Texts("publicClient.redirectUris"))...))
	for _, tag := range application.Texts("tags") {
		if tags := principal.Texts("tags"); !slices.Contains(tags, tag) {
			principal.Set("tags", append(tags, tag))
		}
	}
}

func prepareAppRoleAssignment(w *write) *arm.Error {
	resource, principal, role := w.object.parent, w.get(directoryObjects, w.body.Text("principalId")), w.body.Text("appRoleId")
	switch {
	case principal == nil || principalTypes[principal.row.path] == "" || !strings.EqualFold(w.body.Text("resourceId"), resource.id):
		return badRequest("One or more properties are invalid.")
	// The nil GUID assigns a principal to an application without any particular role.
	case role != uuid.Nil.String() && item(resource.body, "appRoles", "id", role) == nil:
		return badRequest("Permission being assigned was not found on application")
	case w.duplicates("principalId", "appRoleId"):
		return badRequest("Permission being assigned already exists on the object")
	}
	w.body.Set("principalType", principalTypes[principal.row.path])
	w.body.Set("principalDisplayName", principal.body["displayName"])
	w.body.Set("resourceDisplayName", resource.body["displayName"])
	return nil
}

func prepareGrant(w *write) *arm.Error {
	switch consent := w.body.Text("consentType"); {
	case consent != "Principal" && consent != "AllPrincipals", (consent == "Principal") != (w.body.Text("principalId") != ""):
		return badRequest("The consentType must be 'Principal' with a principalId, or 'AllPrincipals' without.")
	case w.duplicates("clientId", "resourceId", "principalId"):
		return conflict("Permission entry already exists.")
	}
	return nil
}

// opaqueID returns an ID of the sort that assignments and grants have, which is no GUID.
func opaqueID(arm.Object) string {
	data := make([]byte, 32)
	_, _ = rand.Read(data) // It never fails.
	return base64.RawURLEncoding.EncodeToString(data)
}
