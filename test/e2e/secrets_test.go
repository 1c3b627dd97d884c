package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// clusterWithPassword reads a password from the key "password" of the Secret "login".
func clusterWithPassword(in scope) fixture {
	ref := "name: login, key: password"
	if in == clusterScoped {
		ref += ", namespace: $NAME"
	}
	return aCluster.in(in).only(`resourceGroupName: $NAME, location: westeurope, dnsPrefix: apps,
		defaultNodePool: {name: system, vmSize: Standard_D2s_v5, nodeCount: 1},
		servicePrincipal: {clientId: ` + somePrincipal + `, clientSecretSecretRef: {` + ref + `}}`)
}

// sent reports whether a write to Azure held a string.
func (e *env) sent(text string) bool {
	return slices.ContainsFunc(e.azureWrites(), func(c simulator.Call) bool { return strings.Contains(c.Body, values.Format(text)) })
}

// accountKey returns the first key of ownAccount.
func (e *env) accountKey() string {
	e.t.Helper()
	reply, err := e.Azure.Post(e.expand(ownAccount), "listKeys", nil)
	must(e.t, err)
	return values.String(values.Blocks(reply["keys"])[0], "value")
}

func TestASensitiveFieldFollowsItsSecret(t *testing.T) {
	shared(t).inEachScope(func(e *env, in scope) {
		first, second := "first-${upper(a)}-"+e.name, "second-"+e.name
		e.setSecret("login", "password", first)
		cluster := e.create(clusterWithPassword(in)).waitReady()
		e.equal("the password's reaching Azure", e.sent(first), true)
		e.quiet(ownCluster)

		e.setSecret("login", "password", second)
		cluster.waitEvent("Normal UpdatedExternalResource", "spec.forProvider.servicePrincipal.clientSecretSecretRef", "(sensitive)")
		e.equal("the new password's reaching Azure", e.sent(second), true)
		cluster.waitReady()
		e.quiet(ownCluster)
		cluster.checkHidden(first, second, e.credentials.ClientSecret)
	})
}

func TestASecretThatAzureEchoesIsMasked(t *testing.T) {
	e := shared(t)
	password := "echoed-" + e.name
	e.setSecret("login", "password", password)
	e.inject(simulator.Fault{Writes: true, Status: http.StatusBadRequest, Code: "InvalidParameter", Message: "The secret '" + password + "' has expired."})
	cluster := e.create(clusterWithPassword(namespaced))
	cluster.waitFailure(failure.AzureRefused, "InvalidParameter", "has expired")
	cluster.waitEvent("Warning", "has expired")
	cluster.checkHidden(password)
}

func TestAConnectionSecretFollowsAzureWithinOnePoll(t *testing.T) {
	shared(t).inEachScope(func(e *env, in scope) {
		account := e.create(anAccount.in(in).connected()).waitReady()
		first := e.accountKey()
		e.equal("the key, once the account is Ready", e.secret("connection")["attribute.primary_access_key"], first)
		e.contains("the connection string", e.secret("connection")["attribute.primary_connection_string"], "AccountName=$NAME", first)

		_, err := e.Azure.Post(e.expand(ownAccount), "regenerateKey", map[string]any{"keyName": "key1"})
		must(e.t, err)
		e.drift(ownAccount, `properties: {primaryLocation: northeurope}`)
		e.waitPolls(2, ownAccount) // The second begins when the first has ended.
		e.equal("the rotated key", e.secret("connection")["attribute.primary_access_key"], e.accountKey())
		e.equal("the status", account.field("status.atProvider.primaryLocation"), "northeurope")
		account.checkHidden(first, e.accountKey())

		secret := e.apply(`{apiVersion: v1, kind: Secret, metadata: {name: connection}}`)
		e.equal("the Secret's type", secret.field("type"), "connection.crossplane.io/v1alpha1")
		e.equal("the Secret's owner", secret.get().GetOwnerReferences()[0].UID, account.get().GetUID())
		secret.delete()
		e.eventually("the Secret to come back", func() bool { return e.secret("connection")["attribute.primary_access_key"] == e.accountKey() })
	})
}

func TestAClusterPublishesItsKubeconfig(t *testing.T) {
	e := shared(t)
	cluster := e.create(aCluster.connected()).waitReady()
	details := e.secret("connection")
	config, err := clientcmd.RESTConfigFromKubeConfig([]byte(details["kubeconfig"]))
	must(t, err)
	e.contains("the server", config.Host, values.String(cluster.get().AtProvider(), "fqdn"))
	for key, want := range map[string][]byte{
		"kubeconfig.clustercacertificate": config.CAData, "kubeconfig.clientcertificate": config.CertData, "kubeconfig.clientkey": config.KeyData,
	} {
		e.contains(key, details[key], "-----BEGIN", string(want))
	}
	cluster.checkHidden(details["attribute.kube_config.0.client_key"])
}

