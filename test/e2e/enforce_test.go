package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const (
	ownNetwork       = "$GROUP/providers/Microsoft.Network/virtualNetworks/$NAME"
	ownSecurityGroup = "$GROUP/providers/Microsoft.Network/networkSecurityGroups/$NAME"
	ownRouteTable    = "$GROUP/providers/Microsoft.Network/routeTables/$NAME"
	inTheGroup       = "resourceGroupName: $NAME, location: westeurope"
	httpsRule        = `priority: 100, direction: Inbound, access: Allow, protocol: Tcp,
		sourceAddressPrefix: 10.1.0.0/24, sourcePortRange: "*", destinationAddressPrefix: "*", destinationPortRange: "443"`
)

// names lists the names of the items at a path of a resource's body.
func (e *env) names(id, path string) []string {
	names := []string{}
	for _, item := range values.Blocks(e.azure(id, path)) {
		names = append(names, values.String(item, "name"))
	}
	return names
}

// lastWrite returns the body of the last write to a resource.
func (e *env) lastWrite(id string) string {
	e.t.Helper()
	writes := slices.DeleteFunc(e.azureWrites(), func(c simulator.Call) bool { return !strings.EqualFold(c.Path, e.expand(id)) })
	return writes[len(writes)-1].Body
}

func TestAValueThatTheUserNeverSetIsNeverEnforced(t *testing.T) {
	e := shared(t)
	lockDown := func(e *env, account *object) {
		writes := len(e.azureWrites())
		e.drift(ownAccount, `properties: {publicNetworkAccess: Disabled, allowSharedKeyAccess: false}`)
		account.waitField("status.atProvider.sharedAccessKeyEnabled", false).waitReady()
		e.quiet(ownAccount)
		e.noAzureWrites(writes)
		account.edit(`tags: {stage: live}`).waitReady()
		e.equal("public access", e.azure(ownAccount, "properties.publicNetworkAccess"), "Disabled")
		e.equal("shared keys", e.azure(ownAccount, "properties.allowSharedKeyAccess"), false)
	}
	e.run("nothing is copied into the spec of an object that may update", func(e *env) {
		account := e.create(anAccount).waitReady()
		lockDown(e, account)
		e.equal("the fields of the spec", len(account.get().ForProvider()), 5)
	})
	e.run("what an observer copied counts once its user applies it", func(e *env) {
		e.putAccount()
		e.drift(ownAccount, `properties: {publicNetworkAccess: Enabled, allowSharedKeyAccess: true}`)
		named := anAccount.externalName("$NAME")
		account := e.create(named.policies("Observe, LateInitialize")).waitField("spec.forProvider.sharedAccessKeyEnabled", true)
		lockDown(e, e.create(named.policies(`"*"`)).waitTenure(record.Owned))
		account.waitIgnored("spec.forProvider.sharedAccessKeyEnabled")

		e.create(named.policies(`"*"`).with(`sharedAccessKeyEnabled: true`))
		e.waitAzure(ownAccount, "properties.allowSharedKeyAccess", true)
		e.equal("public access", e.azure(ownAccount, "properties.publicNetworkAccess"), "Disabled")
	})
	e.run("what the last release copied does not keep a removed block alive", func(e *env) {
		const enabled = "properties.addonProfiles.azureKeyvaultSecretsProvider.enabled"
		cluster := e.create(aCluster.with(`keyVaultSecretsProvider: {secretRotationEnabled: true}`)).waitReady()
		remembered, _, err := record.Of(cluster.get())
		must(e.t, err)
		cluster.patch(`{metadata: {annotations: {%s: %q}}, spec: {forProvider: {keyVaultSecretsProvider: {secretRotationInterval: 2m}}}}`, record.Annotation,
			values.Format(values.Block{
				"v": 1, "object": "$NAME/$NAME", "name": "$NAME", "id": remembered.ID, "set": remembered.Set, "lateDone": true,
				"late": values.Block{"key_vault_secrets_provider.secret_rotation_interval": diff.Digest("2m")},
			})).waitReady()
		e.equal("the add-on", e.azure(ownCluster, enabled), true)
		e.create(aCluster).waitReady()
		e.equal("what is left of the block", cluster.field("spec.forProvider.keyVaultSecretsProvider"), values.Block{"secretRotationInterval": "2m"})
		e.equal("the add-on", e.azure(ownCluster, enabled), false)
	})
}

