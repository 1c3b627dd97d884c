package simulator_test

import (
	"cmp"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/providers"
)

const (
	vaultPath   = "/providers/Microsoft.KeyVault/vaults/safe"
	located     = `{"location":"westeurope"}`
	networkPath = "/providers/Microsoft.Network/virtualNetworks/net"
	rolesPath   = "/providers/Microsoft.Authorization/role"
	guid        = "00000000-0000-4000-8000-00000000000"
)

func TestRefusals(t *testing.T) {
	assignment := func(role string) string {
		return `{"properties":{"principalId":"` + guid + `9","roleDefinitionId":"` + rolesPath + `Definitions/` + role + `"}}`
	}
	c := start(t, simulator.Options{})
	subscription := "/subscriptions/" + c.Credentials().SubscriptionID
	c.put(c.group+accountPath, account)
	c.put(c.group+accountPath+"fast", `{"location":"westeurope","kind":"BlockBlobStorage","sku":{"name":"Premium_LRS"}}`)
	c.put(c.group+"2", located)
	c.put(c.group+clusterPath, cluster)
	c.put(c.group+networkPath, `{"properties":{"addressSpace":{"addressPrefixes":["10.0.0.0/16"]},"subnets":[{"name":"a","properties":{"addressPrefix":"10.0.0.0/24"}}]}}`)
	c.put(c.group+"/providers/Microsoft.Network/privateEndpoints/e", `{"properties":{"subnet":{"id":"`+c.group+networkPath+`/subnets/a"}}}`)
	c.put(subscription+rolesPath+"Definitions/"+guid+"1", `{"properties":{"roleName":"mine","assignableScopes":["`+c.group+`"]}}`)
	c.put(c.group+rolesPath+"Assignments/"+guid+"2", assignment(guid+"1"))

	for _, tc := range []struct{ reason, method, path, body, code string }{
		{"account names are global", "PUT", "2" + accountPath, account, "StorageAccountInAnotherResourceGroup"},
		{"account names are lower case", "PUT", accountPath + "X", account, "AccountNameInvalid"},
		{"a tier is for good", "PATCH", accountPath, `{"sku":{"name":"Premium_LRS"}}`, "StorageAccountTypeConversionNotAllowed"},
		{"a premium account has no queues", "GET", accountPath + "fast/queueServices/default", "", "FeatureNotSupportedForAccount"},
		{"public containers need the account's consent", "PUT", accountPath + "/blobServices/default/containers/web", `{"properties":{"publicAccess":"Blob"}}`, "PublicAccessNotPermitted"},
		{"a cluster keeps a system pool", "DELETE", clusterPath + "/agentPools/system", "", "OperationNotAllowed"},
		{"a pool's size is for good", "PUT", clusterPath + "/agentPools/system", `{"properties":{"vmSize":"other"}}`, "PropertyChangeNotAllowed"},
		{"no pool outruns its cluster", "PUT", clusterPath + "/agentPools/new", `{"properties":{"orchestratorVersion":"1.34"}}`, "NodePoolMcVersionIncompatible"},
		{"no downgrade", "PUT", clusterPath, `{"properties":{"kubernetesVersion":"1.33.1"}}`, "OperationNotAllowed"},
		{"a grant exists once", "PUT", rolesPath + "Assignments/" + guid + "3", assignment(guid + "1"), "RoleAssignmentExists"},
		{"a role must exist", "PUT", rolesPath + "Assignments/" + guid + "3", assignment(guid + "7"), "RoleDefinitionDoesNotExist"},
		{"a role stays in its scopes", "PUT", "2" + rolesPath + "Assignments/" + guid + "3", assignment(guid + "1"), "RoleDefinitionDoesNotExist"},
		{"an assigned role stays", "DELETE", rolesPath + "Definitions/" + guid + "1", "", "RoleDefinitionHasAssignments"},
		{"subnets don't overlap", "PUT", networkPath + "/subnets/b", `{"properties":{"addressPrefix":"10.0.0.0/23"}}`, "NetcfgSubnetRangesOverlap"},
		{"subnets lie in their network", "PUT", networkPath + "/subnets/b", `{"properties":{"addressPrefix":"10.1.0.0/24"}}`, "NetcfgSubnetRangeOutsideVnet"},
		{"a network in use stays", "DELETE", networkPath, "", "InUseSubnetCannotBeDeleted"},
		{"an unknown action is not faked", "POST", accountPath + "/failover", "", "NotSimulated"},
	} {
		r := c.do(tc.method, c.group+tc.path, tc.body)
		equal(t, tc.reason, cmp.Or(r.body.Text("error.code"), r.body.Text("code")), tc.code)
	}
}

func TestRulesSurviveOddRequests(t *testing.T) {
	c := start(t, simulator.Options{})
	for _, provider := range providers.All() {
		for _, rules := range provider.Types {
			namespace, levels, _ := strings.Cut(rules.Name, "/")
			path := "/providers/" + namespace + "/" + strings.ReplaceAll(levels, "/", "/default/") + "/default"
			for _, scope := range []string{c.group, ""} {
				for _, body := range []string{account, cluster, `null`, `{"properties":5,"identity":[],"sku":"x"}`, `{"properties":{"networkProfile":1,"agentPoolProfiles":[{}]}}`} {
					// A rule that panics drops the connection, which fails the test.
					c.do("PUT", scope+path, body)
					_ = c.Put(scope+path, arm.JSON(body))
				}
				for action := range rules.Actions {
					method, name, _ := strings.Cut(action, " ")
					c.do(method, scope+path+"/"+name, "")
				}
			}
		}
	}
	c.Delete(c.group)
	for _, id := range c.IDs() {
		equal(t, id+" outlived its group", strings.HasPrefix(id, c.group), false)
	}
}

