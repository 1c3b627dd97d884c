package xpazure

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/driver/azuread"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/entrakinds"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

var (
	entra = entrakinds.Object

	app       = application("")
	principal = entra("serviceprincipals", "Principal", "web", "{$CONFIG, forProvider: {clientIdRef: {name: web}}}")
	team      = entra("groups", "Group", "team", "{$CONFIG, forProvider: {displayName: $NAME, securityEnabled: true}}")
)

func application(more string) string {
	return entra("applications", "Application", "web", "{$CONFIG, forProvider: {displayName: $NAME, "+more+"}}")
}

func readerFor(name, to string) string {
	return object("authorization", "RoleAssignment", name, "{$CONFIG, forProvider: {scope: $GROUP, roleDefinitionName: Reader, principalIdRef: "+to+"}}")
}

// offline joins documents for a command that reads no cluster.
func offline(objects ...string) string { return (&site{name: "offline"}).expand(documents(objects...)) }

func needPlugin(t *testing.T) {
	t.Helper()
	if !azuread.Pinned() {
		t.Skip("azuread's plugin is not pinned for this platform")
	}
}

// withPluginIn has xpazure look for the plugin in a folder.
func (s shell) withPluginIn(dir string) shell {
	s.env = append(slices.Clone(s.env), "PLUGIN_DIR="+dir)
	return s
}

func TestCheckRunsThePluginAndLeavesNothingOfIt(t *testing.T) {
	needPlugin(t)
	t.Parallel()
	sh, temporary := newShell(t), filepath.Join(scratch, "plugin")
	must(t, os.Mkdir(temporary, 0o700))
	own := filepath.Join(sh.dir, family.EntraPlugin.File())
	must(t, exec.CommandContext(t.Context(), "cp", filepath.Join(repository, "bin", family.EntraPlugin.File()), own).Run())
	sh.env = []string{"PLUGIN_DIR=" + sh.dir, "TMPDIR=" + temporary}

	sh.piping(offline(
		application("signInAudience: All"), principal, team, readerFor("web", "{kind: Principal, name: web}"), readerFor("team", "{kind: Group, name: team}"),
		entra("serviceprincipals", "Principal", "one", "{forProvider: {clientId: 00000003-0000-0000-c000-000000000000}}"),
		entra("serviceprincipals", "Principal", "two", "{forProvider: {clientId: 00000003-0000-0000-c000-000000000000}}"),
		entra("", "ClusterProviderConfig", "odd", "{credentials: {source: Magic}}"),
	)).run(1, "check", "-f", "-").has(
		"<stdin>:4: error: Application web: spec.forProvider.signInAudience:", "Principal one at <stdin>:26 stands for the same resource",
		"spec.credentials.source", "Checked 8 objects: 2 errors, 1 warning.").lacks("note:")

	// Linux lets nobody write to a program that runs.
	file, err := os.OpenFile(own, os.O_WRONLY, 0)
	must(t, err)
	must(t, file.Close())
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("the plugin has left %v, %v", left, err)
	}
}

func TestCheckWithoutThePlugin(t *testing.T) {
	t.Parallel()
	sh := newShell(t).withPluginIn(t.TempDir())
	o := sh.piping(offline(application("signInAudience: All"), principal)).run(0, "check", "--strict", "-f", "-").
		has("note: azuread's rules", "not applied to 2 objects", "archive and image for linux/amd64")
	equal(t, "the notes", strings.Count(o.stdout, "note:"), 1)
	sh.piping(offline(application("nots: x"), account("tepid", "accessTier: Tepid"))).run(1, "check", "-f", "-").has("did you mean notes?", "2 errors")
	sh.piping(account("sound", "")).run(0, "check", "-f", "-").lacks("azuread")
}

func TestABrokenPluginFailsOnlyARunThatNeedsIt(t *testing.T) {
	needPlugin(t)
	t.Parallel()
	sh := newShell(t)
	sh.write(family.EntraPlugin.File(), "something else")
	sh = sh.withPluginIn(sh.dir)
	o := sh.piping(offline(app)).run(1, "check", "-f", "-").has("error: cannot check Application web at <stdin>:1: cannot start the plugin azuread", "checksum")
	equal(t, "the report", o.stdout, "")
	sh.piping(offline(readerFor("team", "{kind: Group, name: team}"))).run(0, "check", "-f", "-")
	sh.piping(offline(app)).run(0, "packages", "-f", "-")
}

