package xpazure

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

const (
	clusterID   = "$GROUP/providers/Microsoft.ContainerService/managedClusters/main"
	strangerID  = "$GROUP/providers/Microsoft.Quantum/workspaces/q"
	accountBody = "{location: westeurope, kind: StorageV2, sku: {name: Standard_LRS}}"
	grant       = `{properties: {principalId: 0b1ec700-0000-4000-8000-000000000001, principalType: ServicePrincipal,
	  roleDefinitionId: /providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7}}`
	grants = "/providers/Microsoft.Authorization/roleAssignments/"
)

// specs returns the spec.forProvider of each object, by kind and name.
func (s *site) specs(manifests string) map[string]string {
	specs, anonymous := map[string]string{}, strings.NewReplacer(s.name, "$NAME")
	objects, err := manifest.Parse("import", strings.NewReader(manifests))
	must(s.t, err)
	for _, o := range objects {
		specs[anonymous.Replace(o.GetKind()+" "+o.GetName())] = anonymous.Replace(values.Format(values.Get(o.Object, "spec.forProvider")))
	}
	return specs
}

func TestAnImportedGroupCausesNoWrite(t *testing.T) {
	s := newSite(t)
	s.put("$GROUP", "{location: westeurope, tags: {year: '2026', 'on': 'yes'}}")
	s.put(strangerID, "location: westeurope")
	for _, id := range []string{accountID, accountID + "b"} {
		s.put(id, accountBody)
		s.put(id+"/blobServices/default/containers/logs", "{}")
	}
	for i := range 4 {
		s.put(fmt.Sprintf("%s/blobServices/default/containers/page%d", accountID, i), "{}")
	}
	s.put(accountID+"/queueServices/default/queues/jobs", "{}")
	s.put(accountID+"/fileServices/default/shares/home", "properties: {shareQuota: 5}")
	s.put(accountID+"/managementPolicies/default", `properties: {policy: {rules: [{name: old, enabled: true, type: Lifecycle,
	  definition: {filters: {blobTypes: [blockBlob]}, actions: {baseBlob: {delete: {daysAfterModificationGreaterThan: 30}}}}}]}}`)
	s.put(clusterID, `{location: westeurope, identity: {type: SystemAssigned}, properties: {dnsPrefix: main,
	  agentPoolProfiles: [{name: system, mode: System, count: 1, vmSize: Standard_D2s_v5}]}}`)
	s.put(clusterID+"/agentPools/workers", "properties: {mode: User, vmSize: Standard_D4s_v5, enableAutoScaling: true, count: 2, minCount: 1, maxCount: 3}")
	s.put(accountID+grants+"11111111-0000-4000-8000-000000000001", grant)
	s.put("/subscriptions/"+s.credentials.SubscriptionID+grants+"11111111-0000-4000-8000-000000000002", grant)
	s.put("$GROUP/providers/Microsoft.Authorization/locks/Keep Out", "properties: {level: CanNotDelete}")

	imported := s.xpazure(0, "", "import", "$GROUP", "--provider-config", s.name, "--manage").
		has(s.expand("Skipped "+strangerID+": this family has no kind for it"), "1 skipped, 0 failed").lacks("managementPolicies:")
	specs := s.specs(imported.stdout)
	equal(t, "the objects", slices.Sorted(maps.Keys(specs)), []string{
		"Account $NAME", "Account $NAMEb", "Container $NAME-logs", "Container $NAMEb-logs", "Container page0", "Container page1", "Container page2", "Container page3",
		"KubernetesCluster main", "KubernetesClusterNodePool workers", "ManagementLock keep-out", "ManagementPolicy $NAME", "Queue jobs",
		"ResourceGroup $NAME", "RoleAssignment 11111111-0000-4000-8000-000000000001", "Share home",
	})
	for name, want := range map[string]string{
		"ResourceGroup $NAME":     `{"location":"westeurope","tags":{"on":"yes","year":"2026"}}`,
		"Container $NAMEb-logs":   `{"storageAccountIdRef":{"name":"$NAMEb"}}`,
		"Share home":              `{"accessTier":"TransactionOptimized","quota":5,"storageAccountIdRef":{"name":"$NAME"}}`,
		"ManagementLock keep-out": `{"lockLevel":"CanNotDelete","name":"Keep Out","scopeRef":{"name":"$NAME"}}`,
	} {
		equal(t, name, specs[name], want)
	}
	for _, collection := range []string{"/resources", "/containers"} {
		later := func(c simulator.Call) bool {
			return strings.HasSuffix(c.Path, collection) && strings.Contains(c.Query, "skiptoken")
		}
		if len(s.calls(later)) == 0 {
			t.Errorf("no second page of %s was read", collection)
		}
	}

	s.xpazure(0, imported.stdout, "check", "--strict", "-f", "-")
	s.plan(0, imported.stdout)
	s.apply(imported.stdout)
	s.settle(imported.stdout)
	s.poll(imported.stdout)
	s.plan(0, "")
	equal(t, "the writes to Azure", fmt.Sprint(s.writes()), "[]")
}

