package e2e

import (
	"net/http"
	"slices"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func TestTheseAreNoDifference(t *testing.T) {
	e := shared(t)
	for name, c := range map[string]struct {
		fixture fixture
		// respelt is how Azure reports the resource after a while.
		respelt string
	}{
		"blocks that a premium account lacks": {fixture: anAccount.with(`location: Australia East, accountTier: Premium, accountKind: BlockBlobStorage,
			accountReplicationType: ZRS, blobProperties: {}, networkRules: {defaultAction: Deny, bypass: [Logging, AzureServices]}`)},
		"empty lists, maps and blocks": {fixture: anAccount.with(`tags: {}, blobProperties: {corsRule: []}, shareProperties: {smb: {}},
			networkRules: {defaultAction: Allow, ipRules: [], virtualNetworkSubnetIds: []}`)},
		"an empty text":     {fixture: aRole.with(`description: ""`), respelt: `properties: {description: null}`},
		"a location's name": {fixture: aGroup.with(`location: West Europe`), respelt: `location: WestEurope`},
		"the order of a set": {
			fixture: anAccount.with(`networkRules: {defaultAction: Deny, bypass: [Metrics, Logging], ipRules: [203.0.113.0/24, 198.51.100.0/24]}`),
			respelt: `properties: {networkAcls: {bypass: "Logging, Metrics", ipRules: [{value: 198.51.100.0/24, action: Allow}, {value: 203.0.113.0/24, action: Allow}]}}`,
		},
		"the layout of JSON": {fixture: newFixture("PolicyDefinition", "$NAME", `displayName: Audit, policyType: Custom, mode: All,
			policyRule: "{\n  \"then\": {\"effect\": \"audit\"},\r\n  \"if\": {\"field\": \"type\", \"equals\": \"x\"}\n}\n"`)},
		"the letter case of a tag's name": {fixture: aGroup.with(`tags: {CostCentre: a}`), respelt: `tags: {CostCentre: null, costcentre: a}`},
		"the letter case of IDs": {
			fixture: anAssignment.only(`scope: $SUBSCRIPTION/resourcegroups/$NAME, principalId: 0B1EC700-0000-4000-8000-00000000000A,
				roleDefinitionId: /providers/Microsoft.Authorization/roleDefinitions/ACDD72A7-3385-48EF-BD42-F606FBA81AE7`),
			respelt: `properties: {principalId: 0b1ec700-0000-4000-8000-00000000000a}`,
		},
		"a patch version that Azure raised": {
			fixture: aCluster.with(`kubernetesVersion: 1.33.2, automaticUpgradeChannel: patch`),
			respelt: `properties: {kubernetesVersion: 1.33.7, currentKubernetesVersion: 1.33.7}`,
		},
	} {
		e.run(name, func(e *env) {
			o := e.create(c.fixture).waitReady()
			id, writes := o.resourceID(), len(e.azureWrites())
			if c.respelt != "" {
				e.drift(id, "%s", c.respelt)
				e.waitPolls(1, id)
			}
			e.quiet(id)
			e.noAzureWrites(writes)
			e.equal("Ready and Synced", o.ready(), true)
			e.equal("the writes of the resource itself", len(e.callsTo(http.MethodPut, id))+len(e.callsTo(http.MethodPatch, id)), 1)
		})
	}
}

func TestWhatAzureOwnsIsNeitherWrittenBackNorFrozen(t *testing.T) {
	e := shared(t)
	for name, given := range map[string]struct{ count, version any }{"unset": {}, "set": {2, "1.33.5"}} {
		e.run(name, func(e *env) {
			e.putCluster()
			pool := e.create(aPool.with(`kubernetesClusterId: ` + ownCluster + `, autoScalingEnabled: true, minCount: 1, maxCount: 6,
				nodeCount: ` + values.Format(given.count) + `, orchestratorVersion: ` + values.Format(given.version))).waitReady()
			e.drift(ownPool, `properties: {count: 4, orchestratorVersion: 1.33.9, currentOrchestratorVersion: 1.33.9}`)
			pool.waitField("status.atProvider.nodeCount", 4)
			e.quiet(ownPool)
			e.noAzureWrites(1)

			pool.edit(`maxCount: 7`).waitReady()
			e.equal("the limit", e.azure(ownPool, "properties.maxCount"), 7)
			e.equal("the count after an update", e.azure(ownPool, "properties.count"), 4)
			e.equal("the version after an update", e.azure(ownPool, "properties.currentOrchestratorVersion"), "1.33.9")
			e.equal("the count in the spec", pool.field("spec.forProvider.nodeCount"), given.count)
			e.equal("the version in the spec", pool.field("spec.forProvider.orchestratorVersion"), given.version)

			pool.edit(`{autoScalingEnabled: null, minCount: null, maxCount: null, nodeCount: 3}`).waitReady()
			e.equal("the count without the autoscaler", e.azure(ownPool, "properties.count"), 3)
		})
	}
}

func TestAClustersOwnValuesAreNotFrozen(t *testing.T) {
	e := shared(t)
	cluster := e.create(aCluster.with(`automaticUpgradeChannel: stable, defaultNodePool: {nodeCount: null, autoScalingEnabled: true, minCount: 1, maxCount: 5}`)).waitReady()
	e.drift(ownCluster, `properties: {kubernetesVersion: 1.34.1, currentKubernetesVersion: 1.34.1}`)
	e.drift(ownCluster+"/agentPools/system", `properties: {count: 4, orchestratorVersion: 1.34.1, currentOrchestratorVersion: 1.34.1}`)
	cluster.waitField("status.atProvider.defaultNodePool.nodeCount", 4)
	e.quiet(ownCluster)
	e.noAzureWrites(1)
	for _, field := range []string{"kubernetesVersion", "defaultNodePool.nodeCount", "defaultNodePool.orchestratorVersion"} {
		e.equal(field+" in the spec", cluster.field("spec.forProvider."+field), nil)
	}
}

func TestFieldsAndTagsThatSomethingElseManages(t *testing.T) {
	e := shared(t)
	account := e.create(anAccount.with(`accessTier: Hot, tags: {team: data, owner: me}`).
		annotated(managed.IgnoreChanges + `: "accessTier, tags.owner, tags.policy-*"`)).waitReady()
	e.equal("an ignored tag at create", e.azure(ownAccount, "tags.owner"), "me")
	e.drift(ownAccount, `{properties: {accessTier: Cool}, tags: {owner: them, policy-id: "7"}}`)
	account.waitField("status.atProvider.accessTier", "Cool")
	e.quiet(ownAccount)

	e.drift(ownAccount, `tags: {team: other, stray: x}`)
	e.waitAzure(ownAccount, "tags", map[string]string{"team": "data", "owner": "them", "policy-id": "7"})
	e.equal("the tier after a repair", e.azure(ownAccount, "properties.accessTier"), "Cool")

	account.patch(`metadata: {annotations: {%s: null}}`, managed.IgnoreChanges)
	e.waitAzure(ownAccount, "properties.accessTier", "Hot")
}

func TestARepairNamesEachFieldWithBothValues(t *testing.T) {
	e := shared(t)
	account := e.create(anAccount.with(`accessTier: Hot, tags: {team: data}, networkRules: {defaultAction: Deny}`)).waitReady()
	e.drift(ownAccount, `{tags: {team: other}, properties: {accessTier: Cool, networkAcls: {defaultAction: Allow, ipRules: [{value: 203.0.113.0/24}]}}}`)
	account.waitEvent("Normal UpdatedExternalResource",
		`spec.forProvider.accessTier from "Cool" to "Hot"`,
		`spec.forProvider.tags.team from "other" to "data"`,
		`spec.forProvider.networkRules.defaultAction from "Allow" to "Deny"`)
	e.equal("the default action", e.azure(ownAccount, "properties.networkAcls.defaultAction"), "Deny")
	e.eventually("the log to name the field", func() bool { return e.holds(e.log(), []string{"spec.forProvider.accessTier"}) })
}

func TestAnIneffectiveUpdateIsSentTwice(t *testing.T) {
	e := shared(t)
	group := e.create(aGroup.with(`tags: {team: old}`)).waitReady()
	e.inject(simulator.Fault{IgnoreProperty: "tags.team"})
	givesUpAfter := func(updates int, wanted, kept string) {
		group.waitFailure(failure.UpdateIneffective, "spec.forProvider.tags.team", `should be "`+wanted+`"`, `keeps "`+kept+`"`)
		e.quiet(ownGroup)
		e.equal("the updates", len(e.azureWrites())-1, updates)
	}

	group.edit(`tags: {team: new}`)
	givesUpAfter(2, "new", "old")
	group.edit(`tags: {team: newer}`)
	givesUpAfter(4, "newer", "old")
	e.drift(ownGroup, `tags: {team: older}`)
	givesUpAfter(6, "newer", "older")

	e.drift(ownGroup, `tags: {stray: x}`)
	e.waitAzure(ownGroup, "tags.stray", nil)
	group.edit(`tags: {team: older}`).waitReady()
}

func TestAnOutsidersChangesAreRepairedWithGrowingPauses(t *testing.T) {
	const rounds = 6
	e := shared(t)
	group := e.create(aGroup.with(`tags: {team: ours}`)).waitReady()
	states := group.watch()
	for round := range rounds {
		e.drift(ownGroup, `tags: {team: theirs}`)
		e.waitAzure(ownGroup, "tags.team", "ours")
		// A change that comes before the provider has seen its repair looks like an update that had no effect.
		e.eventually("the provider to see its repair", func() bool {
			remembered, _, err := record.Of(group.get())
			must(e.t, err)
			repair := remembered.Repairs["spec.forProvider.tags.team"]
			return repair.Rounds == round+1 && repair.Tries == 0
		})
		group.waitReady()
	}

	repairs := e.azureWrites()[1:]
	e.equal("the repairs", len(repairs), rounds)
	for i, least := range map[int]time.Duration{rounds - 2: 3 * poll, rounds - 1: 6 * poll} {
		if pause := repairs[i].Time.Sub(repairs[i-1].Time); pause < least {
			t.Errorf("repair %d came after %s, want at least %s", i+1, pause, least)
		}
	}
	if !slices.ContainsFunc(states(), func(state managed.Object) bool {
		synced := state.GetCondition(xpv2.TypeSynced)
		return synced.Reason == xpv2.ConditionReason(failure.DriftRecurring) && e.holds(synced.Message, []string{"spec.forProvider.tags.team", `"ours"`, `"theirs"`})
	}) {
		t.Error("no condition named the field and both values")
	}
}

func TestAnUnsetFieldKeepsAzuresValue(t *testing.T) {
	e := shared(t)
	account := e.create(anAccount.policies("Observe, Create, Update, Delete")).waitReady()
	e.equal("azurerm's default at create", e.azure(ownAccount, "properties.allowSharedKeyAccess"), true)

	changed := map[string]any{"allowSharedKeyAccess": false, "supportsHttpsTrafficOnly": false, "allowBlobPublicAccess": true, "minimumTlsVersion": "TLS1_1"}
	e.drift(ownAccount, `{tags: {theirs: x}, properties: %s}`, values.Format(changed))
	e.drift(ownAccount, `properties: {networkAcls: {defaultAction: Deny}}`)
	account.waitField("status.atProvider.networkRules.defaultAction", "Deny")
	e.quiet(ownAccount)

	account.edit(`accessTier: Cool`).waitReady()
	e.equal("the tier", e.azure(ownAccount, "properties.accessTier"), "Cool")
	changed["networkAcls.defaultAction"] = "Deny"
	for property, want := range changed {
		e.equal(property+" after an update", e.azure(ownAccount, "properties."+property), want)
	}
	e.equal("the tags after an update", e.azure(ownAccount, "tags.theirs"), "x")
}

func TestARemovedField(t *testing.T) {
	e := shared(t)
	for name, c := range map[string]struct {
		field, value, property string
		want                   any
		says                   string
	}{
		"goes back to its default":   {"httpsTrafficOnlyEnabled", "false", "properties.supportsHttpsTrafficOnly", true, "default, true"},
		"is cleared":                 {"tags", "{team: data}", "tags", map[string]string{}, "cleared"},
		"stays if Azure computes it": {"accessTier", "Cool", "properties.accessTier", "Cool", "stays"},
	} {
		e.run(name, func(e *env) {
			account := e.create(anAccount.with(c.field + ": " + c.value)).waitReady()
			account.edit("%s: null", c.field).waitEvent("Normal FieldRemoved", "spec.forProvider."+c.field, c.says)
			account.waitReady()
			e.quiet(ownAccount)
			e.equal(c.property, e.azure(ownAccount, c.property), c.want)
			e.equal("the field in the spec", account.field("spec.forProvider."+c.field), nil)
			e.noDeletes()
		})
	}
	e.run("is then unset", func(e *env) {
		account := e.create(anAccount.with(`httpsTrafficOnlyEnabled: false`)).waitReady()
		account.edit(`httpsTrafficOnlyEnabled: null`).waitReady()
		e.drift(ownAccount, `properties: {supportsHttpsTrafficOnly: false}`)
		account.waitField("status.atProvider.httpsTrafficOnlyEnabled", false)
		e.quiet(ownAccount)
		e.equal("HTTPS only", e.azure(ownAccount, "properties.supportsHttpsTrafficOnly"), false)
	})
}