func TestWhatTheUserRemovesIsRemoved(t *testing.T) {
	e := shared(t)
	const addresses = "properties.networkAcls.ipRules"
	fenced := anAccount.with(`networkRules: {defaultAction: Deny, bypass: [AzureServices, Logging], ipRules: [203.0.113.4]}`)
	e.run("an address, and every exception", func(e *env) {
		account := e.create(fenced).waitReady()
		account.edit(`networkRules: {ipRules: null, bypass: []}`).waitReady().waitEvent("Normal FieldRemoved", "spec.forProvider.networkRules.ipRules", "cleared")
		e.equal("the addresses", e.azure(ownAccount, addresses), []any{})
		e.equal("the exceptions", e.azure(ownAccount, "properties.networkAcls.bypass"), "None")
		e.quiet(ownAccount)
	})
	e.run("a block that Azure always has loses its members, and opens nothing", func(e *env) {
		e.create(fenced).waitReady().edit(`networkRules: null`).waitReady()
		e.equal("the addresses", e.azure(ownAccount, addresses), []any{})
		e.equal("the default action", e.azure(ownAccount, "properties.networkAcls.defaultAction"), "Deny")
	})
	e.run("a removal that Azure ignores is a lasting failure", func(e *env) {
		account := e.create(fenced).waitReady()
		e.inject(simulator.Fault{IgnoreProperty: addresses})
		account.edit(`networkRules: {ipRules: null}`).waitFailure(failure.UpdateIneffective, "spec.forProvider.networkRules.ipRules", "203.0.113.4")
		e.quiet(ownAccount)
	})
	e.run("so is one that would take a replacement", func(e *env) {
		account := e.create(anAccount.with(`isHnsEnabled: true`)).waitReady()
		account.edit(`{isHnsEnabled: null, accessTier: Cool}`).waitFailure(failure.RemovalImpossible, "spec.forProvider.isHnsEnabled", managed.IgnoreChanges)
		e.equal("the rest of the edit", e.azure(ownAccount, "properties.accessTier"), "Cool")
		e.quiet(ownAccount)
		account.annotate(managed.IgnoreChanges, "isHnsEnabled").waitReady()
		e.noDeletes()
	})
	e.run("a map that azurerm calls computed", func(e *env) {
		e.putAccount()
		e.create(aContainer.with(`storageAccountId: ` + ownAccount + `, metadata: {team: ops}`)).waitReady().edit(`metadata: null`).waitReady()
		e.equal("whether the metadata is gone", values.IsZero(e.azure(ownContainer, "properties.metadata")), true)
	})
	e.run("a field that an update set before it failed, and no other", func(e *env) {
		account := e.create(anAccount).waitReady()
		e.drift(ownAccount, `properties: {allowSharedKeyAccess: false}`)
		remove := e.inject(simulator.Fault{Writes: true, Status: http.StatusInternalServerError})
		account.edit(`{tags: {team: blue}, sharedAccessKeyEnabled: true}`).waitFailure(failure.AzureUnavailable)
		e.drift(ownAccount, `tags: {team: blue}`)
		account.edit(`{tags: null, sharedAccessKeyEnabled: null}`)
		e.eventually("the first update to have been given up", func() bool {
			live := account.get()
			return live.GetCondition(xpv2.TypeSynced).ObservedGeneration == live.GetGeneration()
		})
		remove()
		account.waitReady()
		e.equal("whether the tags are gone", values.IsZero(e.azure(ownAccount, "tags")), true)
		e.equal("shared keys", e.azure(ownAccount, "properties.allowSharedKeyAccess"), false)
	})
	e.run("a website", func(e *env) {
		account := e.create(anAccount.with(`staticWebsite: {indexDocument: index.html}`)).waitReady()
		account.edit(`staticWebsite: null`).waitReady()
		writes := e.azureWrites()
		e.contains("the last write", writes[len(writes)-1].Body, "<StaticWebsite><Enabled>false")
		e.equal("the website in the status", account.field("status.atProvider.staticWebsite"), nil)
	})
	e.run("settings that Azure answers with a default of its own", func(e *env) {
		account := e.create(anAccount.with(`queueProperties: {logging: {version: "1.0", read: true, write: true, delete: true}}`)).waitReady()
		account.edit(`queueProperties: null`).waitReady()
		writes := e.azureWrites()
		e.contains("the last write", writes[len(writes)-1].Body, "<Read>false")
		e.quiet(ownAccount)
	})
	e.run("a grant's condition", func(e *env) {
		grant := e.create(anAssignment.with(`condition: "@Resource[x] StringEquals 'y'"`)).waitReady()
		grant.edit(`condition: null`).waitReady()
		e.equal("the condition and its version", []any{e.azure(grant.id(), "properties.condition"), e.azure(grant.id(), "properties.conditionVersion")}, []any{nil, nil})
	})
}

