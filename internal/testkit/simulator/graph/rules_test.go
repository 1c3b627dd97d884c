package graph

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	bad       = "400 Request_BadRequest"
	missing   = "404 Request_ResourceNotFound"
	duplicate = "409 Request_MultipleObjectsWithSameKeyValue"
)

func TestRefusals(t *testing.T) {
	const (
		credentials = "/applications/{app}/federatedIdentityCredentials"
		assignments = "/servicePrincipals/{sp}/appRoleAssignedTo"
		flexible    = `"claimsMatchingExpression":{"value":"x","languageVersion":1}`
		untrusted   = "400 InvalidFederatedIdentityCredentialValue"
		grant       = `{"clientId":"{sp}","resourceId":"{sp}","consentType":"AllPrincipals"}`
		activation  = `{"roleTemplateId":"fe930be7-5e62-47db-91af-98c3a49a38b1"}`
		role        = `{"principalId":"{user}","roleDefinitionId":"fe930be7-5e62-47db-91af-98c3a49a38b1","directoryScopeId":"/"}`
		scoped      = `{"roleId":"{role}","roleMemberInfo":{"id":"{user}"}}`
	)
	credential := func(name, more string) string {
		return `{"name":"` + name + `","issuer":"https://i","audiences":["a"],` + more + `}`
	}
	assignment := func(principal, role string) string {
		return `{"resourceId":"{sp}","principalId":"` + principal + `","appRoleId":"` + role + `"}`
	}
	for _, tc := range []struct{ reason, method, path, body, want string }{
		{"an unknown ID", "GET", "/applications/{absent}", "", missing},
		{"an ID of another type", "GET", "/groups/{app}", "", missing},
		{"an ID that is no GUID", "GET", "/applications/x", "", bad},
		{"an unknown collection", "GET", "/devices", "", "400 NotSimulated"},
		{"an unknown query option", "GET", "/groups?$expand=members", "", "400 NotSimulated"},
		{"a page that is too long", "GET", "/groups?$top=1000", "", "400 Request_UnsupportedQuery"},
		{"a body that is no JSON", "POST", "/applications", "{", "400 BadRequest"},
		{"a missing name", "POST", "/applications", `{}`, bad},
		{"a taken URI", "POST", "/applications", `{"displayName":"b","identifierUris":["API://one"]}`, bad},
		{"a dropped role that is enabled", "PATCH", "/applications/{app}", `{"appRoles":[]}`, "400 CannotDeleteOrUpdateEnabledEntitlement"},
		{"a password in an update", "PATCH", "/applications/{app}", `{"passwordCredentials":[{}]}`, bad},
		{"an expired password", "POST", "/applications/{app}/addPassword", `{"passwordCredential":{"endDateTime":"2001-01-01T00:00:00Z"}}`, bad},
		{"an unknown password", "POST", "/applications/{app}/removePassword", `{"keyId":"{absent}"}`, bad},
		{"a key that is no certificate", "PATCH", "/applications/{app}", `{"keyCredentials":[{"key":"AAAA"}]}`, "400 KeyCredentialsInvalidValue"},
		{"a taken credential name", "POST", credentials, credential("main", `"subject":"t"`), duplicate},
		{"a taken issuer and subject", "POST", credentials, credential("other", `"subject":"s"`), untrusted},
		{"a subject and an expression", "POST", "/beta" + credentials, credential("other", `"subject":"t",`+flexible), untrusted},
		{"an expression outside beta", "POST", credentials, credential("other", flexible), bad},
		{"a renamed credential", "PATCH", credentials + "/main", `{"name":"other"}`, bad},
		{"a second principal", "POST", "/servicePrincipals", `{"appId":"{appId}"}`, duplicate},
		{"a principal without an application", "POST", "/servicePrincipals", `{"appId":"{absent}"}`, bad},
		{"a signing certificate without CN=", "POST", "/servicePrincipals/{sp}/addTokenSigningCertificate", `{"displayName":"x"}`, bad},
		{"a repeated assignment", "POST", assignments, assignment("{user}", "{absent}"), bad},
		{"an undeclared role", "POST", assignments, assignment("{group}", "{app}"), bad},
		{"an unknown assignee", "POST", assignments, assignment("{absent}", "{absent}"), missing},
		{"a repeated grant", "POST", "/oauth2PermissionGrants", grant, duplicate},
		{"a user's grant without a user", "POST", "/oauth2PermissionGrants", strings.Replace(grant, "AllPrincipals", "Principal", 1), bad},
		{"a taken user name", "POST", "/users", user("ANN@example.com", "Pass-word"), bad},
		{"an unverified domain", "POST", "/users", user("bob@example.org", "Pass-word"), bad},
		{"no password", "POST", "/users", user("bob@example.com", ""), bad},
		{"a weak password", "POST", "/users", user("bob@example.com", "password1"), bad},
		{"no manager", "GET", "/users/{user}/manager", "", missing},
		{"a repeated member", "POST", "/groups/{group}/members/$ref", ref("sp"), bad},
		{"an unknown member", "POST", "/groups/{group}/members/$ref", ref("absent"), missing},
		{"a reference that is no URL", "POST", "/groups/{group}/members/$ref", `{"@odata.id":"{user}"}`, bad},
		{"a group as an owner", "POST", "/applications/{app}/owners/$ref", ref("group"), bad},
		{"a group's last owner", "DELETE", "/groups/{group}/owners/{user}/$ref", "", bad},
		{"an unknown binding", "POST", "/groups", group(`"owners@odata.bind":["` + objectURL + `{absent}"]`), missing},
		{"too many bindings", "POST", "/groups", group(`"members@odata.bind":[` + strings.Repeat(`"`+objectURL+`{absent}",`, 20) + `""]`), bad},
		{"a mailbox setting in a create", "POST", "/groups", group(`"hideFromAddressLists":true`), bad},
		{"a distribution list", "POST", "/groups", group(`"mailEnabled":true`), bad},
		{"a taken mail nickname", "POST", "/groups", group(`"groupTypes":["Unified"]`), bad},
		{"a role that is active", "POST", "/directoryRoles", activation, bad},
		{"a deleted role", "DELETE", "/directoryRoles/{role}", "", "405 Request_BadRequest"},
		{"a changed built-in role", "PATCH", "/" + roleDefinitions + "/fe930be7-5e62-47db-91af-98c3a49a38b1", `{}`, bad},
		{"a repeated role assignment", "POST", "/roleManagement/directory/roleAssignments", role, bad},
		{"a repeated scoped role", "POST", "/beta/administrativeUnits/{unit}/scopedRoleMembers", scoped, bad},
		{"a location without a type", "POST", "/identity/conditionalAccess/namedLocations", `{"displayName":"x"}`, bad},
		{"a package without a catalog", "POST", "/beta/" + accessPackages, `{"displayName":"x"}`, bad},
		{"a package in an unknown catalog", "POST", "/beta/" + accessPackages, `{"displayName":"x","accessPackageCatalog":{"id":"{absent}"}}`, missing},
		{"a catalog with a package", "DELETE", "/beta/" + catalogs + "/{catalog}", "", bad},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			c := start(t)
			c.create("credential", credentials, credential("main", `"subject":"s"`))
			c.create("flexible", "/beta"+credentials, credential("flexible", flexible))
			c.create("assignment", assignments, assignment("{user}", "{absent}"))
			c.create("grant", "/oauth2PermissionGrants", grant)
			c.create("unified", "/groups", group(`"groupTypes":["Unified"]`))
			c.create("role", "/directoryRoles", activation)
			c.create("roleAssignment", "/roleManagement/directory/roleAssignments", role)
			c.create("unit", "/directory/administrativeUnits", `{"displayName":"x"}`)
			c.create("scoped", "/directory/administrativeUnits/{unit}/scopedRoleMembers", scoped)
			c.create("catalog", "/beta/"+catalogs, `{"displayName":"x"}`)
			c.create("package", "/beta/"+accessPackages, `{"displayName":"x","catalogId":"{catalog}"}`)
			before := fmt.Sprint(c.Paths(), c.get("/applications/{app}"))
			c.want(tc.want, tc.method, tc.path, tc.body)
			c.equal("the directory after a refusal", fmt.Sprint(c.Paths(), c.get("/applications/{app}")), before)
		})
	}
}

