package e2e

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

var withEntra = sandbox.Options{Members: []string{family.Entra}, Provider: sandbox.ProviderOptions{Flags: []string{"--debug"}}}

// entra applies a namespaced object of one of provider-azuread's services. More is the rest of its spec.
func (e *env) entra(service, kind, name, forProvider string, more ...string) *object {
	e.t.Helper()
	return e.apply(`{apiVersion: %s.azuread.m.upbound.io/v1beta1, kind: %s, metadata: {name: %s}, spec: {forProvider: {%s}, %s}}`,
		service, kind, name, forProvider, strings.Join(more, ", "))
}

func (e *env) application(forProvider string, more ...string) *object {
	e.t.Helper()
	return e.entra("applications", "Application", "app", "displayName: $NAME, "+forProvider, more...)
}

// inGraph creates an object as an outsider would, and returns its path.
func (e *env) inGraph(collection, body string, args ...any) string {
	e.t.Helper()
	made, err := e.Azure.Post(collection, "", e.parse(body, args...))
	must(e.t, err)
	return collection + "/" + values.String(made, "id")
}

// posts counts the env's requests to add to a collection.
func (e *env) posts(collection string) int {
	return len(slices.DeleteFunc(e.azureWrites(), func(c simulator.Call) bool {
		return c.Method != http.MethodPost || !strings.HasSuffix(c.Path, collection)
	}))
}

// entraConfig applies a configuration of provider-azuread's own kind, whose credentials name no subscription.
func (e *env) entraConfig(in scope, c simulator.Credentials) *object {
	e.t.Helper()
	name := "entra-" + c.ClientID
	e.setSecret(name, "credentials", fmt.Sprintf(`{"clientId": %q, "clientSecret": %q, "tenantId": %q}`, c.ClientID, c.ClientSecret, c.TenantID))
	return e.apply(`{apiVersion: %s/v1beta1, kind: %s, metadata: {name: $NAME}, spec: {metadataHost: %q, credentials: {source: Secret, secretRef: {namespace: $NAME, name: %s, key: credentials}}}}`,
		family.Group(family.Entra, bool(in)), e.ownConfig(in).gvk.Kind, e.Azure.Host(), name)
}

func TestEntra(t *testing.T) {
	e := private(t, withEntra)
	for name, test := range map[string]func(*env){
		"a refused create shows until it is allowed":            aRefusedCreateShows,
		"the family's configuration stands in":                  theFamilysConfigurationStandsIn,
		"a configuration of its own kind prevails":              anOwnConfigurationPrevails,
		"a ServiceAccount signs in":                             entraSignsInAsAServiceAccount,
		"another tenant is no reason to create again":           anotherTenantIsRefused,
		"a password reaches its Secret, and nothing else":       aPasswordReachesItsSecret,
		"an application's own password is made once":            anInlinePasswordIsMadeOnce,
		"a 404 after a create is no reason to create again":     aLaggingReadCreatesNothing,
		"a first read that lags loses no ID":                    aLaggingFirstReadLosesNoID,
		"a 5xx for a create is no reason to repeat it":          anUnclearAnswerCreatesNoSecond,
		"a policy keeps a filter that azuread lacks":            aPolicyKeepsItsFilter,
		"an update keeps what the spec does not set":            anUpdateKeepsTheRest,
		"an edit replaces nothing":                              anEditReplacesNothing,
		"a namesake is not adopted, and a bare ID is":           onlyAnIDAdopts,
		"a protected principal keeps its application":           aProtectedPrincipalKeepsItsApplication,
		"a parent's list spares its children":                   aListSparesChildren,
		"an invitation takes no user over":                      anInvitationTakesNoUser,
		"a certificate's deletion removes no other certificate": aDeletionSparesOtherCertificates,
	} {
		e.run(name, test)
	}
}

func aRefusedCreateShows(e *env) {
	const code = "Authorization_RequestDenied"
	allow := e.inject(simulator.Fault{Method: http.MethodPost, Path: "/applications", Status: http.StatusForbidden, Code: code})
	app := e.application("")
	app.waitFailure(failure.AzureRefused, `cannot create Application "app": 403 `+code, "Microsoft Graph permission")
	refused := e.azureWrites()[0].Time
	if shown := app.get().GetCondition(xpv2.TypeSynced).LastTransitionTime; shown.Sub(refused) > 10*time.Second {
		e.t.Errorf("the refusal of %s showed at %s", refused, shown)
	}
	states := app.watch()
	app.waitEvent("Warning", "403 "+code)
	e.eventually("the log to tell", func() bool { return e.holds(e.log(), []string{"403 " + code}) })
	e.eventually("three tries", func() bool { return e.posts("/applications") >= 3 })
	for _, state := range states() {
		e.contains("Synced", state.GetCondition(xpv2.TypeSynced).Message, code)
	}
	allow()
	e.equal("the name", e.azure(app.waitReady().id(), "displayName"), "$NAME")
	app.checkHealth("once it is allowed", healthy)
}

