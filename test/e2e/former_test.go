package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const (
	fieldsIgnored = "FieldsIgnored"
)

// waitIgnored waits until the object reports the fields as ignored.
func (o *object) waitIgnored(fields ...string) {
	o.env.t.Helper()
	o.env.eventually(o.String()+" to ignore "+strings.Join(fields, ", "), func() bool {
		c := o.get().GetCondition(fieldsIgnored)
		return c.Status == "True" && o.env.holds(c.Message, fields)
	})
}

func TestFormerAccountFields(t *testing.T) {
	e := shared(t)
	account := e.apply(versionedAccount, kind.V1Beta2, `enableHttpsTrafficOnly: false, minTlsVersion: TLS1_0`).waitReady()
	const httpsOnly = "properties.supportsHttpsTrafficOnly"
	e.equal("HTTPS only", e.azure(ownAccount, httpsOnly), false)
	e.equal("the TLS version", e.azure(ownAccount, "properties.minimumTlsVersion"), "TLS1_2")
	e.equal("public blobs, whose default has changed", e.azure(ownAccount, "properties.allowBlobPublicAccess"), false)
	e.equal("the former name in the status", account.field("status.atProvider.enableHttpsTrafficOnly"), false)
	account.waitIgnored("spec.forProvider.minTlsVersion")

	account.edit(`{enableHttpsTrafficOnly: true, minTlsVersion: TLS1_2}`)
	e.waitAzure(ownAccount, httpsOnly, true)
	e.equal("the reason of FieldsIgnored", account.waitReady().get().GetCondition(fieldsIgnored).Reason, "")

	writes := len(e.azureWrites())
	account.edit(`httpsTrafficOnlyEnabled: false`).
		waitFailure(failure.InvalidSpec, "spec.forProvider.enableHttpsTrafficOnly", "spec.forProvider.httpsTrafficOnlyEnabled")
	account.edit(`httpsTrafficOnlyEnabled: true`).waitReady()
	e.noAzureWrites(writes)
}

func TestBlocksThatAzurermSplitOff(t *testing.T) {
	e := shared(t)
	// sent waits until the last settings that a service was sent hold every part.
	sent := func(service string, parts ...string) {
		t.Helper()
		e.eventually("the "+service+" service to be sent "+strings.Join(parts, " and "), func() bool {
			writes := slices.DeleteFunc(e.azureWrites(), func(c simulator.Call) bool { return !strings.Contains(c.Host, "."+service+".") })
			return len(writes) > 0 && e.holds(writes[len(writes)-1].Body, parts)
		})
	}
	metrics := func(name, enabled string) string { return "<" + name + "><Version>1.0</Version><Enabled>" + enabled }
	account := e.apply(versionedAccount, kind.V1Beta2, `queueProperties: {
		hourMetrics: {enabled: true, version: "1.0"}, minuteMetrics: {enabled: false, version: "1.0", retentionPolicyDays: 2}}`).waitReady()
	sent("queue", metrics("HourMetrics", "true"), metrics("MinuteMetrics", "false"))
	account.waitField("status.atProvider.queueProperties.hourMetrics.enabled", true)
	e.quiet(ownAccount)

	account.edit(`queueProperties: {hourMetrics: {enabled: false}, minuteMetrics: null}`)
	sent("queue", metrics("HourMetrics", "false"))
	account.waitReady().edit(`queueProperties: {logging: {version: "1.0", read: true, write: false, delete: false}}`)
	sent("queue", "<Read>true", metrics("HourMetrics", "false"), metrics("MinuteMetrics", "false"))

	account.waitReady().edit(`staticWebsite: {}`)
	sent("blob", "<StaticWebsite><Enabled>true")
	account.waitReady().edit(`staticWebsite: {indexDocument: index.html}`).waitField("status.atProvider.staticWebsite.indexDocument", "index.html")
	sent("blob", "<IndexDocument>index.html")
	account.waitReady()
	e.quiet(ownAccount)
}

