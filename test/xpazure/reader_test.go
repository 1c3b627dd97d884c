package xpazure

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// asPipeline returns the site as a pipeline has it: a federated token, Reader's rights in
// Azure, and in the cluster the right to read all but Secrets.
func (s *site) asPipeline() *site {
	s.t.Helper()
	token := "federated-" + uuid.NewString()
	reader := box.Azure.AddPrincipal(simulator.Principal{TenantID: s.credentials.TenantID, Subscriptions: []string{s.credentials.SubscriptionID}, FederatedToken: token})
	for _, fault := range []simulator.Fault{{Method: http.MethodPost}, {Writes: true}, {Host: ".vault."}} {
		fault.Principal, fault.Status, fault.Code = reader.ClientID, http.StatusForbidden, "AuthorizationFailed"
		box.Azure.Inject(fault)
	}
	s.apply(documents(
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NAME}, rules: [{verbs: [get, list], resources: ["*"], apiGroups: [azure.upbound.io, azure.m.upbound.io,
		  storage.azure.upbound.io, storage.azure.m.upbound.io, containerservice.azure.upbound.io, containerservice.azure.m.upbound.io]}]}`+"\n",
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: $NAME}, roleRef: {kind: ClusterRole, name: $NAME}, subjects: [{kind: User, name: $NAME}]}\n",
	))
	config, err := clientcmd.LoadFromFile(box.Kubeconfig)
	must(s.t, err)
	for _, user := range config.AuthInfos {
		user.Impersonate = s.name
	}
	kubeconfig := filepath.Join(s.dir, "pipeline.kubeconfig")
	must(s.t, clientcmd.WriteToFile(*config, kubeconfig))
	pipeline := *s
	pipeline.env = append(box.Azure.Env(), "KUBECONFIG="+kubeconfig, "AZURE_CLIENT_ID="+reader.ClientID, "AZURE_TENANT_ID="+reader.TenantID,
		"AZURE_SUBSCRIPTION_ID="+s.credentials.SubscriptionID, "AZURE_FEDERATED_TOKEN_FILE="+s.write("token", token+"\n"))
	pipeline.credentials.ClientID, pipeline.credentials.ClientSecret = reader.ClientID, token
	return &pipeline
}

func TestAPipelinePlansWithAReadersRights(t *testing.T) {
	s := newSite(t)
	blob := func(more string) string {
		return object("storage", "Blob", "notes", "{$CONFIG, forProvider: {storageContainerIdRef: {name: data}, type: Block, sourceContent: text, "+more+"}}")
	}
	readable := documents(group, storage("location: westeurope"), container("data", "", ""), aks("vmSize: Standard_D2s_v5", ""))
	s.apply(documents(readable, blob("")))
	s.settle(documents(readable, blob("")))
	p := s.asPipeline()

	p.xpazure(0, readable, "plan", "-n", s.name, "-f", "-").has("No changes", "has no spec.subscriptionID, so its subscription is taken to be "+s.credentials.SubscriptionID)
	plan := p.plan(2, documents(storage("location: westeurope, accessTier: Cool"), aks("vmSize: Standard_D2s_v5", "tags: {a: b}"), blob("contentType: text/plain")))
	equal(t, "the plan", plan.actions(), map[string]string{"Account": "update", "KubernetesCluster": "update", "Blob": "unknown"})
	equal(t, "the changes", plan.changes(), []string{`Account accessTier: "Hot" -> "Cool"`, `Blob contentType: null -> "text/plain"`, `KubernetesCluster tags.a: null -> "b"`})
	equal(t, "a deletion", p.plan(3, readable, "--fail-on-destroy", "--base", s.write("base.yaml", s.expand(blob("")))).Items[4].Destroys, true)

	// What the provider itself is refused is an error.
	box.Azure.Inject(simulator.Fault{Principal: s.credentials.ClientID, Path: "/managedClusters/", Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	s.xpazure(1, readable, "plan", "-n", s.name, "-f", "-").has("AzureRefused")
	s.xpazure(2, readable, "plan", "-n", s.name, "-f", "-", "--credentials", "azure.json").has("may change", "403 AuthorizationFailed", "1 unknown")
}

func TestPlanSignsInWithTheAzureCLIOnlyWhenAsked(t *testing.T) {
	s := newSite(t)
	s.put("$GROUP", "location: westeurope")
	s.apply(object("", "ClusterProviderConfig", "$NAME", fmt.Sprintf("{metadataHost: %q, subscriptionID: %s, credentials: {source: OIDCTokenFile}}", box.Azure.Host(), s.credentials.SubscriptionID)))
	s.program("az", fmt.Sprintf(`echo "$@" >>"$HOME/calls"; echo '{"accessToken": %q, "expires_on": 4102444800}'`, s.accessToken()))
	s.env = append(s.env, "PATH="+filepath.Join(s.dir, "bin"))

	s.xpazure(1, group, "plan", "-f", "-").has("--azure-cli")
	s.xpazure(1, group, "plan", "-f", "-", "--federated").has("there is no federated token")
	s.xpazure(0, group, "plan", "-f", "-", "--azure-cli").has("the object adopts it")
	if calls := s.read("calls"); !strings.Contains(calls, "get-access-token") || !strings.Contains(calls, s.credentials.SubscriptionID) {
		t.Errorf("az was called with %q", calls)
	}
}

func TestASecretThatCannotBeSeenIsUnknown(t *testing.T) {
	s := newSite(t)
	cluster := strings.Replace(aks("vmSize: Standard_D2s_v5", ""), "identity: {type: SystemAssigned}", "servicePrincipal: {clientId: c, clientSecretSecretRef: {name: principal, key: password}}", 1)
	plain := "{apiVersion: v1, kind: Secret, metadata: {name: principal}, stringData: {password: hunter2hunter2}}\n"
	sources := map[string]string{
		"SOPS":     "{apiVersion: v1, kind: Secret, metadata: {name: principal}, data: {password: 'ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]'}, sops: {version: 3.9.0}}\n",
		"sealed":   "{apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: principal}, spec: {encryptedData: {password: AAAA}}}\n",
		"external": "{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: other}, spec: {target: {name: principal}}}\n",
	}
	s.plan(1, documents(group, cluster))
	for name, source := range sources {
		equal(t, "a create with "+name, s.plan(2, documents(group, cluster, source)).actions()["KubernetesCluster"], "create")
	}
	s.apply(documents(group, plain, cluster))
	s.settle(documents(group, cluster))
	for name, source := range sources {
		s.xpazure(2, documents(cluster, source), "plan", "-n", s.name, "-f", "-").has("? servicePrincipal.clientSecretSecretRef may differ", "0 to update, 1 unknown")
		s.plan(0, documents(cluster, source), "--base", s.write(name+".yaml", s.expand(documents(cluster, source))))
	}
	p := s.asPipeline()
	equal(t, "without the right to Secrets", p.plan(2, cluster).actions(), map[string]string{"KubernetesCluster": "unknown"})
	equal(t, "another Secret", p.plan(2, strings.Replace(cluster, "name: principal", "name: second", 1)).actions(), map[string]string{"KubernetesCluster": "update"})
}

func TestAPasswordThatWillBeGeneratedIsUnknown(t *testing.T) {
	s := newSite(t)
	example := filepath.Join(repository, "examples", "application-data.yaml")
	s.xpazure(2, "", "plan", "-f", example, "--credentials", "azure.json", "--metadata-host", box.Azure.Host()).has("0 to update.").lacks("unknown.", "failed")

	s.put("$GROUP", "location: westeurope")
	server := func(generate string) string {
		return documents(
			object("keyvault", "Secret", "password", "{$CONFIG, forProvider: {keyVaultIdRef: {name: $NAME}, name: password, valueSecretRef: {name: db, key: password}}}"),
			object("keyvault", "Vault", "$NAME", "{$CONFIG, forProvider: {resourceGroupName: $NAME, location: westeurope, skuName: standard}}"),
			object("dbforpostgresql", "FlexibleServer", "$NAME", `{$CONFIG, forProvider: {resourceGroupName: $NAME, location: westeurope, version: "16", skuName: GP_Standard_D2s_v3,
			  administratorLogin: boss, administratorPasswordSecretRef: {name: db, key: password}, autoGeneratePassword: `+generate+"}}"))
	}
	equal(t, "the plan", s.plan(2, server("true")).actions(), map[string]string{"Secret": "create", "Vault": "create", "FlexibleServer": "create"})
	equal(t, "with no password", s.plan(1, server("false")).actions(), map[string]string{"Secret": "error", "Vault": "create", "FlexibleServer": "error"})
}

func TestAVariableMakesAPlanUnknown(t *testing.T) {
	s := newSite(t)
	first := documents(group, storage("location: westeurope, tags: {script: '${HOME}'}"))
	equal(t, "a create", s.plan(2, first).actions()["Account"], "create")
	s.apply(first)
	s.settle(first)
	s.plan(0, first)
	s.xpazure(2, storage("location: '${REGION}'"), "plan", "-n", s.name, "-f", "-").has("flux envsubst", "1 unknown").lacks("replaced")
	equal(t, "a name", s.plan(2, container("'${ENV}-logs'", "", "")).actions(), map[string]string{"Container": "unknown"})
}

// program puts a shell script into the folder bin.
func (s shell) program(name, script string) {
	s.t.Helper()
	must(s.t, os.Chmod(filepath.Join(s.dir, s.write("bin/"+name, "#!/bin/sh\n"+script+"\n")), 0o700)) //nolint:gosec // It is to be run.
}

func (s shell) read(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join(s.dir, name))
	must(s.t, err)
	return string(text)
}

// accessToken signs the site's principal in to Resource Manager.
func (s *site) accessToken() string {
	s.t.Helper()
	config := clientcredentials.Config{
		ClientID: s.credentials.ClientID, ClientSecret: s.credentials.ClientSecret, AuthStyle: oauth2.AuthStyleInParams,
		TokenURL: "https://" + box.Azure.Host() + "/" + s.credentials.TenantID + "/oauth2/v2.0/token", Scopes: []string{"https://" + box.Azure.Host() + "/.default"},
	}
	token, err := config.Token(context.WithValue(s.t.Context(), oauth2.HTTPClient, box.Azure.HTTPClient()))
	must(s.t, err)
	return token.AccessToken
}