func TestAConnectionSecretNeverOverwritesAnother(t *testing.T) {
	e := shared(t)
	e.setSecret("connection", "password", "the user's own")
	account := e.create(anAccount.connected())
	account.waitFailure(failure.SecretUnavailable, "spec.writeConnectionSecretToRef", "$NAME/connection")
	e.equal("the user's Secret", e.secret("connection"), map[string]string{"password": "the user's own"})

	account.patch(`spec: {writeConnectionSecretToRef: {name: free}}`).waitReady()
	e.equal("the key", e.secret("free")["attribute.primary_access_key"], e.accountKey())
}

func TestTheKeysOfAFormerResourceGo(t *testing.T) {
	e := shared(t)
	account := e.create(anAccount.connected().policies("Observe").externalName("$NAME"))
	e.putAccount()
	account.waitReady().annotate(meta.AnnotationKeyExternalName, "elsewhere").waitFailure(failure.ResourceNotFound)
	e.equal("the connection Secret", e.secret("connection"), map[string]string{})
}

func testPasswordOfAnAdoptedServer(e *env) {
	const never = "Never-sent-1"
	e.setSecret("login", "password", "The-first-1")
	e.create(aServer).waitReady().abandon()
	e.setSecret("login", "password", never)

	server := e.create(aServer.connected()).waitTenure(record.Matched)
	server.waitCondition("ValuesNotSent", "Unverified", "spec.forProvider.administratorPasswordSecretRef")
	server.edit(`tags: {stage: live}`).waitReady()
	e.quiet(ownServer)
	e.equal("the password's reaching Azure", e.sent(never), false)
	e.equal("the password's being published", strings.Contains(values.Format(e.secret("connection")), never), false)
	e.equal("the published login", e.secret("connection")["username"], "shop")

	server.annotate(managed.Adopt, "Always").waitTenure(record.Owned)
	e.eventually("the password to be published", func() bool { return e.secret("connection")["password"] == never })
	e.equal("the password's reaching Azure", e.sent(never), true)
	e.equal("the reason of ValuesNotSent", server.waitReady().get().GetCondition("ValuesNotSent").Reason, "")
}

func testSignedURLs(e *env) {
	const (
		id                 = "$GROUP/providers/Microsoft.Insights/actionGroups/$NAME"
		first, next, third = "https://hooks.example.com/a?sig=first", "https://hooks.example.com/a?sig=next", "https://hooks.example.com/a?sig=third"
	)
	group := e.create(newFixture("MonitorActionGroup", "$NAME", `resourceGroupName: $NAME, shortName: ops, webhookReceiver: [{name: a, serviceUri: "`+first+`"}]`)).waitReady()
	e.setSecret("hook", "url", next)
	group.edit(`webhookReceiver: [{name: a, serviceUriSecretRef: {name: hook, key: url}}]`).waitReady()
	e.equal("the URLs' reaching Azure", []bool{e.sent(first), e.sent(next)}, []bool{true, true})
	e.drift(id, `properties: {webhookReceivers: [{name: a, serviceUri: %q}]}`, third)
	e.waitCalls(3, http.MethodPut, id)
	group.waitReady().waitEvent("Normal UpdatedExternalResource", "(sensitive)")
	group.checkHidden(first, next, third)
}

var anAPIKey = newFixture("ApplicationInsightsAPIKey", "$NAME", `name: reader, applicationInsightsId: `+ownInsights+`, readPermissions: [api]`).connected()

func testKeyGivenOnce(e *env) {
	e.put(ownInsights, `location: westeurope`)
	mend := e.inject(simulator.Fault{Method: http.MethodGet, Path: "/apiKeys/", Status: http.StatusForbidden})
	key := e.create(anAPIKey)
	e.eventually("the key to be stored, although it can't be read back", func() bool { return e.secret("connection")["attribute.api_key"] != "" })
	value := e.secret("connection")["attribute.api_key"]
	mend()
	key.waitReady().checkHidden(value)
	e.equal("the key", e.secret("connection")["attribute.api_key"], value)
}

func keyLostInACrash(e *env, crash crash) {
	e.put(ownInsights, `location: westeurope`)
	release := e.inject(simulator.Fault{Method: http.MethodPost, Hold: true, After: true})
	key := e.create(anAPIKey)
	e.waitHeld(1, http.MethodPost)
	crash(release)

	key.waitFailure(failure.SecretLost, "attribute.api_key")
	e.equal("the keys", len(e.resources("/apiKeys/")), 1)
	key.delete().waitGone()
	e.equal("the keys that are left", len(e.resources("/apiKeys/")), 0)
}
