package providers

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	clusterType = "Microsoft.ContainerService/managedClusters"
	poolType    = clusterType + "/agentPools"
)

var aksDelete = arm.Answer{Poll: arm.AsyncOperation | arm.Location, Preempt: true}

func containerService() arm.Provider {
	return arm.Provider{Types: []arm.Type{managedCluster(), agentPool(), {
		Name: clusterType + "/trustedAccessRoleBindings", Create: arm.Answer{Poll: arm.AsyncOperation, State: "Updating"}, Update: async, Delete: aksDelete,
		Prepare: prepareBinding, Busy: aksBusy,
	}, {
		Name: clusterType + "/maintenanceConfigurations", Stateless: true, Create: ok,
		Prepare: func(w *arm.Write) *arm.Error {
			if window := w.Body.Object("properties.maintenanceWindow"); window != nil {
				window.Default("utcOffset", "+00:00")
				window.Default("startDate", time.Now().UTC().Format(time.DateOnly))
			}
			return nil
		},
	}, {
		Name: "Microsoft.ContainerService/fleets", Create: async, Update: async, Delete: asyncDelete,
	}}}
}

// aksError is a refusal by AKS itself, which sends no envelope.
func aksError(status int, code, format string, args ...any) *arm.Error {
	err := arm.Errorf(status, code, format, args...)
	err.Bare = true
	return err
}

func aksBusy(_ *arm.Request, r *arm.Resource) *arm.Error {
	return aksError(http.StatusConflict, "OperationNotAllowed",
		"Operation is not allowed because there's an in progress operation on %s, whose state is %s. Please wait for it to finish before starting a new operation.",
		r.ID.Name, r.Body.Text("properties.provisioningState"))
}

func managedCluster() arm.Type {
	return arm.Type{
		Name: clusterType, LowerGroup: true, Merge: true,
		Create: async, Update: async, Delete: aksDelete,
		Secret: []string{"properties.servicePrincipalProfile.secret", "properties.windowsProfile.adminPassword", "properties.aadProfile.serverAppSecret"},
		Defaults: arm.JSON(`{"kind": "Base", "sku": {"name": "Base", "tier": "Free"}, "properties": {
			"powerState": {"code": "Running"}, "enableRBAC": true, "supportPlan": "KubernetesOfficial", "maxAgentPools": 100,
			"servicePrincipalProfile": {"clientId": "msi"}, "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"},
			"securityProfile": {}, "workloadAutoScalerProfile": {}, "oidcIssuerProfile": {"enabled": false}, "networkProfile": {},
			"storageProfile": {"diskCSIDriver": {"enabled": true}, "fileCSIDriver": {"enabled": true}, "snapshotController": {"enabled": true}},
			"metricsProfile": {"costAnalysis": {"enabled": false}}, "bootstrapProfile": {"artifactSource": "Direct"},
			"nodeProvisioningProfile": {"mode": "Manual", "defaultNodePools": "Auto"}}}`),
		Prepare: prepareCluster,
		Stored:  storePools,
		Render:  renderCluster,
		Busy:    aksBusy,
		Actions: map[string]arm.Action{
			"POST listClusterUserCredential":  listCredential("clusterUser"),
			"POST listClusterAdminCredential": listCredential("clusterAdmin"),
			"GET availableAgentPoolVersions":  listPoolVersions,
			"POST rotateClusterCertificates": func(q *arm.Request, cluster *arm.Resource) *arm.Reply {
				cluster.Hidden.Delete("credentials")
				return q.Accepted(accepted.Poll, nil)
			},
			"POST resetServicePrincipalProfile": func(q *arm.Request, cluster *arm.Resource) *arm.Reply {
				cluster.Body.Set("properties.servicePrincipalProfile.clientId", q.Input.Text("clientId"))
				return q.Accepted(accepted.Poll, nil)
			},
		},
	}
}