func TestAPatchMergesAndReachesThePrincipal(t *testing.T) {
	c := start(t)
	c.want("204", "PATCH", "/applications/{app}", `{"web":{"logoutUrl":"https://out"},"notes":"n"}`)
	c.want("204", "PATCH", "/APPLICATIONS/"+strings.ToUpper(c.names["app"]), `{"web":{"redirectUris":["https://in"]},"notes":null,"displayName":"b","appId":"x"}`)
	app, sp := c.get("/applications/{app}"), c.get("/servicePrincipals/{sp}")
	c.equal("application", []any{app["id"], app["appId"], app["notes"], app.Get("web.logoutUrl"), app["signInAudience"]}, "[{app} {appId} <nil> https://out AzureADMyOrg]")
	c.equal("principal", []any{sp["displayName"], sp["replyUrls"], sp["servicePrincipalNames"]}, "[b [https://in] [api://one {appId}]]")
}

func TestASecretIsShownOnce(t *testing.T) {
	c := start(t)
	created := c.create("other", "/applications", `{"displayName":"b","passwordCredentials":[{"displayName":"first"}]}`).Objects(passwords)[0]
	added := c.want("200", "POST", "/applications/{other}/addPassword", `{}`)
	c.equal("lengths", []int{len(created.Text("secretText")), len(added.Text("secretText"))}, "[40 40]")
	c.want("204", "POST", "/applications/{other}/removePassword", `{"keyId":"`+added.Text("keyId")+`"}`)
	left := c.get("/applications/{other}").Objects(passwords)
	c.equal("what is left", []any{len(left), left[0]["secretText"], left[0]["hint"]}, "[1 <nil> "+created.Text("secretText")[:3]+"]")
	c.equal("a user's password", c.get("/beta/users/ann@example.com")["passwordProfile"], "<nil>")
}