func theFamilysConfigurationStandsIn(e *env) {
	app, config := e.application("").waitReady(), e.ownConfig(namespaced)
	e.equal("the creates as the family's principal", e.posts("/applications"), 1)
	config.waitField("status.users", 1).delete().waitCondition("Terminating", "InUse", `Application "$NAME/app"`)
	id := app.id()
	app.delete().waitGone()
	config.waitGone()
	e.equal("whether the application is left", e.inAzure(id), false)
}

func anOwnConfigurationPrevails(e *env) {
	e.inEachScope(func(e *env, in scope) {
		own := e.Azure.AddPrincipal(simulator.Principal{})
		config := e.entraConfig(in, own)
		config.waitCondition(xpv2.TypeReady, xpv2.ReasonAvailable)
		// The cluster scope's first version has each nested object in a list.
		web := map[scope]string{namespaced: "%s", clusterScoped: "[%s]"}[in]
		app := e.apply(`{apiVersion: %s/v1beta1, kind: Application, metadata: {name: $NAME}, spec: {forProvider: {displayName: $NAME, web: %s}}}`,
			"applications."+family.Group(family.Entra, bool(in)), fmt.Sprintf(web, "{homepageUrl: https://example.com}")).waitReady()
		e.equal("the home page", e.azure(app.id(), "web.homePageUrl"), "https://example.com")
		e.equal("the calls as the family's principal", len(e.calls()), 0)
		config.waitField("status.users", 1).checkHealth("in use", healthy)
	})
}

func anotherTenantIsRefused(e *env) {
	app := e.application("").waitReady()
	other := e.Azure.AddPrincipal(simulator.Principal{TenantID: uuid.NewString()})
	e.entraConfig(namespaced, other)
	app.waitFailure(failure.ReplacementRefused, "is in tenant "+e.credentials.TenantID, "now leads to tenant "+other.TenantID)
	e.equal("the calls to the other tenant", len(e.Azure.CallsWhere(func(c simulator.Call) bool { return c.Principal == other.ClientID })), 0)
}

func aPasswordReachesItsSecret(e *env) {
	app := e.application("")
	password := e.entra("applications", "Password", "password", "applicationIdRef: {name: app}, endDateRelative: 24h", "writeConnectionSecretToRef: {name: password}").waitReady()
	value := e.secret("password")["attribute.value"]
	made := values.Blocks(e.azure(app.id(), "passwordCredentials"))
	if len(made) != 1 || value == "" || !strings.HasPrefix(value, values.String(made[0], "hint")) {
		e.t.Fatalf("the Secret has %q for the passwords %v", value, made)
	}
	if end, err := time.Parse(time.RFC3339, values.String(made[0], "endDateTime")); err != nil || time.Until(end) > 24*time.Hour {
		e.t.Errorf("a password for a day ends at %v (%v)", made[0]["endDateTime"], err)
	}
	e.quiet("/v1.0" + app.id())
	e.equal("the password after polls", e.secret("password")["attribute.value"], value)
	password.checkHidden(value, e.credentials.ClientSecret, "eyJ")
}

func anInlinePasswordIsMadeOnce(e *env) {
	app := e.application("password: {displayName: ci}", "writeConnectionSecretToRef: {name: app}").waitReady()
	value := e.secret("app")["attribute.password.0.value"]
	app.edit("notes: edited").waitReady()
	e.quiet("/v1.0" + app.id())
	if made := values.Blocks(e.azure(app.id(), "passwordCredentials")); len(made) != 1 || value == "" || !strings.HasPrefix(value, values.String(made[0], "hint")) {
		e.t.Errorf("the Secret had %q for the passwords %v", value, made)
	}
	e.equal("the password after an update", e.secret("app")["attribute.password.0.value"], value)
	app.checkHidden(value)
}

func aLaggingReadCreatesNothing(e *env) {
	app := e.application("").waitReady()
	catchUp := e.inject(simulator.Fault{Method: http.MethodGet, Path: app.id(), Status: http.StatusNotFound})
	e.eventually("the object to wait", func() bool {
		return strings.Contains(app.get().GetCondition(xpv2.TypeSynced).Message, "does not show it yet")
	})
	catchUp()
	app.waitReady()
	e.equal("the creates", e.posts("/applications"), 1)
}