func TestAzureOwnedClusterValuesSurviveWrites(t *testing.T) {
	c := start(t, simulator.Options{})
	id := c.put(c.group+clusterPath, cluster)
	if err := c.Mutate(id, func(body map[string]any) {
		arm.Object(body).Set("properties.currentKubernetesVersion", "1.33.9")
		arm.Object(body).Objects("properties.agentPoolProfiles")[0]["count"] = 7
	}); err != nil {
		t.Fatal(err)
	}
	c.finish(c.want(200, "", "PUT", id, cluster))
	equal(t, "patch version", c.get(id).Text("properties.currentKubernetesVersion"), "1.33.9")
	equal(t, "node count", c.get(id+"/agentPools/system").Number("properties.count"), 7)
}

func TestKubeconfigChangesOnlyOnRotation(t *testing.T) {
	c := start(t, simulator.Options{})
	id := c.put(c.group+clusterPath, cluster)
	kubeconfig := func() string {
		data, err := base64.StdEncoding.DecodeString(c.do("POST", id+"/listClusterUserCredential", "").body.Objects("kubeconfigs")[0].Text("value"))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	first := kubeconfig()
	equal(t, "names the server", strings.Contains(first, c.get(id).Text("properties.fqdn")), true)
	equal(t, "a second read", kubeconfig(), first)
	if _, err := c.Post(id, "rotateClusterCertificates", nil); err != nil {
		t.Fatal(err)
	}
	equal(t, "rotated", kubeconfig() != first, true)
}

func TestStorageDataPlane(t *testing.T) {
	c := start(t, simulator.Options{})
	id := c.put(c.group+accountPath, account)
	blob := c.get(id).Text("properties.primaryEndpoints.blob") + "data/a.txt"
	c.want(404, "ContainerNotFound", "PUT", blob, "text")
	container := c.put(id+"/blobServices/default/containers/data", `{}`)
	c.want(201, "", "PUT", blob, "text")
	equal(t, "content", c.do("GET", blob, "").text, "text")
	c.want(403, "AuthenticationFailed", "GET", blob, "", "Authorization", "SharedKey logs:wrong")

	c.SetDataPlaneReachable(false)
	_, err := c.try("GET", blob, "")
	equal(t, "unreachable", err != nil && c.Counts().Unreachable > 0, true)
	c.get(id)
	c.SetDataPlaneReachable(true)

	c.Delete(container)
	c.put(container, `{}`)
	c.want(404, "BlobNotFound", "GET", blob, "")
}

func TestVaultSoftDelete(t *testing.T) {
	c := start(t, simulator.Options{})
	id := c.put(c.group+vaultPath, located)
	secret := c.get(id).Text("properties.vaultUri") + "secrets/password"
	purge := "/subscriptions/" + c.Credentials().SubscriptionID + "/providers/Microsoft.KeyVault/locations/westeurope/deletedVaults/safe/purge"
	c.want(200, "", "PUT", secret, `{"value":"kept"}`)
	c.want(200, "", "DELETE", secret, "")
	c.want(409, "Conflict", "PUT", secret, `{"value":"new"}`)
	c.want(200, "", "POST", strings.Replace(secret, "/secrets/", "/deletedsecrets/", 1)+"/recover", "")

	c.Delete(c.group)
	c.put(c.group, located)
	c.want(409, "ConflictError", "PUT", id, located)
	c.put(id, `{"location":"westeurope","properties":{"createMode":"recover"}}`)
	equal(t, "the recovered secret", c.get(secret).Text("value"), "kept")

	c.Delete(id)
	c.want(202, "", "POST", purge, "")
	c.put(id, `{"location":"westeurope","properties":{"enablePurgeProtection":true}}`)
	c.want(404, "SecretNotFound", "GET", secret, "")
	c.Delete(id)
	c.want(405, "MethodNotAllowed", "POST", purge, "")
}

func TestWorkspaceTraps(t *testing.T) {
	c := start(t, simulator.Options{})
	vault := c.put(c.group+vaultPath, located)
	body := `{"location":"westeurope","identity":{"type":"SystemAssigned"},"properties":{"keyVault":"` + vault + `"}}`
	id := c.put(c.group+"/providers/Microsoft.MachineLearningServices/workspaces/ml", body)
	equal(t, "the policy that Azure adds", c.get(vault).Objects("properties.accessPolicies")[0].Text("objectId"), c.get(id).Text("identity.principalId"))

	c.finish(c.want(202, "", "DELETE", id, ""))
	c.want(400, "BadRequest", "PUT", id, body)
	c.want(204, "", "DELETE", id+"?forceToPurge=true", "")
	c.put(id, body)
	c.finish(c.want(202, "", "DELETE", id+"?forceToPurge=true", ""))
	c.put(id, body)
}

func TestApplicationInsightsLeavesResourcesBehind(t *testing.T) {
	c := start(t, simulator.Options{})
	c.want(200, "", "DELETE", c.put(c.group+"/providers/Microsoft.Insights/components/app", located), "")
	var names []string
	for _, r := range c.get(c.group + "/resources").Objects("value") {
		names = append(names, r.Text("name"))
	}
	equal(t, "left in the group", strings.Join(names, ", "), "Failure Anomalies - app, Application Insights Smart Detection")
}