func prepareCluster(w *arm.Write) *arm.Error {
	properties := w.Body.Object("properties")
	pools := w.Store.Children(w.ID, poolType)
	if i := slices.IndexFunc(pools, (*arm.Resource).Busy); i >= 0 {
		return aksBusy(w.Request, pools[i])
	}
	if w.Old.Bool("properties.oidcIssuerProfile.enabled") && !properties.Bool("oidcIssuerProfile.enabled") {
		return aksError(http.StatusBadRequest, "OIDCIssuerFeatureCannotBeDisabled", "OIDC issuer feature cannot be disabled.")
	}
	properties.Default("kubernetesVersion", defaultKubernetes)
	current, err := resolveVersion(properties.Text("kubernetesVersion"), w.Old.Text("properties.currentKubernetesVersion"))
	if err != nil {
		return err
	}
	properties["currentKubernetesVersion"] = current.String()
	nameCluster(w)
	completeClusterNetwork(w)
	completeClusterIdentities(w)

	profiles := properties.Objects("agentPoolProfiles")
	// AKS hosts the system pool of an automatic cluster itself.
	if w.Old == nil && w.Body.Text("sku.name") != "Automatic" && !slices.ContainsFunc(profiles, isSystemPool) {
		return aksError(http.StatusBadRequest, "MustDefineAtLeastOneSystemPool", "Must define at least one system pool.")
	}
	for _, profile := range profiles {
		var old arm.Object
		if pool := w.Store.Get(w.ID.Child("agentPools/" + profile.Text("name"))); pool != nil {
			old = pool.Body.Object("properties")
		}
		if err := completePool(profile.Text("name"), profile, old, properties); err != nil {
			return err
		}
	}
	return nil
}

// nameCluster assigns the host names and IDs that AKS picks.
func nameCluster(w *arm.Write) {
	properties, region := w.Body.Object("properties"), w.Body.Text("location")
	label := cmp.Or(properties.Text("dnsPrefix"), properties.Text("fqdnSubdomain"), w.ID.Name) + "-" + randomLabel(8)
	properties.Default("nodeResourceGroup", fmt.Sprintf("MC_%s_%s_%s", w.ID.Group, w.ID.Name, region))
	w.Keep("properties.resourceUID", randomLabel(24))
	w.Keep("properties.fqdn", label+".hcp."+region+".aks.simulator.test")
	w.Keep("properties.azurePortalFQDN", label+".portal.hcp."+region+".aks.simulator.test")
	if properties.Bool("apiServerAccessProfile.enablePrivateCluster") {
		properties.Default("apiServerAccessProfile.privateDNSZone", "system")
		w.Keep("properties.privateFQDN", label+".privatelink."+region+".aks.simulator.test")
	}
	if properties.Bool("oidcIssuerProfile.enabled") {
		w.Keep("properties.oidcIssuerProfile.issuerURL", fmt.Sprintf("https://%s.oic.aks.simulator.test/%s/%s/", region, w.Caller.TenantID, uuid.NewString()))
	}
	if aad := properties.Object("aadProfile"); aad != nil {
		aad.Default("tenantID", w.Caller.TenantID)
	}
}

func inNodeGroup(w *arm.Write, resource string) string {
	return fmt.Sprintf("/subscriptions/%s/resourceGroups/%s/providers/%s", w.ID.Subscription, w.Body.Text("properties.nodeResourceGroup"), resource)
}

func completeClusterNetwork(w *arm.Write) {
	network := w.Body.Object("properties.networkProfile")
	if network.Text("networkPlugin") == "" {
		network["networkPlugin"], network["networkPluginMode"] = "azure", "overlay"
	}
	for key, value := range map[string]string{
		"networkPolicy": "none", "networkDataplane": "azure", "loadBalancerSku": "standard",
		"serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer",
	} {
		network.Default(key, value)
	}
	defaultList := func(key, value string) {
		if len(network.Texts(key)) == 0 {
			network.Set(key, []string{value})
		}
	}
	defaultList("ipFamilies", "IPv4")
	defaultList("serviceCidrs", network.Text("serviceCidr"))
	if network.Text("networkPlugin") == "kubenet" || network.Text("networkPluginMode") == "overlay" {
		network.Default("podCidr", "10.244.0.0/16")
		defaultList("podCidrs", network.Text("podCidr"))
	}
	if network.Text("outboundType") != "loadBalancer" {
		return
	}
	network.Default("loadBalancerProfile.backendPoolType", "nodeIPConfiguration")
	if balancer := network.Object("loadBalancerProfile"); balancer["outboundIPs"] == nil && balancer["outboundIPPrefixes"] == nil {
		balancer.Default("managedOutboundIPs.count", 1)
		w.Keep("properties.networkProfile.loadBalancerProfile.effectiveOutboundIPs",
			[]arm.Object{{"id": inNodeGroup(w, "Microsoft.Network/publicIPAddresses/"+uuid.NewString())}})
	}
}