// The plugin ends this create with one read, and would forget the ID if that missed.
func aLaggingFirstReadLosesNoID(e *env) {
	e.inject(simulator.Fault{Method: http.MethodGet, Path: "/applications/", Status: http.StatusNotFound, Times: 2})
	app := e.entra("applications", "Registration", "app", "displayName: $NAME").waitReady()
	e.equal("the name", e.azure(app.id(), "displayName"), "$NAME")
	e.equal("the creates", e.posts("/applications"), 1)
}

func anUnclearAnswerCreatesNoSecond(e *env) {
	e.inject(simulator.Fault{Method: http.MethodPost, Path: "/applications", Status: http.StatusBadGateway, After: true, Times: 1})
	app := e.application("")
	app.waitEvent("Warning", "502 ")
	app.waitFailure(failure.CreateOutcomeUnknown, "Look for an application")
	e.equal("the creates", e.posts("/applications"), 1)
}

func anUpdateKeepsTheRest(e *env) {
	app := e.application("tags: [ours]").waitReady()
	principal := e.entra("serviceprincipals", "Principal", "principal", "clientIdRef: {name: app}").waitReady()
	role := uuid.NewString()
	e.entra("applications", "AppRole", "role", "applicationIdRef: {name: app}, allowedMemberTypes: [User], description: d, displayName: reader, roleId: "+role).waitReady()
	e.drift(app.id(), `{signInAudience: AzureADMultipleOrgs, appRoles: [{id: %s}, {id: %s, isEnabled: false, displayName: retired, description: d, origin: Application, allowedMemberTypes: [User]}]}`, role, uuid.NewString())
	e.drift(principal.id(), `accountEnabled: false`)
	principal.waitField("status.atProvider.accountEnabled", false).edit("notes: edited").waitReady()
	e.equal("the notes", e.azure(principal.id(), "notes"), "edited")
	e.equal("whether the principal is enabled", e.azure(principal.id(), "accountEnabled"), false)

	roles := e.azure(app.id(), "appRoles")
	app.waitField("status.atProvider.signInAudience", "AzureADMultipleOrgs").edit("tags: [ours, more]").waitReady()
	e.equal("the tags", len(values.Strings(e.azure(app.id(), "tags"))), 2)
	e.equal("the roles", e.azure(app.id(), "appRoles"), roles)
	e.equal("the audience", e.azure(app.id(), "signInAudience"), "AzureADMultipleOrgs")
	e.drift(app.id(), `tags: [theirs]`)
	e.eventually("the drift to be repaired", func() bool { return slices.Contains(values.Strings(e.azure(app.id(), "tags")), "ours") })
}

func anEditReplacesNothing(e *env) {
	e.application("")
	credential := e.entra("applications", "FederatedIdentityCredential", "ci",
		"applicationIdRef: {name: app}, displayName: first, audiences: [api://AzureADTokenExchange], issuer: https://example.com, subject: ci").waitReady()
	writes := len(e.azureWrites())
	credential.edit("displayName: second").waitFailure(failure.ReplacementRefused, "spec.forProvider.displayName", `"first"`, `"second"`)
	credential.edit("{displayName: first, audiences: [a, b]}").waitFailure(failure.InvalidSpec, "spec.forProvider.audiences")
	e.noAzureWrites(writes)
}

func onlyAnIDAdopts(e *env) {
	theirs := e.inGraph("/applications", `{displayName: $NAME}`)
	if id := e.application("").waitReady().id(); id == theirs {
		e.t.Error("an application was adopted for its name")
	}
	writes := len(e.azureWrites())
	named := e.apply(`{apiVersion: applications.azuread.m.upbound.io/v1beta1, kind: Application, spec: {forProvider: {displayName: $NAME}},
		metadata: {name: named, annotations: {crossplane.io/external-name: %s}}}`, path.Base(theirs)).waitReady()
	e.equal("the ID", named.id(), theirs)
	e.noAzureWrites(writes)
}

func aProtectedPrincipalKeepsItsApplication(e *env) {
	app := e.application("")
	e.entra("serviceprincipals", "Principal", "principal", "clientIdRef: {name: app}").annotate(managed.DeletionProtection, "true").waitReady()
	writes := len(e.azureWrites())
	app.delete().waitFailure(failure.DeletionBlocked, `Principal "principal"`)
	e.noAzureWrites(writes)
}

