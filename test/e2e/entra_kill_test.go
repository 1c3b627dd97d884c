package e2e

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

var pluginStarted = regexp.MustCompile(`"Started a plugin".*"pid":(\d+)`)

// isRunning takes a process that nobody has reaped for ended.
func isRunning(pid string) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%s/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestAKillInEntrasCreatesNeitherDuplicatesNorOrphans(t *testing.T) {
	e := private(t, withEntra)
	parent := e.entra("applications", "Application", "parent", "displayName: parent").waitReady()
	other := e.entra("applications", "Application", "other", "displayName: other").waitReady()
	lost := e.entra("applications", "Password", "lost", "applicationIdRef: {name: other}", "writeConnectionSecretToRef: {name: lost}").waitReady()
	writes := len(e.azureWrites())

	release := e.inject(simulator.Fault{Method: http.MethodPost, Hold: true, After: true})
	app := e.application("")
	principal := e.entra("serviceprincipals", "Principal", "principal", "clientIdRef: {name: parent}")
	password := e.entra("applications", "Password", "password", "applicationIdRef: {name: parent}", "writeConnectionSecretToRef: {name: password}")
	credential := e.entra("applications", "FederatedIdentityCredential", "ci",
		"applicationIdRef: {name: other}, displayName: ci, audiences: [api://AzureADTokenExchange], issuer: https://example.com, subject: ci")
	made := func(query string, args ...any) []values.Block {
		return values.Blocks(e.azure(fmt.Sprintf(query, args...), "value"))
	}
	applications := func() []values.Block { return made("/applications?$filter=displayName eq '$NAME'") }
	principals := func() []values.Block {
		return made("/servicePrincipals?$filter=appId eq '%s'", e.azure(parent.id(), "appId"))
	}
	credentials := func() []values.Block { return made("%s/federatedIdentityCredentials", other.id()) }
	passwords := func() []values.Block { return values.Blocks(e.azure(parent.id(), "passwordCredentials")) }
	e.eventually("Graph to have made all four", func() bool { return len(applications())*len(principals())*len(credentials())*len(passwords()) == 1 })

	provider := e.Provider(family.Entra)
	plugins := pluginStarted.FindAllStringSubmatch(provider.Log(), -1)
	e.equal("the plugins, of which one only validates", len(plugins), 2)
	provider.Kill()
	for _, plugin := range plugins {
		e.eventually("the plugin to end with its provider", func() bool { return !isRunning(plugin[1]) })
	}
	release()
	e.ownSecret("lost").delete().waitGone()
	must(t, provider.Start(t.Context()))

	// What Graph keeps unique is found again.
	e.equal("the principal", principal.waitReady().id(), "/servicePrincipals/"+values.String(principals()[0], "id"))
	e.contains("the credential's ID", credential.waitReady().id(), values.String(credentials()[0], "id"))
	// The rest stops, even if its object is deleted.
	app.waitFailure(failure.CreateOutcomeUnknown, `Look for an application made then, and named "$NAME"`)
	password.waitFailure(failure.CreateOutcomeUnknown, "Its value is lost")
	lost.waitFailure(failure.SecretLost, "attribute.value")
	password.delete().waitFailure(failure.CreateOutcomeUnknown, `cannot delete Password "password"`)
	for _, call := range e.azureWrites()[writes+4:] {
		if call.Method == http.MethodPost {
			t.Errorf("an unwanted %s", call)
		}
	}

	id := "/applications/" + values.String(applications()[0], "id")
	e.equal("the application", app.annotate(meta.AnnotationKeyExternalName, id).waitReady().id(), id)
	password.patch(`metadata: {annotations: {%s: null}}`, meta.AnnotationKeyExternalCreatePending).waitGone()
	e.equal("the applications, principals, credentials and passwords", []int{len(applications()), len(principals()), len(credentials()), len(passwords())}, []int{1, 1, 1, 1})
}