// completeClusterIdentities gives the kubelet and the add-ons the identities that AKS creates for them.
func completeClusterIdentities(w *arm.Write) {
	if w.Body.Text("properties.servicePrincipalProfile.clientId") != "msi" {
		return
	}
	identity := func(name string) arm.Object {
		id := inNodeGroup(w, "Microsoft.ManagedIdentity/userAssignedIdentities/"+name)
		return arm.Object{"resourceId": strings.Replace(id, "/resourceGroups/", "/resourcegroups/", 1), "clientId": uuid.NewString(), "objectId": uuid.NewString()}
	}
	w.Body.Default("properties.identityProfile.kubeletidentity", identity(w.ID.Name+"-agentpool"))
	for name := range w.Body.Object("properties.addonProfiles") {
		if path := "properties.addonProfiles." + name; w.Body.Bool(path + ".enabled") {
			w.Keep(path+".identity", identity(strings.ToLower(name)+"-"+w.ID.Name))
		}
	}
}

// storePools keeps the pools that a cluster's body lists as resources of their own.
func storePools(w *arm.Write) {
	for _, profile := range w.Body.Objects("properties.agentPoolProfiles") {
		properties := profile.Clone()
		properties.Delete("name")
		properties["provisioningState"] = "Succeeded"
		w.Store.Save(w.ID.Child("agentPools/"+profile.Text("name")), arm.Object{"properties": properties}.Clone())
	}
}

func renderCluster(s *arm.Store, cluster *arm.Resource, body arm.Object) {
	var system, user []arm.Object
	for _, pool := range s.Children(cluster.ID, poolType) {
		profile := s.Read(pool).Object("properties")
		profile["name"] = pool.ID.Name
		if isSystemPool(profile) {
			system = append(system, profile)
		} else {
			user = append(user, profile)
		}
	}
	body.Set("properties.agentPoolProfiles", append(system, user...))
	body["type"] = "Microsoft.ContainerService/ManagedClusters"
}

func isSystemPool(profile arm.Object) bool { return profile.Text("mode") == "System" }

func agentPool() arm.Type {
	return arm.Type{
		Name: poolType, LowerGroup: true, Create: async, Update: async, Delete: aksDelete,
		Busy: aksBusy,
		Missing: func(id arm.ID) *arm.Error {
			return aksError(http.StatusNotFound, "NotFound", "Could not find the agentpool: %s in subscription: %s, resourceGroup: %s, resourceName: %s.",
				id.Name, id.Subscription, id.Group, id.Parent().Name)
		},
		Prepare: func(w *arm.Write) *arm.Error {
			cluster := parentOf(w.Request)
			if cluster.Busy() {
				return aksBusy(w.Request, cluster)
			}
			return completePool(w.ID.Name, w.Body.Object("properties"), w.Old.Object("properties"), cluster.Body.Object("properties"))
		},
		Render: func(s *arm.Store, pool *arm.Resource, body arm.Object) {
			if cluster := s.Get(pool.ID.Parent()); cluster.Busy() {
				body.Set("properties.provisioningState", cluster.Body.Text("properties.provisioningState"))
			}
		},
		Guard: func(q *arm.Request, pool *arm.Resource) *arm.Error {
			if cluster := parentOf(q); cluster.Busy() {
				return aksBusy(q, cluster)
			}
			if !slices.ContainsFunc(q.Store.Children(pool.ID.Parent(), poolType), func(other *arm.Resource) bool {
				return other != pool && isSystemPool(other.Body.Object("properties"))
			}) {
				return aksError(http.StatusBadRequest, "OperationNotAllowed", "There has to be at least one system agent pool.")
			}
			return nil
		},
	}
}

var poolDefaults = arm.JSON(`{
	"count": 3, "vmSize": "Standard_D4ds_v5", "osDiskSizeGB": 128, "osDiskType": "Managed", "kubeletDiskType": "OS", "osType": "Linux",
	"type": "VirtualMachineScaleSets", "mode": "User", "scaleDownMode": "Delete", "powerState": {"code": "Running"},
	"enableAutoScaling": false, "enableNodePublicIP": false, "enableFIPS": false, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0",
	"securityProfile": {"sshAccess": "LocalUser", "enableVTPM": false, "enableSecureBoot": false}}`)