func TestPackagesOfEntra(t *testing.T) {
	t.Parallel()
	// API Management has a Group too, but that is no principal.
	newShell(t).piping(offline(readerFor("team", "{kind: Group, name: team}"), entra("", "ProviderConfig", "own", "{}"))).
		run(0, "packages", "-f", "-", "-o", "yaml", "--registry", "registry.example.com/acme", "--version", "v1.2.3").has(
		"acme/provider-family-azure:v1.2.3", "acme/provider-azuread:v1.2.3",
		"  activate:\n  - roleassignments.authorization.azure.m.upbound.io\n  - groups.groups.azuread.m.upbound.io\n").lacks("apimanagement", "providerconfigs")
}

func TestAPlanOfEntrasKinds(t *testing.T) {
	needPlugin(t)
	s := newSite(t) // It has only the family's configurations.
	s.put("$GROUP", "location: westeurope")
	password := entra("applications", "Password", "web", "{$CONFIG, writeConnectionSecretToRef: {name: web}, forProvider: {applicationIdRef: {name: web}}}")
	federated := entra("applications", "FederatedIdentityCredential", "web",
		"{$CONFIG, forProvider: {applicationIdRef: {name: web}, displayName: ci, issuer: 'https://token.example.com', subject: ci, audiences: [api]}}")
	member := entra("groups", "Member", "web", "{$CONFIG, forProvider: {groupObjectIdRef: {name: team}, memberObjectIdRef: {kind: Principal, name: web}}}")
	all := documents(readerFor("web", "{kind: Principal, name: web}"), readerFor("team", "{kind: Group, name: team}"), member, federated, password, principal, team, app)
	s.xpazure(2, all, "plan", "-n", s.name, "-f", "-").has(
		s.expand("+ clientId = (unknown until Application $NAME/web exists)"), s.expand("+ groupObjectId = (unknown until Group $NAME/team exists)"),
		s.expand("+ principalId = (unknown until Principal $NAME/web exists)"), s.expand("+ principalId = (unknown until Group $NAME/team exists)"), "Plan: 8 to create, 0 to update.")
	if asked := s.calls(func(c simulator.Call) bool { return strings.Contains(fmt.Sprintf("%#v", c), "exists") }); len(asked) > 0 {
		t.Errorf("Azure was asked about a stand-in: %s", asked)
	}

	first := application("notes: first")
	s.apply(first)
	s.settle(first)
	s.plan(0, first)
	second := application("notes: second")
	plan := s.plan(2, second)
	equal(t, "the update", plan.changes(), []string{`Application notes: "first" -> "second"`})
	id := plan.Items[0].ID
	s.xpazure(2, principal, "plan", "-n", s.name, "-f", "-").has(fmt.Sprintf("+ clientId = %q", s.azure(id, "appId")))
	client := entra("applications", "Application", "client", "{$CONFIG, forProvider: {displayName: client}}")
	s.xpazure(2, documents(application("notes: first, api: {knownClientApplicationsRefs: [{name: client}]}"), client), "plan", "-n", s.name, "-f", "-").
		has(s.expand("unknown until Application $NAME/client exists"), "Plan: 1 to create, 1 to update.")

	must(t, box.Azure.Mutate(id, func(body map[string]any) { body["notes"] = "intruder" }))
	equal(t, "the drift", s.plan(2, "").changes(), []string{`Application notes: "intruder" -> "first"`})

	rival := entra("applications", "Registration", "rival, annotations: {crossplane.io/external-name: "+id+"}", "{$CONFIG, forProvider: {displayName: $NAME}}")
	s.xpazure(1, rival, "plan", "-n", s.name, "-f", "-").has("ResourceContested", s.expand(`Application "$NAME/web" manages`))

	s.shell = s.withPluginIn(t.TempDir())
	s.xpazure(1, documents(first, object("", "ResourceGroup", "new", "{$CONFIG, forProvider: {location: westeurope}}")), "plan", "-n", s.name, "-f", "-").
		has("cannot be planned", "PluginFailed: the plugin azuread is missing", "Plan: 1 to create, 0 to update, 1 failed.")
}

