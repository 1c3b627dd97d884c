package e2e

import (
	"encoding/base64"
	"net/http"
	"regexp"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/lifecycle"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// TestAnApplicationsValues runs its subtests in turn, as one kills a provider.
func TestAnApplicationsValues(t *testing.T) {
	kinds := sets.New("ResourceGroup", "FlexibleServer", "MSSQLServer", "UserAssignedIdentity", "Vault")
	e := private(t, sandbox.Options{
		Members:     []string{"dbforpostgresql", "keyvault", "managedidentity", "sql"},
		WithoutCRDs: lifecycle.UnusedCRDs(func(kind schema.GroupKind) bool { return kinds.Has(kind.Kind) }),
	})
	for name, test := range map[string]func(*env){
		"an identity and a vault reach it": testIdentityAndVaultArePublished,
		"a password is rotated on request": testRotationOnRequest,
		"and across kills":                 testRotationAcrossKills,
		"or the request is refused":        testRefusedRotation,
	} {
		t.Run(name, func(t *testing.T) { test(e.fork(t)) })
	}
}

func testIdentityAndVaultArePublished(e *env) {
	e.putVault()
	e.create(aVault.only(`resourceGroupName: $NAME`).policies("Observe").publishing(`AZURE_KEYVAULT_URL: status.atProvider.vaultUri`).spec(`publish: {configMap: {name: vault}}`))
	identity := e.create(newFixture("UserAssignedIdentity", "app", `name: app, resourceGroupName: $NAME, location: westeurope`).publishing(`AZURE_CLIENT_ID: status.atProvider.clientId`))
	e.configMap("app").waitData(`AZURE_CLIENT_ID: %q`, e.azure(identity.waitReady().id(), "properties.clientId"))
	e.configMap("vault").waitData(`AZURE_KEYVAULT_URL: %q`, e.azure(ownVault, "properties.vaultUri"))
}

var sentPassword = regexp.MustCompile(`"administratorLoginPassword":"([^"]+)"`)

// sentPasswords returns those that Azure was sent, in order, without repeats.
func (e *env) sentPasswords() (passwords []string) {
	for _, call := range e.azureWrites() {
		if found := sentPassword.FindStringSubmatch(call.Body); found != nil {
			passwords = append(passwords, found[1])
		}
	}
	return slices.Compact(passwords)
}

// waitRotated waits until the connection Secret has another password, which it returns.
func (o *object) waitRotated(from string) (to string) {
	e := o.env
	e.t.Helper()
	e.eventually("a new password in the connection Secret", func() bool { to = e.secret("connection")["password"]; return to != from && o.ready() })
	e.equal("the passwords in their Secret", []string{e.secret("login")["password"], e.secret("login")["password.previous"]}, []string{to, from})
	return to
}

func testRotationOnRequest(e *env) {
	manifest := newFixture("MSSQLServer", "$NAME", `resourceGroupName: $NAME, location: westeurope, version: "12.0", administratorLogin: shop,
		autoGeneratePassword: true, administratorLoginPasswordSecretRef: {name: login, key: password}`).connected().spec(`publish: {secretKeys: {DB_PASSWORD: password}}`)
	server := e.create(manifest.annotated(managed.RotatePassword + ": one")).waitReady()
	e.quiet(server.id())
	first := e.secret("connection")["password"]
	e.equal("the passwords of the create", e.sentPasswords(), []string{first})

	// A dry run makes none.
	e.ownConfig(namespaced).patch(`spec: {dryRun: true}`)
	server.waitCondition("DryRun", "NoChange")
	server.annotate(managed.RotatePassword, "two").waitFailure(failure.DryRun, "administratorLoginPasswordSecretRef")
	e.equal("the password's Secret", e.secret("login"), map[string]string{"password": first})
	e.ownConfig(namespaced).patch(`spec: {dryRun: false}`)

	second := server.waitRotated(first)
	e.equal("the chosen key", e.secret("connection")["DB_PASSWORD"], second)
	e.quiet(server.id())
	server.checkHidden(first, second)

	// Nor does an object that comes back, with whatever value.
	server.annotate(managed.OnDelete, "Keep").delete().waitGone()
	server = e.create(manifest.annotated(managed.RotatePassword + ": three")).waitReady()
	e.quiet(server.id())
	e.equal("the passwords so far", e.sentPasswords(), []string{first, second})
	third := server.annotate(managed.RotatePassword, "four").waitRotated(second)
	e.equal("all the passwords", e.sentPasswords(), []string{first, second, third})
}

// refuseRecord has Kubernetes refuse every change of a server's record, until allow is called.
func (o *object) refuseRecord() (allow func()) {
	e := o.env
	e.t.Helper()
	e.apply(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: $NAME}, spec: {
		matchConstraints: {resourceRules: [{apiGroups: [%s], apiVersions: ["*"], resources: [flexibleservers], operations: [UPDATE]}]},
		validations: [{expression: "object.metadata.annotations['%s'] == oldObject.metadata.annotations['%[2]s']"}]}}`, o.gvk.Group, record.Annotation)
	binding := e.apply(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: $NAME},
		spec: {policyName: $NAME, validationActions: [Deny]}}`)
	allowed := func() bool {
		return e.Client.Patch(e.t.Context(), o.empty(), mergePatch(e.parse(`metadata: {annotations: {%s: other}}`, record.Annotation)), client.DryRunAll) == nil
	}
	e.eventually("the policy to apply", func() bool { return !allowed() })
	return func() {
		binding.delete()
		e.eventually("the policy to end", allowed)
	}
}