func TestAzuresOwnOperationsStand(t *testing.T) {
	e := shared(t)
	e.run("an upgrade on a channel", func(e *env) {
		cluster := e.create(aCluster.with(`automaticUpgradeChannel: stable, kubernetesVersion: 1.32.5`)).waitReady()
		e.drift(ownCluster, `properties: {kubernetesVersion: 1.33.5, currentKubernetesVersion: 1.33.5}`)
		cluster.waitField("status.atProvider.kubernetesVersion", "1.33.5").waitReady()
		e.quiet(ownCluster)
		e.noAzureWrites(1)
		cluster.edit(`kubernetesVersion: 1.34.1`).waitReady()
		e.equal("the version that the user raised", e.azure(ownCluster, "properties.currentKubernetesVersion"), "1.34.1")
	})
	e.run("a spot pool's taint and label", func(e *env) {
		const spot = "kubernetes.azure.com/scalesetpriority=spot:NoSchedule"
		e.putCluster()
		pool := e.create(aPool.with(`kubernetesClusterId: ` + ownCluster + `, priority: Spot, evictionPolicy: Delete, nodeLabels: {a: b}, nodeTaints: ["a=b:NoSchedule"]`)).waitReady()
		e.quiet(ownPool)
		e.noAzureWrites(1)
		pool.edit(`{nodeTaints: null, nodeLabels: null}`).waitReady()
		e.contains("the update", e.lastWrite(ownPool), `"nodeTaints":["`+spot+`"]`, `"nodeLabels":{"kubernetes.azure.com/scalesetpriority":"spot"}`)
	})
}

func TestARestrictionWithNoEffectRefusesACreate(t *testing.T) {
	e := shared(t)
	cluster := e.create(aCluster.with(`publicNetworkAccessEnabled: false`))
	cluster.waitFailure(failure.InvalidSpec, "spec.forProvider.publicNetworkAccessEnabled", "restriction", "privateClusterEnabled")
	e.noAzureWrites(0)
	cluster.edit(`publicNetworkAccessEnabled: true`).waitReady()
	cluster.edit(`publicNetworkAccessEnabled: false`).waitReady().waitIgnored("spec.forProvider.publicNetworkAccessEnabled")
}

func testRemovedNetworkParts(e *env) {
	for list, c := range map[string]struct {
		fixture
		id, field string
	}{
		"subnets":       {newFixture("VirtualNetwork", "$NAME", inTheGroup+`, addressSpace: [10.0.0.0/16], subnet: [{name: a, addressPrefixes: [10.0.1.0/24]}]`), ownNetwork, "subnet"},
		"securityRules": {newFixture("SecurityGroup", "$NAME", inTheGroup+`, securityRule: [{name: a, `+httpsRule+`}]`), ownSecurityGroup, "securityRule"},
		"routes":        {newFixture("RouteTable", "$NAME", inTheGroup+`, route: [{name: a, addressPrefix: 10.1.0.0/16, nextHopType: None}]`), ownRouteTable, "route"},
	} {
		o := e.create(c.fixture).waitReady()
		e.equal("the "+list, e.names(c.id, "properties."+list), []string{"a"})
		o.edit("%s: null", c.field).waitReady()
		e.equal("the "+list+" that are left", e.names(c.id, "properties."+list), []string{})
	}
}

func testRemovedAccessPolicies(e *env) {
	e.putVault()
	vault := e.create(aVault.externalName("$NAME").with(`accessPolicy: [{tenantId: ` + someTenant + `, objectId: ` + somePrincipal + `, secretPermissions: [Get]}]`)).waitReady()
	e.equal("the policies", len(values.Blocks(e.azure(ownVault, "properties.accessPolicies"))), 1)
	vault.edit(`accessPolicy: null`).waitReady()
	e.equal("the policies that are left", e.azure(ownVault, "properties.accessPolicies"), []any{})
}