func TestEntrasOwnConfigurationComesFirst(t *testing.T) {
	needPlugin(t)
	s := newSite(t)
	elsewhere := box.Azure.AddPrincipal(simulator.Principal{TenantID: uuid.NewString()})
	elsewhere.SubscriptionID = ""
	planted, err := box.Azure.Post("/"+elsewhere.TenantID+"/applications", "", map[string]any{"displayName": s.name})
	must(t, err)
	observer := "{apiVersion: applications.azuread.upbound.io/v1beta1, kind: Application, metadata: {name: $NAME, annotations: {crossplane.io/external-name: " +
		values.String(planted, "id") + "}}, spec: {providerConfigRef: {name: $NAME}, managementPolicies: [Observe], forProvider: {}}}"
	s.xpazure(1, observer, "plan", "-f", "-").has("ResourceNotFound")

	s.apply(documents(
		"{apiVersion: v1, kind: Secret, metadata: {name: entra}, stringData: {json: '"+values.Format(elsewhere)+"'}}\n",
		"{apiVersion: azuread.upbound.io/v1beta1, kind: ProviderConfig, metadata: {name: $NAME}, spec: {metadataHost: '"+box.Azure.Host()+
			"', credentials: {source: Secret, secretRef: {namespace: $NAME, name: entra, key: json}}}}\n",
	))
	s.xpazure(0, observer, "plan", "-f", "-").lacks(elsewhere.ClientSecret)
}

func TestAPlanOfEntrasKindsNeedsNoSubscription(t *testing.T) {
	needPlugin(t)
	s := newSite(t)
	s.env = box.Azure.Env()
	directoryOnly := s.credentials
	directoryOnly.SubscriptionID = ""
	args := []string{"plan", "--credentials", s.write("entra.json", values.Format(directoryOnly)), "--metadata-host", box.Azure.Host(), "-f"}
	examples := filepath.Join(repository, "examples", "generated", "azuread")
	s.xpazure(2, "", append(args, examples)...).has("+ passwordSecretRef = (sensitive)").lacks("Replace-th1s-Value", "BEGIN CERTIFICATE")
	s.xpazure(1, documents(app, group), append(args, "-")...).has("subscriptionId", "Plan: 1 to create, 0 to update, 1 failed.")
}

func TestStatusOfEntrasKinds(t *testing.T) {
	needPlugin(t)
	s := newSite(t)
	naming := func(name string) string {
		return entra("applications", "Application", name, "{providerConfigRef: {kind: ProviderConfig, name: "+name+"}, forProvider: {displayName: a}}")
	}
	const broken = "{credentials: {source: Secret, secretRef: {name: absent, key: k}}}"
	unconfigured, waiting := documents(naming("web"), naming("own"), naming("absent")), documents(principal, readerFor("team", "{kind: Group, name: team}"))
	s.apply(documents(object("", "ProviderConfig", "web", broken), entra("", "ProviderConfig", "own", broken), unconfigured, waiting))
	s.await(unconfigured, "CredentialsUnavailable")
	s.await(waiting, "ReferenceUnresolved")
	s.awaitUnready(documents(object("", "ProviderConfig", "web", broken), entra("", "ProviderConfig", "own", broken)))

	type root struct {
		Object  struct{ Group, Kind, Name string }
		Waiting []problem
	}
	var causes []string
	for _, p := range decode[struct{ Causes []root }](s.xpazure(1, "", "status", "-n", s.name, "-o", "json")).Causes {
		causes = append(causes, fmt.Sprint(p))
	}
	equal(t, "the causes", causes, []string{
		"{{azure.m.upbound.io ProviderConfig web} [{{Application} CredentialsUnavailable [{{Principal} ReferenceUnresolved []}]}]}",
		"{{groups.azuread.m.upbound.io Group team} [{{RoleAssignment} ReferenceUnresolved []}]}",
		"{{azuread.m.upbound.io ProviderConfig absent} [{{Application} CredentialsUnavailable []}]}",
		"{{azuread.m.upbound.io ProviderConfig own} [{{Application} CredentialsUnavailable []}]}",
	})
}