type importResult struct {
	Items           []map[string]any
	Secrets         []struct{ Namespace, Name, Key string }
	Skipped, Failed []struct{ ID, Reason string }
}

func TestImportByID(t *testing.T) {
	s := newSite(t)
	s.env = box.Azure.Env()
	s.put("$GROUP", "location: westeurope")
	s.put(accountID, accountBody)
	s.put(accountID+"/blobServices/default/containers/logs", "{}")
	s.put(clusterID, `{location: westeurope, properties: {dnsPrefix: main, servicePrincipalProfile: {clientId: c, secret: hunter2hunter2},
	  agentPoolProfiles: [{name: system, mode: System, count: 1, vmSize: Standard_D2s_v5}]}}`)
	run := func(status int, args ...string) importResult {
		t.Helper()
		return decode[importResult](s.xpazure(status, "", append([]string{"import", "--credentials", "azure.json", "--metadata-host", box.Azure.Host(), "-o", "json"}, args...)...).lacks("hunter2"))
	}

	// Azure's tools print IDs in any letter case.
	container := strings.ToLower(s.expand(accountID + "/blobServices/default/containers/logs/"))
	equal(t, "the container", values.Format(run(0, container, "-n", "team").Items), s.expand(`[{"apiVersion":"storage.azure.m.upbound.io/v1beta1","kind":"Container",`+
		`"metadata":{"annotations":{"crossplane.io/external-name":"logs"},"name":"logs","namespace":"team"},`+
		`"spec":{"forProvider":{"storageAccountId":"`+accountID+`"},"managementPolicies":["Observe"]}}]`))
	equal(t, "an account, with its children and without", []int{len(run(0, accountID, "--children").Items), len(run(0, accountID).Items)}, []int{2, 1})
	equal(t, "the group alone", len(run(0, "$GROUP", "--contents=false").Items), 1)

	cluster := run(0, clusterID, "--scope", "cluster")
	equal(t, "the version", cluster.Items[0]["apiVersion"], any("containerservice.azure.upbound.io/v1beta2"))
	equal(t, "the Secrets", fmt.Sprint(cluster.Secrets), "[{crossplane-system kubernetescluster-main servicePrincipal.clientSecret}]")
	equal(t, "the reference", values.Format(values.Get(cluster.Items[0], "spec.forProvider.servicePrincipal.clientSecretSecretRef")),
		`{"key":"servicePrincipal.clientSecret","name":"kubernetescluster-main","namespace":"crossplane-system"}`)

	// What can't be read fails the command, and hides nothing else.
	box.Azure.Inject(simulator.Fault{Principal: s.credentials.ClientID, Path: "/containers", Status: http.StatusForbidden})
	partial := run(1, accountID, accountID+"x", "--children")
	if len(partial.Items) != 1 || len(partial.Failed) != 2 || !strings.Contains(partial.Failed[0].Reason, "403") || partial.Failed[1].Reason != "Azure has no such resource" {
		t.Errorf("got %d manifests and the failures %+v", len(partial.Items), partial.Failed)
	}
	s.xpazure(1, "", "import", "--credentials", "azure.json", "/subscriptions/other/resourceGroups/g").has("is not in subscription " + s.credentials.SubscriptionID)
}