func testUnsetFieldGivesWay(e *env) {
	const rule = ownSecurityGroup + "/securityRules/https"
	e.put(ownSecurityGroup, `location: westeurope`)
	o := e.create(newFixture("SecurityRule", "https", `resourceGroupName: $NAME, networkSecurityGroupName: $NAME, `+httpsRule)).waitReady()
	e.drift(rule, `properties: {sourceAddressPrefix: null, sourceAddressPrefixes: [10.1.0.0/24, 10.2.0.0/24]}`)
	e.waitAzure(rule, "properties.sourceAddressPrefix", "10.1.0.0/24")
	e.equal("the other sources", values.IsZero(e.azure(rule, "properties.sourceAddressPrefixes")), true)
	o.waitReady()
}

// Azure fills in a field here that azurerm treats differently if the user wrote it.
func testOnlyTheUsersValuesAreConfigured(e *env) {
	const (
		gateway = "$GROUP/providers/Microsoft.Network/natGateways/$NAME"
		manager = "$GROUP/providers/Microsoft.Network/networkManagers/$NAME"
		pool    = manager + "/ipamPools/$NAME"
		cidr    = pool + "/staticCidrs/$NAME"
	)
	nat := e.create(newFixture("NATGateway", "$NAME", inTheGroup+`, skuName: StandardV2`)).waitReady()
	e.drift(gateway, `zones: ["1", "2", "3"]`)
	nat.waitField("status.atProvider.zones", []string{"1", "2", "3"}).edit(`idleTimeoutInMinutes: 9`).waitReady()
	e.equal("the timeout", e.azure(gateway, "properties.idleTimeoutInMinutes"), 9)

	e.put(manager, `location: westeurope`)
	e.put(pool, `{location: westeurope, properties: {addressPrefixes: [10.0.0.0/8]}}`)
	static := e.create(newFixture("ManagerIpamPoolStaticCidr", "$NAME", `ipamPoolId: `+pool+`, addressPrefixes: [10.0.0.0/24]`)).waitReady()
	e.drift(cidr, `properties: {numberOfIPAddressesToAllocate: "256"}`)
	static.waitField("status.atProvider.numberOfIpAddressesToAllocate", "256").edit(`addressPrefixes: [10.0.1.0/24]`).waitReady()
	e.equal("the prefixes", e.azure(cidr, "properties.addressPrefixes"), []string{"10.0.1.0/24"})

	network := e.create(newFixture("VirtualNetwork", "$NAME", inTheGroup+`, ipAddressPool: [{id: `+pool+`, numberOfIpAddresses: "256"}]`)).waitReady()
	e.drift(ownNetwork, `properties: {addressSpace: {addressPrefixes: [10.0.2.0/24]}}`)
	network.waitField("status.atProvider.addressSpace", []string{"10.0.2.0/24"}).edit(`ipAddressPool: [{id: %s, numberOfIpAddresses: "512"}]`, pool).waitReady()
	e.contains("the update", e.lastWrite(ownNetwork), `"numberOfIpAddresses":"512"`)
}

func testFailoverAndGrowth(e *env) {
	const size = "properties.storage.storageSizeGB"
	server := e.create(aServer.with(`zone: "1", highAvailability: {mode: ZoneRedundant, standbyAvailabilityZone: "2"}, autoGrowEnabled: true, storageMb: 32768`)).waitReady()
	writes := len(e.azureWrites())
	e.drift(ownServer, `properties: {availabilityZone: "2", highAvailability: {standbyAvailabilityZone: "1"}, storage: {storageSizeGB: 64, tier: P6}}`)
	server.waitField("status.atProvider.zone", "2").waitReady()
	e.quiet(ownServer)
	e.noAzureWrites(writes)

	server.edit(`storageMb: 262144`).waitReady()
	e.equal("the size that the user raised", e.azure(ownServer, size), 256)
	e.equal("the failovers", len(e.callsTo(http.MethodPost, ownServer+"/restart")), 0)
}

func testRotatedKeyKeepsItsLife(e *env) {
	const later = "2040-04-01T00:00:00Z"
	e.putVault()
	key := e.create(newFixture("Key", "disk", `name: disk, keyVaultId: `+ownVault+`, keyType: EC, keyOpts: [sign], expirationDate: "2040-01-01T00:00:00Z",
		rotationPolicy: {expireAfter: P90D, notifyBeforeExpiry: P29D, automatic: {timeBeforeExpiry: P30D}}`)).waitReady()
	e.inVault(http.MethodPost, "/keys/disk/create", `{"kty": "EC", "key_ops": ["sign"], "attributes": {"exp": 2216851200}}`)
	key.waitField("status.atProvider.expirationDate", later).edit(`tags: {stage: live}`).waitReady()
	e.equal("the expiry after an update", key.field("status.atProvider.expirationDate"), later)
}