func TestStorageByName(t *testing.T) {
	e := shared(t)
	e.put(ownAccount, `{location: westeurope, kind: StorageV2, sku: {name: Standard_LRS}}`)
	const (
		byName    = "storageAccountName: $NAME"
		container = ownAccount + "/blobServices/default/containers/docs"
	)
	url := func(service, path string) string { return "https://$NAME." + service + ".core.simulator.test/" + path }
	type child struct{ kind, name, forProvider, id, armID string }
	var objects []*object
	for _, generation := range [][]child{{
		{"Container", "docs", byName, url("blob", "docs"), container},
		{"Queue", "jobs", byName, url("queue", "jobs"), ownAccount + "/queueServices/default/queues/jobs"},
		{"Share", "home", byName + ", quota: 5", url("file", "home"), ownAccount + "/fileServices/default/shares/home"},
		{"Table", "rows", byName + ", name: rows", url("table", "Tables('rows')"), ""},
	}, {
		{"Blob", "note", byName + ", storageContainerName: docs, type: Block, sourceContent: hello", url("blob", "docs/note"), ""},
		{"ShareDirectory", "by-name", byName + ", shareName: home, name: a", url("file", "home/a"), ""},
		{"ShareDirectory", "by-url", "name: b, storageShareId: '" + url("file", "home") + "'", url("file", "home/b"), ""},
		{"ShareDirectory", "by-id", "name: c, storageShareId: " + ownAccount + "/fileServices/default/shares/home", url("file", "home/c"), ""},
		{"TableEntity", "by-name", byName + ", tableName: rows, partitionKey: p, rowKey: a, entity: {k: v}", url("table", "rows(PartitionKey='p',RowKey='a')"), ""},
		{"TableEntity", "by-url", `partitionKey: p, rowKey: b, entity: {k: v}, storageTableId: "` + url("table", "Tables('rows')") + `"`, url("table", "rows(PartitionKey='p',RowKey='b')"), ""},
	}} {
		objects = nil
		for _, c := range generation {
			objects = append(objects, e.apply(`{kind: %s, metadata: {name: %s}, spec: {forProvider: {%s}}}`, c.kind, c.name, c.forProvider))
		}
		for i, c := range generation {
			o := objects[i].waitReady()
			e.equal("the ID of "+o.String(), o.id(), c.id)
			if c.armID != "" {
				e.equal("the ARM ID of "+o.String(), o.field("status.atProvider.resourceManagerId"), c.armID)
				e.equal("the account of "+o.String(), o.field("status.atProvider.storageAccountName"), "$NAME")
				e.equal("the creates of "+o.String(), len(e.callsTo(http.MethodPut, c.armID)), 1)
			}
		}
	}
	e.quiet(container)

	// Moving to the successor, by way of both, changes only the form of the ID.
	writes := len(e.azureWrites())
	docs := e.apply(`{kind: Container, metadata: {name: docs}, spec: {forProvider: {storageAccountName: $NAME, storageAccountId: %s}}}`, ownAccount).waitReady()
	docs.edit(`storageAccountName: another`).waitFailure(failure.InvalidSpec, "spec.forProvider.storageAccountName", "spec.forProvider.storageAccountId")
	docs.edit(`storageAccountName: null`).waitReady().waitField("status.atProvider.id", container)
	e.noAzureWrites(writes)

	for _, o := range append(objects, docs) {
		o.delete().waitGone()
	}
	e.equal("whether Azure still has the container", e.inAzure(container), false)
}

