package e2e

import (
	"encoding/json"
	"net/http"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/lifecycle"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

const (
	guardedSubnet   = ownNetwork + "/subnets/apps"
	subnetsGroup    = "properties.networkSecurityGroup.id"
	subnetsRoutes   = "properties.routeTable.id"
	otherPrincipal  = "0b1ec700-0000-4000-8000-000000000002"
	groupAssociated = "SubnetNetworkSecurityGroupAssociation"
)

// TestSpecsNeedNoGlue covers the values that a spec can leave to other objects, or to its configuration.
func TestSpecsNeedNoGlue(t *testing.T) {
	kinds := sets.New("ResourceGroup", "VirtualNetwork", "Subnet", "SecurityGroup", "RouteTable", groupAssociated, "SubnetRouteTableAssociation",
		"PublicIP", "PrivateEndpoint", "PrivateDNSARecord", "UserAssignedIdentity", "Vault", "AccessPolicy", "KubernetesCluster",
		"FlexibleServer", "FlexibleServerActiveDirectoryAdministrator", "Account")
	e := private(t, sandbox.Options{
		Members:     []string{"containerservice", "dbforpostgresql", "keyvault", "managedidentity", "network", "storage"},
		WithoutCRDs: lifecycle.UnusedCRDs(func(kind schema.GroupKind) bool { return kinds.Has(kind.Kind) }),
	})
	e.run("a subnet is born with its security group and route table", testGuardedSubnet)
	e.run("and shares them with the association kinds", testSubnetBesideAssociations)
	e.run("a cluster takes its identities and address from objects", testClustersReferences)
	e.run("a record takes an endpoint's address", testRecordsReferences)
	e.run("a new vault gets the configuration's tenant", testNewVaultsTenant)
	e.run("an old one keeps its own", testOldVaultsTenant)
	e.run("a server gets it when it turns to Entra", testServersTenant)
}

// firstPut returns the body of the first PUT to an ID.
func (e *env) firstPut(id string) (body values.Block) {
	e.t.Helper()
	must(e.t, json.Unmarshal([]byte(e.waitCalls(1, http.MethodPut, id)[0].Body), &body))
	return body
}

func (e *env) putNetwork(subnets string) {
	e.t.Helper()
	e.put(ownNetwork, `{location: westeurope, properties: {addressSpace: {addressPrefixes: [10.0.0.0/16]}, subnets: [%s]}}`, subnets)
}

func (e *env) createIdentity(name string) *object {
	return e.create(newFixture("UserAssignedIdentity", name, inTheGroup+`, name: `+name))
}

func testGuardedSubnet(e *env) {
	network := e.create(newFixture("VirtualNetwork", "$NAME", inTheGroup+`, addressSpace: [10.0.0.0/16], subnet: [`+inlineSubnet("inline", 9)+`]`)).waitReady()
	subnet := e.create(aSubnet("apps", 1).with(`networkSecurityGroupIdRef: {name: $NAME}, routeTableIdRef: {name: $NAME}`))
	subnet.waitFor(failure.ReferenceUnresolved, "networkSecurityGroupIdRef")
	e.create(newFixture("SecurityGroup", "$NAME", inTheGroup))
	e.create(newFixture("RouteTable", "$NAME", inTheGroup))
	subnet.waitReady()
	group, routes := e.expand(ownSecurityGroup), e.expand(ownRouteTable)
	first := e.firstPut(guardedSubnet)
	e.equal("the first PUT", []any{values.Get(first, subnetsGroup), values.Get(first, subnetsRoutes)}, []any{group, routes})
	e.equal("the PUTs", len(e.callsTo(http.MethodPut, guardedSubnet)), 1)
	has := func(when string, want ...any) {
		e.t.Helper()
		e.equal("the group and the table "+when, []any{e.azure(guardedSubnet, subnetsGroup), e.azure(guardedSubnet, subnetsRoutes)}, want)
	}

	subnet.edit(`addressPrefixes: [10.0.2.0/24]`).waitReady()
	has("after an edit of another field", group, routes)
	network.edit(`subnet: [%s]`, inlineSubnet("inline", 8)).waitReady()
	has("after an edit of the network's own subnets", group, routes)

	e.put(guardedSubnet, `properties: {addressPrefix: 10.0.2.0/24, routeTable: {id: %s}}`, ownRouteTable)
	e.waitAzure(guardedSubnet, subnetsGroup, group)
	has("after a repair", group, routes)

	second := e.create(newFixture("SecurityGroup", "second", inTheGroup)).waitReady()
	subnet.edit(`networkSecurityGroupIdRef: {name: second}`).waitField("status.atProvider.networkSecurityGroupId", second.id()).waitReady()
	has("after an edit of the reference", second.id(), routes)

	subnet.edit(`{routeTableId: null, routeTableIdRef: null}`).waitReady()
	has("after a removal", second.id(), nil)
	network.waitReady()
	e.quiet(ownNetwork, guardedSubnet)
	e.noDeletes()
}

func testSubnetBesideAssociations(e *env) {
	e.putNetwork("")
	e.put(ownSecurityGroup, `location: westeurope`)
	e.put(ownSecurityGroup+"2", `location: westeurope`)
	e.put(ownRouteTable, `location: westeurope`)
	group, routes := e.expand(ownSecurityGroup), e.expand(ownRouteTable)
	subnet := e.create(newFixture("Subnet", "apps", `resourceGroupName: $NAME, virtualNetworkName: $NAME, addressPrefixes: [10.0.1.0/24], networkSecurityGroupId: `+ownSecurityGroup)).waitReady()
	routing := e.create(newFixture("SubnetRouteTableAssociation", "apps", `subnetIdRef: {name: apps}, routeTableId: `+ownRouteTable)).waitReady()
	subnet.edit(`addressPrefixes: [10.0.2.0/24]`).waitReady()
	e.equal("the table that the spec leaves unset", e.azure(guardedSubnet, subnetsRoutes), routes)

	// The group moves to an association, which prevails.
	guarding := e.create(newFixture(groupAssociated, "apps", `subnetIdRef: {name: apps}, networkSecurityGroupId: `+ownSecurityGroup)).waitReady()
	subnet.edit(`networkSecurityGroupId: %s2`, ownSecurityGroup).waitFailure(failure.ResourceContested, groupAssociated, "spec.forProvider.networkSecurityGroupId")
	subnet.edit(`networkSecurityGroupId: null`).waitReady()
	guarding.waitReady()
	e.equal("the group that an association has", e.azure(guardedSubnet, subnetsGroup), group)

	// The table moves the other way.
	subnet.edit(`routeTableId: %s`, ownRouteTable).waitReady()
	writes := len(e.azureWrites())
	routing.delete().waitGone()
	e.quiet(guardedSubnet)
	e.noAzureWrites(writes)
	e.equal("the table that the spec has", e.azure(guardedSubnet, subnetsRoutes), routes)
}

func testClustersReferences(e *env) {
	cluster := e.create(aCluster.with(`identity: {type: UserAssigned, identityIdsRefs: [{name: control}]},
		kubeletIdentity: {userAssignedIdentityIdRef: {name: nodes}, clientIdRef: {name: nodes}, objectIdRef: {name: nodes}},
		azureActiveDirectoryRoleBasedAccessControl: {azureRbacEnabled: true},
		networkProfile: {networkPlugin: azure, loadBalancerProfile: {outboundIpAddressIdsRefs: [{name: out}]}}`))
	e.createIdentity("control")
	nodes := e.createIdentity("nodes").waitReady()
	address := e.create(newFixture("PublicIP", "out", inTheGroup+`, allocationMethod: Static`)).waitReady()
	cluster.waitReady()
	const kubelet = "properties.identityProfile.kubeletidentity."
	sent := e.firstPut(ownCluster)
	e.equal("the client", values.Get(sent, kubelet+"clientId"), nodes.field("status.atProvider.clientId"))
	e.equal("the object", values.Get(sent, kubelet+"objectId"), nodes.field("status.atProvider.principalId"))
	e.equal("the addresses", values.Get(sent, "properties.networkProfile.loadBalancerProfile.outboundIPs.publicIPs"), []any{values.Block{"id": address.id()}})
	e.equal("the tenant", values.Get(sent, "properties.aadProfile.tenantID"), e.credentials.TenantID)
	e.quiet(ownCluster)
}

func testRecordsReferences(e *env) {
	e.putNetwork(`{name: apps, properties: {addressPrefix: 10.0.1.0/24}}`)
	e.put(ownZone, `location: global`)
	e.create(anAccount).waitReady()
	record := e.create(newFixture("PrivateDNSARecord", "files", `privateDnsZoneId: `+ownZone+`, ttl: 60,
		recordsRefs: [{kind: PrivateEndpoint, name: files, fieldPath: status.atProvider.privateServiceConnection.privateIpAddress}]`))
	usual := e.create(newFixture("PrivateDNSARecord", "usual", `privateDnsZoneId: `+ownZone+`, ttl: 60, recordsRefs: [{name: files}]`))
	endpoint := e.create(newFixture("PrivateEndpoint", "files", inTheGroup+`, subnetId: `+guardedSubnet+`,
		privateServiceConnection: {name: files, isManualConnection: false, privateConnectionResourceId: `+ownAccount+`, subresourceNames: [blob]}`)).waitReady()
	address, _ := endpoint.field("status.atProvider.privateServiceConnection.privateIpAddress").(string)
	e.contains("the endpoint's address", address, "10.0.1.")
	for _, r := range []*object{record, usual} {
		e.equal("the addresses of "+r.String(), e.azure(r.waitReady().id(), "properties.aRecords"), []any{values.Block{"ipv4Address": address}})
	}

	// A field that takes any resource's ID has no usual kind.
	guarded := e.create(anAccount.named("$NAMEb").with(`networkRules: {defaultAction: Deny, privateLinkAccess: [{endpointResourceIdRef: {kind: PrivateEndpoint, name: files}}]}`)).waitReady()
	e.contains("the account's rules", values.Format(e.azure(guarded.id(), "properties.networkAcls.resourceAccessRules")), endpoint.id())
}

// It does not wait for the two minutes in which azurerm watches a new vault.
func testNewVaultsTenant(e *env) {
	e.putNetwork("")
	subnet := e.create(newFixture("Subnet", "apps", `resourceGroupName: $NAME, virtualNetworkName: $NAME, addressPrefixes: [10.0.1.0/24], serviceEndpoint: [{service: Microsoft.KeyVault}]`))
	app := e.createIdentity("app")
	e.create(aVault.only(inTheGroup + `, skuName: standard, accessPolicy: [{objectIdRef: {name: app}, secretPermissions: [Get]}],
		networkAcls: {bypass: AzureServices, defaultAction: Deny, virtualNetworkSubnetIdsRefs: [{name: apps}]}`))
	sent := e.firstPut(ownVault)
	e.equal("the tenant", values.Get(sent, "properties.tenantId"), e.credentials.TenantID)
	policy := values.BlocksAt(sent, "properties.accessPolicies")[0]
	e.equal("the policy", []any{policy["tenantId"], policy["objectId"]}, []any{e.credentials.TenantID, app.waitReady().field("status.atProvider.principalId")})
	e.equal("the subnet", values.BlocksAt(sent, "properties.networkAcls.virtualNetworkRules")[0]["id"], subnet.waitReady().id())
}

func testOldVaultsTenant(e *env) {
	const foreign = "7e4a0000-0000-4000-8000-00000000000f"
	tenants := func() map[string]any {
		all := map[string]any{"vault": e.azure(ownVault, "properties.tenantId")}
		for _, policy := range values.Blocks(e.azure(ownVault, "properties.accessPolicies")) {
			all[values.String(policy, "objectId")] = policy["tenantId"]
		}
		return all
	}
	e.put(ownVault, `{location: westeurope, properties: {tenantId: %s, sku: {family: A, name: standard}, softDeleteRetentionInDays: 90,
		accessPolicies: [{tenantId: %[1]s, objectId: %s, permissions: {secrets: [Get]}}]}}`, foreign, somePrincipal)
	vault := e.create(aVault.externalName("$NAME").only(inTheGroup + `, skuName: standard, accessPolicy: [{objectId: ` + somePrincipal + `, secretPermissions: [Get]}]`)).waitReady()
	e.noAzureWrites(0)

	vault.edit(`accessPolicy: [{objectId: %s, secretPermissions: [Get]}, {objectId: %s, secretPermissions: [Get, List]}]`, otherPrincipal, somePrincipal).waitReady()
	want := map[string]any{"vault": foreign, somePrincipal: foreign, otherPrincipal: e.credentials.TenantID}
	e.equal("the tenants with a new item", tenants(), want)

	app := e.createIdentity("app").waitReady()
	e.create(newFixture("AccessPolicy", "app", `keyVaultIdRef: {name: $NAME}, objectIdRef: {name: app}, secretPermissions: [Get]`)).waitReady()
	vault.reconcile(1).waitReady()
	want[app.field("status.atProvider.principalId").(string)] = e.credentials.TenantID
	e.equal("the tenants with a child", tenants(), want)
	e.quiet(ownVault)
}

func testServersTenant(e *env) {
	const tenant = "properties.authConfig.tenantId"
	server := e.create(aServer.with(`authentication: {passwordAuthEnabled: true}`)).waitReady()
	e.equal("the tenant without Entra", values.String(e.firstPut(ownServer), tenant), "")
	server.edit(`authentication: {activeDirectoryAuthEnabled: true}`).waitReady()
	e.equal("the tenant with it", e.azure(ownServer, tenant), e.credentials.TenantID)

	app := e.createIdentity("app").waitReady()
	admin := e.create(newFixture("FlexibleServerActiveDirectoryAdministrator", "app", `resourceGroupName: $NAME, serverNameRef: {name: $NAME},
		objectIdRef: {name: app}, principalName: app, principalType: ServicePrincipal`)).waitReady()
	e.equal("the administrator", admin.id(), e.expand(ownServer)+"/administrators/"+app.field("status.atProvider.principalId").(string))
	e.equal("its tenant", e.azure(admin.id(), "properties.tenantId"), e.credentials.TenantID)
	e.quiet(ownServer, admin.id())
}