func TestImportPrintsNoSignedURL(t *testing.T) {
	const id = "$GROUP/providers/Microsoft.Insights/actionGroups/ops"
	s := newSite(t)
	s.put("$GROUP", `{location: westeurope}`)
	s.put(id, `{location: global, properties: {groupShortName: ops, enabled: true, webhookReceivers: [{name: a, serviceUri: "https://hooks.example.com/a?sig=planted"}]}}`)
	s.xpazure(0, "", "import", id, "--provider-config", s.name, "--manage").has("serviceUriSecretRef").lacks("planted")
}

// roundTrip imports a resource, and demands that its manifest pass the check and plan no change.
func (s *site) roundTrip(id string) string {
	s.t.Helper()
	imported := s.xpazure(0, "", "import", id, "--provider-config", s.name, "--manage").has("0 skipped, 0 failed").stdout
	s.xpazure(0, imported, "check", "-f", "-")
	s.plan(0, imported)
	return imported
}

func TestImportOfAWorkspaceThatOmitsItsNetworkAccess(t *testing.T) {
	const id = "$GROUP/providers/Microsoft.MachineLearningServices/workspaces/lab"
	s := newSite(t)
	s.put("$GROUP", `{location: westeurope}`)
	s.put(id, `{location: westeurope, identity: {type: SystemAssigned}, properties: {storageAccount: `+accountID+`,
	  keyVault: $GROUP/providers/Microsoft.KeyVault/vaults/lab, applicationInsights: $GROUP/providers/Microsoft.Insights/components/lab}}`)
	must(t, box.Azure.Mutate(s.expand(id), func(body map[string]any) { values.Set(body, "properties.publicNetworkAccess", nil) }))
	imported := s.roundTrip(id)
	// The default is the open one, so a spec that closes the workspace is not taken as met.
	s.plan(2, strings.Replace(imported, "  forProvider:\n", "  forProvider:\n    publicNetworkAccessEnabled: false\n", 1))
}

func TestImportKeysTheFrontEndsOfAGateway(t *testing.T) {
	const id, subnet = "$GROUP/providers/Microsoft.Network/applicationGateways/edge", "$GROUP/providers/Microsoft.Network/virtualNetworks/n/subnets/s"
	s := newSite(t)
	s.put("$GROUP", `{location: westeurope}`)
	s.put(id, strings.ReplaceAll(`{location: westeurope, properties: {sku: {name: Standard_v2, tier: Standard_v2, capacity: 1},
	  gatewayIPConfigurations: [{name: own, properties: {subnet: {id: `+subnet+`}}}],
	  frontendIPConfigurations: [
	    {name: outer, properties: {publicIPAddress: {id: $GROUP/providers/Microsoft.Network/publicIPAddresses/edge}}},
	    {name: inner, properties: {privateIPAllocationMethod: Static, privateIPAddress: 10.0.0.9, subnet: {id: `+subnet+`}}}],
	  frontendPorts: [{name: p, properties: {port: 80}}], backendAddressPools: [{name: b, properties: {}}],
	  backendHttpSettingsCollection: [{name: s, properties: {port: 80, protocol: Http, cookieBasedAffinity: Disabled, requestTimeout: 30}}],
	  httpListeners: [{name: l, properties: {protocol: Http, frontendIPConfiguration: {id: ~/frontendIPConfigurations/outer}, frontendPort: {id: ~/frontendPorts/p}}}],
	  requestRoutingRules: [{name: r, properties: {ruleType: Basic, priority: 1, httpListener: {id: ~/httpListeners/l},
	    backendAddressPool: {id: ~/backendAddressPools/b}, backendHttpSettings: {id: ~/backendHttpSettingsCollection/s}}}]}}`, "~", id))
	var gateway map[string]any
	must(t, yaml.Unmarshal([]byte(s.roundTrip(id)), &gateway))
	var keys []any
	for _, front := range values.BlocksAt(gateway, "spec.forProvider.frontendIpConfiguration") {
		keys = append(keys, front["index"])
	}
	equal(t, "the keys of the front ends", keys, []any{"0", "1"})
}