// completePool checks and completes a pool's properties, given its old ones and its cluster's.
func completePool(name string, pool, old, cluster arm.Object) *arm.Error {
	for key, value := range pool {
		if value == "" || value == 0.0 && (key == "osDiskSizeGB" || key == "maxPods") {
			delete(pool, key)
		}
	}
	fixed := []string{"vmSize", "osDiskSizeGB", "osDiskType", "osType", "maxPods", "vnetSubnetID"}
	pool.Fill(pick(old, append(fixed, "count", "mode", "osSKU", "orchestratorVersion", "upgradeSettings")...))
	pool.Fill(poolDefaults)
	pool.Default("maxPods", defaultMaxPods(cluster.Object("networkProfile")))
	pool.Default("osSKU", map[string]string{"Linux": "Ubuntu", "Windows": "Windows2022"}[pool.Text("osType")])
	if pool.Text("scaleSetPriority") != "Spot" && cmp.Or(pool.Text("upgradeSettings.maxUnavailable"), "0") == "0" {
		pool.Default("upgradeSettings.maxSurge", "10%")
		pool.Default("upgradeSettings.maxUnavailable", "0")
	}
	if pool.Text("scaleSetPriority") == "Spot" {
		markSpot(pool)
	}
	for _, key := range fixed {
		if old != nil && !strings.EqualFold(fmt.Sprint(old[key]), fmt.Sprint(pool[key])) {
			return aksError(http.StatusBadRequest, "PropertyChangeNotAllowed", "Changing property 'agentPoolProfile.%s' is not allowed.", key)
		}
	}
	if pool.Bool("enableAutoScaling") {
		pool["count"] = min(max(pool.Number("count"), pool.Number("minCount")), pool.Number("maxCount"))
	} else {
		pool.Delete("minCount", "maxCount")
	}
	if isSystemPool(pool) && pool.Number("count") < 1 {
		return aksError(http.StatusBadRequest, "InvalidParameter", "System pool '%s' must have at least one node.", name)
	}
	return versionPool(name, pool, old, cluster)
}

// markSpot adds the label and the taint that AKS gives every spot pool.
func markSpot(pool arm.Object) {
	const label, taint = "kubernetes.azure.com/scalesetpriority", "kubernetes.azure.com/scalesetpriority=spot:NoSchedule"
	pool.Default("nodeLabels", map[string]any{})
	pool.Object("nodeLabels")[label] = "spot"
	if taints := pool.Texts("nodeTaints"); !slices.Contains(taints, taint) {
		pool.Set("nodeTaints", append(taints, taint))
	}
}

func defaultMaxPods(network arm.Object) int {
	switch {
	case network.Text("networkPlugin") == "kubenet":
		return 110
	case network.Text("networkPlugin") == "azure" && network.Text("networkPluginMode") != "overlay":
		return 30
	}
	return 250
}

func versionPool(name string, pool, old, cluster arm.Object) *arm.Error {
	pool.Default("orchestratorVersion", cluster.Text("kubernetesVersion"))
	control, _ := parseVersion(cluster.Text("currentKubernetesVersion"))
	wanted, running := pool.Text("orchestratorVersion"), old.Text("currentOrchestratorVersion")
	current, err := resolveVersion(wanted, running)
	if err != nil {
		return err
	}
	if wanted == control.alias() && !strings.HasPrefix(running, wanted+".") {
		current = control
	}
	if current.compare(control) > 0 {
		return aksError(http.StatusBadRequest, "NodePoolMcVersionIncompatible",
			"Node pool version %s and control plane version %s are incompatible. Node pool '%s' cannot be newer than the control plane.", current, control, name)
	}
	pool["currentOrchestratorVersion"] = current.String()
	return nil
}

func prepareBinding(w *arm.Write) *arm.Error {
	source := arm.ParseID(w.Body.Text("properties.sourceResourceId"))
	if w.Old != nil && source.Key() != arm.ParseID(w.Old.Text("properties.sourceResourceId")).Key() {
		return aksError(http.StatusBadRequest, "PropertyChangeNotAllowed", "Changing property 'sourceResourceId' is not allowed.")
	}
	for _, role := range w.Body.Texts("properties.roles") {
		if !strings.HasPrefix(strings.ToLower(role), strings.ToLower(source.Type)+"/") {
			return aksError(http.StatusBadRequest, "InvalidParameter", "The role '%s' does not belong to the source resource's type '%s'.", role, source.Type)
		}
	}
	return nil
}
