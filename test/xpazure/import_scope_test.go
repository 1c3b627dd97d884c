package xpazure

import (
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const (
	networks = "/providers/Microsoft.Network/virtualNetworks/"
	disks    = "/providers/Microsoft.Compute/disks/"
)

func (s *site) subscription() string { return "/subscriptions/" + s.credentials.SubscriptionID }

// imports runs an import under the site's configuration.
func (s *site) imports(status int, args ...string) outcome {
	s.t.Helper()
	return s.xpazure(status, "", append([]string{"import", "--provider-config", s.name}, args...)...)
}

// objects returns the kinds and names in an import's output.
func (s *site) objects(o outcome) string {
	return strings.Join(slices.Sorted(maps.Keys(s.specs(o.stdout))), ", ")
}

func (s *site) putNetwork(id, tags string) {
	s.t.Helper()
	s.put(id, "{location: westeurope, tags: "+tags+", properties: {addressSpace: {addressPrefixes: [10.0.0.0/16]}}}")
	s.put(id+"/subnets/default", "properties: {addressPrefix: 10.0.0.0/24}")
}

func TestImportBySubscriptionTagAndType(t *testing.T) {
	s := newSite(t)
	a, b := s.subscription()+"/resourceGroups/a", s.subscription()+"/resourceGroups/b"
	s.put(a, "{location: westeurope, tags: {env: prod}}")
	s.put(b, "location: westeurope")
	s.put("$GROUP", "location: westeurope")
	s.putNetwork(a+networks+"hub", `{Env: prod, owner: "o'neil & co, a=b"}`)
	s.putNetwork(b+networks+"hub", "{env: Prod}")
	s.put(accountID, "{location: westeurope, kind: StorageV2, sku: {name: Standard_LRS}, tags: {env: prod}}")
	s.put(accountID+"/blobServices/default/containers/logs", "{}")
	s.put(s.subscription()+grants+"11111111-0000-4000-8000-000000000001", grant)
	s.put(b+"/providers/Microsoft.Authorization/locks/keep", "properties: {level: CanNotDelete}")

	all := s.imports(0, strings.ToUpper(s.subscription())+"/", "--manage").has("0 skipped, 0 failed").lacks("ShareDirectory", "Warning")
	equal(t, "the subscription", s.objects(all), "Account $NAME, Container logs, ManagementLock keep, ResourceGroup $NAME, ResourceGroup a, ResourceGroup b, "+
		"RoleAssignment 11111111-0000-4000-8000-000000000001, Subnet a-hub-default, Subnet b-hub-default, VirtualNetwork a-hub, VirtualNetwork b-hub")
	if subnet := s.specs(all.stdout)["Subnet b-hub-default"]; !strings.Contains(subnet, `"virtualNetworkNameRef":{"name":"b-hub"}`) {
		t.Errorf("the second group's subnet is %s", subnet)
	}
	s.xpazure(0, all.stdout, "check", "--strict", "-f", "-")
	s.plan(0, all.stdout)
	// Some templates fit below any resource.
	if strays := s.calls(func(c simulator.Call) bool {
		return regexp.MustCompile(`/(galleries|computes|members|tags|apis)(/|$)`).MatchString(c.Path)
	}); len(strays) > 0 {
		t.Errorf("the import asked for %s", strays)
	}

	const network, subnet = "Microsoft.Network/virtualNetworks", "Microsoft.Network/virtualNetworks/subnets"
	for want, args := range map[string][]string{
		"ResourceGroup $NAME, ResourceGroup a, ResourceGroup b":                      {s.subscription(), "--contents=false"},
		"Account $NAME, ResourceGroup a, VirtualNetwork hub":                         {"--tag", "env=prod"},
		"Account $NAME, ResourceGroup a, VirtualNetwork a-hub, VirtualNetwork b-hub": {"--tag", "ENV"},
		"VirtualNetwork hub":                         {"--tag", "env", "--tag", "owner=o'neil & co, a=b"},
		"Subnet default, VirtualNetwork hub":         {"--tag", "env=Prod", "--type", network, "--children"},
		"Account $NAME":                              {"$GROUP", "--type", strings.ToUpper(network), "--type", "microsoft.storage/storageaccounts"},
		"Subnet a-hub-default, Subnet b-hub-default": {"--type", subnet},
		"Container logs, ManagementLock keep":        {"--type", "Microsoft.Storage/storageAccounts/blobServices/containers", "--type", "Microsoft.Authorization/locks"},
	} {
		equal(t, fmt.Sprint(args), s.objects(s.imports(0, args...)), want)
	}
	// A subnet whose own network is left out does not refer to another group's of that name.
	s.imports(0, a+networks+"hub", b+networks+"hub/subnets/default").has("virtualNetworkName: hub")

	s.imports(1, "--tag", "env=prod' or name ne 'x").has("nothing was found")
	s.imports(1, b, "--type", "Microsoft.Storage/storageAccounts", "-o", "json").has("nothing was found", `"items": []`)
	s.imports(1, b+"x", "--tag", "env").has("ResourceGroupNotFound", "nothing was imported")
	s.imports(1, accountID, "--tag", "env").has("is neither")
	s.imports(1, "--type", "a.b/c' or name ne 'x").has("cannot use --type")
	s.imports(1).has("say what to import")
}

func TestImportLeavesOutWhatAzureManages(t *testing.T) {
	const nodes, machine = "$GROUP-nodes", "$GROUP/providers/Microsoft.Compute/virtualMachines/vm"
	s := newSite(t)
	s.put("$GROUP", "location: westeurope")
	s.put(nodes, "{location: westeurope, managedBy: "+clusterID+"}")
	s.putNetwork(nodes+networks+"aks", "{env: prod}")
	s.put(nodes+grants+"11111111-0000-4000-8000-000000000001", grant)
	s.putNetwork("$GROUP"+networks+"own", "{env: prod}")
	s.put("$GROUP/providers/Microsoft.Network/networkSecurityGroups/made", "{location: westeurope, managedBy: "+strangerID+"}")
	s.put("$GROUP/providers/Microsoft.Network/networkInterfaces/nic", `{location: westeurope, properties: {ipConfigurations: [{name: a, properties: {
	  privateIPAllocationMethod: Dynamic, subnet: {id: $GROUP`+networks+`own/subnets/default}}}]}}`)
	s.put("$GROUP"+disks+"data", "{location: westeurope, properties: {diskSizeGB: 4, creationData: {createOption: Empty}}}")
	s.put(machine, `{location: westeurope, properties: {hardwareProfile: {vmSize: Standard_D2s_v5}, osProfile: {computerName: vm, adminUsername: boss},
	  networkProfile: {networkInterfaces: [{id: $GROUP/providers/Microsoft.Network/networkInterfaces/nic}]},
	  storageProfile: {osDisk: {name: system, createOption: FromImage, caching: None}, dataDisks: [{lun: 0, createOption: Attach, managedDisk: {id: $GROUP`+disks+`data}}]}}}`)

	const diskType, networkType = "Microsoft.Compute/disks", "Microsoft.Network/virtualNetworks"
	attached := s.imports(0, "--type", diskType).has(s.expand("Skipped $GROUP" + disks + "system: it is managed by " + machine))
	equal(t, "the disks", s.objects(attached), "ManagedDisk data")

	all := s.imports(0, s.subscription()).has(s.expand("Skipped "+nodes+": it is managed by "+clusterID),
		s.expand("Skipped "+nodes+networks+"aks: it lies in $NAME-nodes, which is managed by"), s.expand("Skipped "+nodes+grants), "made: it is managed by")
	for _, object := range []string{"nodes", "aks", "RoleAssignment", "made", "system"} {
		if strings.Contains(s.objects(all), object) {
			t.Errorf("%s is among %s", object, s.objects(all))
		}
	}
	equal(t, "by tag", s.objects(s.imports(0, "--tag", "env").has("1 skipped")), "VirtualNetwork own")
	s.imports(1, nodes, "--type", networkType).has("1 skipped", "nothing was imported")

	const warning = "would fight its manager"
	equal(t, "a named group", s.objects(s.imports(0, nodes).has(warning, "aks: it lies in")), "ResourceGroup $NAME-nodes")
	equal(t, "a named resource", s.objects(s.imports(0, nodes+networks+"aks", "--children").has(warning)), "Subnet default, VirtualNetwork aks")
	equal(t, "on request", s.objects(s.imports(0, "--type", networkType, "--include-managed").has(warning)), "VirtualNetwork aks, VirtualNetwork own")
}

func TestImportLeavesOutWhatAzureMoves(t *testing.T) {
	s := newSite(t)
	s.put("$GROUP", "{location: westeurope, tags: {env: prod, 'hidden-link:/app': Resource}}")
	for name, channel := range map[string]string{"": "stable", "-pinned": "none"} {
		s.put(clusterID+name, `{location: westeurope, identity: {type: SystemAssigned}, properties: {dnsPrefix: main, kubernetesVersion: 1.33.5,
		  autoUpgradeProfile: {upgradeChannel: `+channel+`}, agentPoolProfiles: [{name: system, mode: System, count: 1, vmSize: Standard_D2s_v5}]}}`)
	}
	s.put(clusterID+"/agentPools/spot", `properties: {mode: User, vmSize: Standard_D4s_v5, enableAutoScaling: true, count: 2, minCount: 1, maxCount: 3,
	  scaleSetPriority: Spot, scaleSetEvictionPolicy: Delete, nodeTaints: ["a=b:NoSchedule"]}`)
	s.put("$GROUP/providers/Microsoft.Web/serverFarms/plan", "{location: westeurope, kind: linux, sku: {name: S1, capacity: 3}, properties: {reserved: true}}")

	imported := s.imports(0, "$GROUP", "--manage").has("a=b:NoSchedule", "env: prod", "maxCount: 3", "kind: ServicePlan").lacks("hidden-link", "scalesetpriority", "nodeCount: 2", "workerCount")
	specs := s.specs(imported.stdout)
	equal(t, "the clusters that have a version", []bool{
		strings.Contains(specs["KubernetesCluster main"], "1.33.5"), strings.Contains(specs["KubernetesCluster main-pinned"], `"kubernetesVersion":"1.33.5"`),
	}, []bool{false, true})
	s.plan(0, imported.stdout)
	must(t, box.Azure.Mutate(s.expand("$GROUP/providers/Microsoft.Web/serverFarms/plan"), func(body map[string]any) { values.Set(body, "sku.capacity", 5) }))
	s.plan(0, imported.stdout)
}

func TestImportWarnsOfWhatTheClusterManages(t *testing.T) {
	s := newSite(t)
	s.put("$GROUP", "location: westeurope")
	s.put(accountID, accountBody)
	s.putNetwork("$GROUP"+networks+"hub", "{}")
	s.imports(0, "$GROUP", "-n", s.name).lacks("Warning", "Cannot tell")

	// The account's object is in the other scope. It is paused, so it has only what provider-upjet-azure would have left.
	const paused = "annotations: {crossplane.io/paused: 'true', crossplane.io/external-name: $NAME}"
	inherited := "{apiVersion: storage.azure.upbound.io/v1beta2, kind: Account, metadata: {name: old-$NAME, " + paused + "}, spec: {providerConfigRef: {name: other}, " +
		"forProvider: {resourceGroupName: $NAME, location: westeurope, accountTier: Standard, accountReplicationType: LRS}}}\n"
	s.apply(inherited)
	s.imports(0, accountID).lacks("Warning")
	s.setStatus(inherited, `{"atProvider": {"id": "`+strings.ToLower(s.expand(accountID))+`"}}`)
	s.imports(0, accountID).has(s.expand("Warning for " + accountID + ": the cluster's Account old-$NAME (storage.azure.upbound.io) manages it already"))

	observer := s.imports(0, "$GROUP", "--contents=false", "-n", s.name).stdout
	s.apply(observer)
	s.settle(observer)
	s.imports(0, "$GROUP", "--contents=false", "-n", s.name).lacks("Warning")
	owner := s.imports(0, "$GROUP", "--contents=false", "-n", s.name, "--manage").stdout
	s.apply(owner)
	s.settle(owner)
	s.imports(0, "$GROUP", "--contents=false", "-n", s.name).has("manages it already. Applying the manifest would change that object")
	s.imports(0, "$GROUP", "--contents=false", "--scope", "cluster", "-o", "json").has(`"warnings": [`, "manages it already. Only one object may write")

	// Another group's name gives the same object's name.
	s.put("$GROUP_", "location: westeurope")
	s.imports(0, "$GROUP_", "-n", s.name).has("that is not known to stand for it")
	s.imports(0, accountID, "--credentials", "azure.json", "--metadata-host", box.Azure.Host(), "--no-cluster").has("Cannot tell", "no cluster was read")
}

func TestImportSaysWhenItMayNotListObjects(t *testing.T) {
	s := newSite(t)
	s.put("$GROUP", "location: westeurope")
	s.apply(documents(
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NAME}, rules: [{apiGroups: [azure.m.upbound.io], resources: [clusterproviderconfigs], verbs: [get]}]}\n",
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: $NAME}, subjects: [{kind: User, name: $NAME}], roleRef: {kind: ClusterRole, name: $NAME}}\n",
	))
	config, err := clientcmd.LoadFromFile(box.Kubeconfig)
	must(t, err)
	for _, user := range config.AuthInfos {
		user.Impersonate = s.name
	}
	must(t, clientcmd.WriteToFile(*config, filepath.Join(s.dir, "limited")))
	s.imports(0, "$GROUP", "--kubeconfig", "limited", "--credentials", "azure.json").has("kind: ResourceGroup", "Cannot tell", "objects of ResourceGroup were not all read", "forbidden")
}