func TestFormerClusterFields(t *testing.T) {
	e := shared(t)
	cluster := e.apply(`
		apiVersion: containerservice.azure.upbound.io/v1beta1
		kind: KubernetesCluster
		metadata: {name: $NAME}
		spec:
		  forProvider:
		    resourceGroupName: $NAME
		    location: westeurope
		    dnsPrefix: apps
		    identity: [{type: SystemAssigned}]
		    automaticChannelUpgrade: patch
		    nodeOsChannelUpgrade: SecurityPatch
		    apiServerAuthorizedIpRanges: [203.0.113.0/24]
		    enablePodSecurityPolicy: false
		    networkProfile: [{networkPlugin: azure, dockerBridgeCidr: 172.17.0.1/16}]
		    defaultNodePool:
		      - {name: system, vmSize: Standard_D2s_v5, enableAutoScaling: true, minCount: 1, maxCount: 3, kubeletConfig: [{containerLogMaxLine: 7}]}`).waitReady()
	cluster.waitIgnored("spec.forProvider.enablePodSecurityPolicy", "spec.forProvider.networkProfile.dockerBridgeCidr")
	for path, want := range map[string]any{
		"autoUpgradeProfile.upgradeChannel":         "patch",
		"autoUpgradeProfile.nodeOSUpgradeChannel":   "SecurityPatch",
		"apiServerAccessProfile.authorizedIPRanges": []string{"203.0.113.0/24"},
		"nodeProvisioningProfile.mode":              "Manual",
		"oidcIssuerProfile.enabled":                 true,
	} {
		e.equal(path, e.azure(ownCluster, "properties."+path), want)
	}
	e.equal("autoscaling", e.azure(ownCluster+"/agentPools/system", "properties.enableAutoScaling"), true)
	e.equal("the log files", e.azure(ownCluster+"/agentPools/system", "properties.kubeletConfig.containerLogMaxFiles"), 7)
	e.equal("the former name in the status", cluster.in(kind.V1Beta2).field("status.atProvider.defaultNodePool.enableAutoScaling"), true)

	pool := e.apply(`
		kind: KubernetesClusterNodePool
		metadata: {name: work}
		spec:
		  forProvider: {kubernetesClusterId: %s, vmSize: Standard_D2s_v5, enableNodePublicIp: true, enableAutoScaling: true, minCount: 0, maxCount: 2}`, ownCluster)
	fleet := e.apply(`{kind: KubernetesFleetManager, metadata: {name: fleet}, spec: {forProvider: {resourceGroupName: $NAME, location: westeurope, hubProfile: {dnsPrefix: hub}}}}`)
	e.equal("public addresses", e.azure(pool.waitReady().id(), "properties.enableNodePublicIP"), true)
	fleet.waitReady().waitIgnored("spec.forProvider.hubProfile")
	e.quiet(ownCluster, pool.id(), fleet.id())

	pool.edit(`{enableAutoScaling: false, minCount: null, maxCount: null, nodeCount: 2}`)
	e.waitAzure(pool.id(), "properties.enableAutoScaling", false)
	pool.waitReady().edit(`autoScalingEnabled: true`).
		waitFailure(failure.InvalidSpec, "spec.forProvider.enableAutoScaling", "spec.forProvider.autoScalingEnabled")
}

// A premium account lacks some services, and so Azure never reports their settings.
func TestPremiumAccountsConverge(t *testing.T) {
	e := shared(t)
	const subnet = "$GROUP/providers/Microsoft.Network/virtualNetworks/hub/subnets/apps"
	for name, c := range map[string]struct{ version, settings string }{
		"block blobs": {kind.V1Beta1, `accountKind: BlockBlobStorage, accountReplicationType: ZRS, blobProperties: [{}],
			networkRules: [{defaultAction: Deny, bypass: [Logging, Metrics, AzureServices], ipRules: [198.51.100.0/24]}]`},
		"block blobs behind a subnet": {kind.V1Beta1, `accountKind: BlockBlobStorage, accountReplicationType: ZRS,
			networkRules: [{defaultAction: Deny, bypass: [Logging, Metrics], virtualNetworkSubnetIds: [` + subnet + `]}]`},
		"files": {kind.V1Beta2, `accountKind: FileStorage, accountReplicationType: LRS, enableHttpsTrafficOnly: false,
			largeFileShareEnabled: true, shareProperties: {smb: {}, retentionPolicy: {days: 14}}`},
		"files behind a subnet": {kind.V1Beta2, `accountKind: FileStorage, accountReplicationType: LRS, enableHttpsTrafficOnly: false,
			shareProperties: {smb: {}}, networkRules: {defaultAction: Deny, virtualNetworkSubnetIds: [` + subnet + `]}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := e.fork(t)
			e.put("$GROUP/providers/Microsoft.Network/virtualNetworks/hub", `{location: australiaeast, properties: {addressSpace: {addressPrefixes: [10.0.0.0/16]}}}`)
			e.put(subnet, `properties: {addressPrefix: 10.0.1.0/24, serviceEndpoints: [{service: Microsoft.Storage}]}`)
			e.apply(`{apiVersion: storage.azure.upbound.io/%s, kind: Account, metadata: {name: $NAME},
				spec: {initProvider: {}, forProvider: {resourceGroupName: $NAME, location: Australia East, accountTier: Premium, %s}}}`, c.version, c.settings).waitReady()
			e.quiet(ownAccount)
			e.equal("the writes to the account", len(e.callsTo(http.MethodPut, ownAccount))+len(e.callsTo(http.MethodPatch, ownAccount)), 1)
			e.equal("HTTPS only", e.azure(ownAccount, "properties.supportsHttpsTrafficOnly"), !strings.Contains(c.settings, "enableHttpsTrafficOnly"))
			rules, _ := e.azure(ownAccount, "properties.networkAcls.virtualNetworkRules").([]any)
			e.equal("the subnets", len(rules), strings.Count(c.settings, subnet))
		})
	}
}