func TestAKeyIsWithheldButKept(t *testing.T) {
	c := start(t)
	key := c.want("200", "POST", "/servicePrincipals/{sp}/addTokenSigningCertificate", `{"displayName":"CN=signer"}`).Text("key")
	sp := c.get("/servicePrincipals/{sp}")
	c.equal("the principal's credentials", []int{len(sp.Objects(keys)), len(sp.Objects(passwords))}, "[2 1]")

	c.want("204", "PATCH", "/applications/{app}", `{"keyCredentials":[{"type":"AsymmetricX509Cert","usage":"Verify","key":"`+key+`"}]}`)
	read := c.get("/applications/{app}")
	credential := read.Objects(keys)[0]
	thumbprint, _ := base64.StdEncoding.DecodeString(credential.Text("customKeyIdentifier"))
	c.equal("a plain read", []any{credential["key"], credential["displayName"], len(thumbprint)}, "[<nil> CN=signer 20]")
	c.want("204", "PATCH", "/applications/{app}", string(arm.OK(read).Body))
	c.equal("a selecting read", c.get("/applications/{app}?$select=keyCredentials").Objects(keys)[0]["key"], key)
}

func TestLogo(t *testing.T) {
	c := start(t)
	c.want(missing, "GET", "/applications/{app}/logo", "")
	c.want("204", "PUT", "/applications/{app}/logo", `{"stands":"for an image"}`)
	c.equal("logo", c.get("/applications/{app}/logo")["stands"], "for an image")
	c.equal("it has a URL", c.get("/applications/{app}").Text("info.logoUrl") != "", "true")
}

func TestLinks(t *testing.T) {
	c := start(t)
	c.create("unit", "/directory/administrativeUnits", `{"displayName":"x"}`)
	c.create("outer", "/directory/administrativeUnits/{unit}/members", group(`"@odata.type":"#microsoft.graph.group"`))
	c.want("204", "POST", "/groups/{outer}/members/$ref", ref("group"))
	c.lists("/groups/{outer}/memberOf", "{unit}")
	c.lists("/groups/{outer}/transitiveMembers", "{sp} {group}")
	c.lists("/users/{user}/ownedObjects", "{group}")
	c.equal("type", typeOf(c.get("/groups/{group}/owners").Objects("value")[0]), "#microsoft.graph.user")
	c.want("204", "DELETE", "/groups/{outer}/members/{group}/$ref", "")
	c.lists("/groups/{group}/memberOf", "")

	c.names["guest"] = c.create("invitation", "/invitations", `{"invitedUserEmailAddress":"g@example.org","inviteRedirectUrl":"https://x"}`).Text("invitedUser.id")
	c.want("204", "PUT", "/users/{guest}/manager/$ref", ref("user"))
	c.equal("manager", c.get("/users/g_example.org#EXT#@example.onmicrosoft.com/manager")["id"], "{user}")
	c.want("204", "DELETE", "/users/{guest}/manager/$ref", "")
	c.want(missing, "GET", "/users/{guest}/manager", "")
}

func TestADeleteTakesWhatDependsOnIt(t *testing.T) {
	c := start(t)
	c.create("credential", "/applications/{app}/federatedIdentityCredentials", `{"name":"n","issuer":"i","subject":"s","audiences":["a"]}`)
	c.create("grant", "/oauth2PermissionGrants", `{"clientId":"{sp}","resourceId":"{sp}","consentType":"AllPrincipals"}`)
	c.want("204", "DELETE", "/applications/{app}", "")
	c.equal("what is left", c.Paths(), "[/groups/{group} /users/{user}]")
	c.lists("/groups/{group}/members", "")
}