func aPolicyKeepsItsFilter(e *env) {
	const spec = `displayName: $NAME, state: disabled, grantControls: {operator: OR, builtInControls: [mfa]},
		conditions: {clientAppTypes: [all], users: {includedUsers: [None]}, applications: {includedApplications: [All], filter: {mode: exclude, rule: a}}}`
	policy := e.entra("conditionalaccess", "AccessPolicy", "policy", spec)
	policy.waitFailure(failure.InvalidSpec, "conditions.applications.filter")
	id := e.inGraph("/identity/conditionalAccess/policies", `{displayName: $NAME, state: disabled, grantControls: {operator: OR, builtInControls: [mfa]},
		conditions: {clientAppTypes: [all], users: {includeUsers: [None]}, applications: {includeApplications: [All], applicationFilter: {mode: exclude, rule: a}}}}`)
	policy.annotate("crossplane.io/external-name", id).waitReady()
	policy.edit("state: enabled").waitFailure(failure.InvalidSpec, "an update might remove")
	e.noAzureWrites(0)
}

func (e *env) userInGraph() string {
	e.t.Helper()
	return e.inGraph("/users", `{accountEnabled: true, displayName: $NAME, mailNickname: $NAME, userPrincipalName: $NAME@example.com,
		mail: "o'$NAME@example.org", passwordProfile: {password: Replace-th1s-Value}}`)
}

// The object is as provider-upjet-azuread leaves it. Sending its password would reset the user's own.
func TestAUserInEntraIsTakenOverWithNoWrite(t *testing.T) {
	e := private(t, sandbox.Options{Members: withEntra.Members, NoProviders: true})
	id := e.userInGraph()
	e.setSecret("user", "password", "The-f1rst-Password")
	user := e.apply(`
		apiVersion: users.azuread.m.upbound.io/v1beta1
		kind: User
		metadata:
		  name: user
		  finalizers: [%s]
		  annotations: {crossplane.io/external-name: %s, crossplane.io/external-create-succeeded: "2025-01-01T00:00:00Z"}
		spec:
		  forProvider: {displayName: $NAME, userPrincipalName: $NAME@example.com, passwordSecretRef: {name: user, key: password}}`, managed.Finalizer, id)
	left := user.get()
	left.Object["status"] = e.parse(`{atProvider: {id: %s, displayName: $NAME}, conditions: [
		{type: Ready, status: "True", reason: Available, lastTransitionTime: "2025-01-01T00:00:00Z"},
		{type: Synced, status: "True", reason: ReconcileSuccess, lastTransitionTime: "2025-01-01T00:00:00Z"}]}`, id)
	must(e.t, e.Client.Status().Update(e.t.Context(), left.Unstructured, legacyManager))
	e.start(family.Entra)
	user.waitTenure(record.Owned).waitReady()
	e.waitPolls(2, "/v1.0"+id)
	e.noAzureWrites(0)

	user.edit("jobTitle: Engineer").waitReady()
	if update := e.azureWrites()[0].Body; !strings.Contains(update, "Engineer") || strings.Contains(update, "passwordProfile") {
		e.t.Errorf("the update of a job title is %s", update)
	}
}

func aListSparesChildren(e *env) {
	app := e.application(`identifierUris: ["api://$NAME-own"]`).waitReady()
	e.entra("applications", "IdentifierURI", "uri", `applicationIdRef: {name: app}, identifierUri: "api://$NAME-child"`).waitReady()
	app.edit(`identifierUris: ["api://$NAME-new"]`).waitReady()
	e.waitPolls(2, "/v1.0"+app.id())
	e.equal("the URIs", slices.Sorted(slices.Values(values.Strings(e.azure(app.id(), "identifierUris")))), []string{"api://$NAME-child", "api://$NAME-new"})
}

func anInvitationTakesNoUser(e *env) {
	user := e.userInGraph()
	e.entra("invitations", "Invitation", "guest", `userEmailAddress: "o'$NAME@example.org", redirectUrl: https://example.com`).waitFailure(failure.ResourceExists, path.Base(user))
	e.noAzureWrites(0)
}

func aDeletionSparesOtherCertificates(e *env) {
	e.application("")
	principal := e.entra("serviceprincipals", "Principal", "principal", "clientIdRef: {name: app}")
	first := e.entra("serviceprincipals", "TokenSigningCertificate", "first", "servicePrincipalIdRef: {name: principal}").waitReady()
	second := e.entra("serviceprincipals", "TokenSigningCertificate", "second", "servicePrincipalIdRef: {name: principal}").waitReady()
	keys := values.Blocks(e.azure(principal.id(), "keyCredentials"))
	first.delete().waitFailure(failure.DeletionBlocked, "another of the service principal's certificates")
	e.equal("the keys", e.azure(principal.id(), "keyCredentials"), keys)
	second.delete().waitGone()
	first.waitGone()
	e.equal("the keys once each has gone in its turn", len(values.Blocks(e.azure(principal.id(), "keyCredentials"))), 0)
}