func testRotationAcrossKills(e *env) {
	provider := e.Provider("dbforpostgresql")
	server := e.create(aServer.connected().annotated(`crossplane.io/poll-interval: 1000h`)).waitReady()
	passwords := []string{e.secret("connection")["password"]}
	shown := e.ownSecret("connection").watch()
	// killDuring asks for a password, and kills the provider when its update has met a fault.
	killDuring := func(request string, fault simulator.Fault) {
		working, stored := passwords[len(passwords)-1], e.secret("login")["password"]
		writes := len(e.azureWrites())
		fault.Writes = true
		remove := e.inject(fault)
		server.annotate(managed.RotatePassword, request)
		e.eventually("the update", func() bool { return len(e.azureWrites()) > writes })
		if fault.Status != 0 {
			server.waitFailure(failure.AzureRefused)
		}
		provider.Kill()
		remove()
		e.equal("the connection Secret's password", e.secret("connection")["password"], working)
		e.equal("the password that is kept", e.secret("login")["password.previous"], stored)
	}
	resume := func() {
		must(e.t, provider.Start(e.t.Context()))
		passwords = append(passwords, server.waitRotated(passwords[len(passwords)-1]))
	}

	provider.Kill()
	server.annotate(managed.RotatePassword, "while the provider is down")
	resume()

	allow := server.refuseRecord()
	killDuring("when only the Secret knows of it", simulator.Fault{Hold: true})
	allow()
	resume()

	killDuring("before Azure has it", simulator.Fault{Hold: true})
	resume()
	killDuring("when Azure has it, and has not said so", simulator.Fault{Hold: true, After: true})
	resume()
	killDuring("while Azure works on it", simulator.Fault{HoldOperation: true})
	resume()
	killDuring("while Azure refuses it", simulator.Fault{Status: http.StatusBadRequest})
	resume()

	writes := len(e.azureWrites())
	provider.Kill()
	must(e.t, provider.Start(e.t.Context()))
	server.reconcile(2).waitReady()
	e.noAzureWrites(writes)
	e.equal("the passwords that Azure was sent", e.sentPasswords(), passwords)
	var published []string
	for _, state := range shown() {
		password, err := base64.StdEncoding.DecodeString(values.String(state.Object, "data.password"))
		must(e.t, err)
		published = append(published, string(password))
	}
	e.equal("those that the connection Secret has shown", slices.Compact(published), passwords)
	server.checkHidden(passwords...)
}

func testRefusedRotation(e *env) {
	const given = "Given-by-the-team-1"
	e.setSecret("login", "password", given)
	server, group := e.create(aServer), e.create(aGroup)
	server.waitReady()
	group.waitReady()
	writes := len(e.azureWrites())

	group.annotate(managed.RotatePassword, "now").waitFailure(failure.InvalidSpec, "this kind has no generated password")
	server.annotate(managed.RotatePassword, "now").waitFailure(failure.InvalidSpec, `did not generate the one in Secret "$NAME/login"`)
	server.patch(`spec: {managementPolicies: [Observe]}`).waitFailure(failure.InvalidSpec, "does not allow updates")
	server.patch(`metadata: {annotations: {%s: null}}`, managed.RotatePassword).waitReady()
	e.equal("the Secret", e.secret("login"), map[string]string{"password": given})
	e.noAzureWrites(writes)
}