func (s *site) setStatus(text, status string) {
	s.t.Helper()
	must(s.t, box.Client.Status().Patch(s.t.Context(), s.parse(text)[0], client.RawPatch(types.MergePatchType, []byte(`{"status": `+status+`}`))))
}

func TestImportPrintsNothingThatFailsTheCheck(t *testing.T) {
	s := newSite(t)
	s.put("$GROUP", "location: westeurope")
	s.put(accountID, accountBody)
	equal(t, "the output", s.imports(1, "$GROUP", "-n", "No_Namespace").has("would not pass xpazure check: metadata.namespace", "2 failed").stdout, "")
}

func TestAPageThatFailsIsAnError(t *testing.T) {
	s := newSite(t)
	s.put("$GROUP", "location: westeurope")
	s.put(accountID, accountBody)
	for i := range 3 {
		s.put(fmt.Sprintf("$GROUP-%d", i), "location: westeurope")
		s.put(fmt.Sprintf("%s/blobServices/default/containers/page%d", accountID, i), "{}")
	}
	containers, groups := regexp.MustCompile(`/containers$`), regexp.MustCompile(`(?i)/resourcegroups$`)
	for _, c := range []struct {
		fault  simulator.Fault
		status int
		says   string
	}{
		{simulator.Fault{PathRegexp: containers, Query: "skiptoken", Status: http.StatusNotFound}, 1, "broke off at page 2: 404"},
		{simulator.Fault{PathRegexp: containers, Query: "skiptoken", Status: http.StatusBadRequest, Code: "FeatureNotSupportedForAccount"}, 1, "broke off at page 2: 400"},
		{simulator.Fault{PathRegexp: containers, Status: http.StatusBadRequest}, 1, "containers: cannot list it: 400"},
		{simulator.Fault{PathRegexp: containers, Status: http.StatusBadRequest, Code: "FeatureNotSupportedForAccount"}, 0, "0 skipped, 0 failed"},
		{simulator.Fault{PathRegexp: containers, Status: http.StatusMethodNotAllowed}, 0, "containers: this collection can't be listed"},
		{simulator.Fault{PathRegexp: groups, Query: "skiptoken", Status: http.StatusNotFound}, 1, "broke off at page 2: 404"},
	} {
		c.fault.Principal = s.credentials.ClientID
		remove := box.Azure.Inject(c.fault)
		s.imports(c.status, map[bool]string{true: s.subscription(), false: "$GROUP"}[c.fault.PathRegexp == groups]).has(c.says).lacks("kind: Container")
		remove()
	}
}
