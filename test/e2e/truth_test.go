package e2e

import (
	"net/http"
	"path"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// abandon removes an object as the loss of its cluster would.
func (o *object) abandon() {
	o.env.t.Helper()
	o.patch(pause).waitCondition(xpv2.TypeSynced, xpv2.ReasonReconcilePaused)
	o.delete().patch(`metadata: {finalizers: null}`).waitGone()
}

func TestTheObjectIsTheTruth(t *testing.T) {
	e := shared(t)
	e.run("a changed external name", func(e *env) {
		group := e.create(aGroup.with(`tags: {stage: live}`)).waitReady()
		e.put("$GROUP-other", `location: westeurope`)
		group.patch(`metadata: {annotations: {crossplane.io/external-name: $NAME-other}}`).waitField("status.atProvider.id", "$GROUP-other")
		e.waitAzure("$GROUP-other", "tags.stage", "live")
		group.delete().waitGone()
		e.equal("what is left in Azure", e.resources(""), []string{"$GROUP", ownGroup})
	})
	e.run("a new object of the same name", func(e *env) {
		e.create(aGroup.with(`tags: {stage: live}`)).waitReady().abandon()
		group := e.create(aGroup.externalName("$NAME-other").with(`location: northeurope`)).waitReady()
		e.equal("the ID", group.id(), "$GROUP-other")
		e.equal("the tags", group.field("status.atProvider.tags"), nil)
		e.noDeletes()
	})
	e.run("an object restored from a backup", func(e *env) {
		original := e.create(anAssignment).waitReady()
		id, annotations := original.id(), original.get().GetAnnotations()
		original.abandon()
		restored := e.create(anAssignment.and(`metadata: {annotations: ` + values.Format(annotations) + `}`)).waitReady()
		e.equal("the ID", restored.id(), id)
		e.noAzureWrites(1)
	})
	e.run("a status that was wiped", func(e *env) {
		group := e.create(aGroup).waitReady()
		must(e.t, e.Client.Status().Patch(e.t.Context(), group.empty(), mergePatch(e.parse(`status: {atProvider: null, conditions: null}`))))
		group.waitField("status.atProvider.id", ownGroup).waitReady()
		e.noAzureWrites(1)
	})
	e.run("a resource that an outsider deleted", func(e *env) {
		account := e.create(anAccount.connected()).waitReady()
		e.Azure.Delete(e.expand(ownAccount))
		e.waitAzure(ownAccount, "properties.provisioningState", "Succeeded")
		e.eventually("the new key", func() bool { return e.secret("connection")["attribute.primary_access_key"] == e.accountKey() })
		account.waitReady()
	})
	e.run("an edit during a create", func(e *env) {
		finish := e.inject(simulator.Fault{HoldOperation: true})
		cluster := e.create(aCluster.with(`tags: {stage: trial}`))
		e.waitAzure(ownCluster, "tags.stage", "trial")
		cluster.edit(`tags: {stage: live}`)
		finish()
		cluster.waitReady()
		e.equal("the tag", e.azure(ownCluster, "tags.stage"), "live")
	})
}

func TestALostAnswerCreatesNothingTwice(t *testing.T) {
	e := shared(t)
	e.inject(simulator.Fault{Method: http.MethodPut, After: true, Drop: true, Times: 1})
	assignment := e.create(anAssignment).waitReady()
	e.equal("the assignments", e.resources("/roleAssignments/"), []string{meta.GetExternalName(assignment.get())})
}

func TestACreateThatFailsHalfwayIsFinished(t *testing.T) {
	e := shared(t)
	for _, policies := range []string{`"*"`, "Observe, Create"} {
		e.run("an account under "+policies, func(e *env) {
			remove := e.inject(simulator.Fault{Method: http.MethodPut, Path: "/blobServices/", Status: http.StatusForbidden})
			account := e.create(anAccount.policies(policies).spec(`initProvider: {blobProperties: {versioningEnabled: true}}`))
			account.waitFailure(failure.AzureRefused, "cannot create", "blobServices/write")
			e.waitCalls(2, http.MethodPut, ownAccount+"/blobServices/default")
			e.equal("Ready meanwhile", account.get().GetCondition(xpv2.TypeReady).Status, "False")

			remove()
			account.waitReady()
			e.equal("versioning", e.azure(ownAccount+"/blobServices/default", "properties.isVersioningEnabled"), true)
			e.noDeletes()
		})
	}
	e.run("a cluster that Azure leaves as failed", func(e *env) {
		remove := e.inject(simulator.Fault{FailOperation: true, Code: "QuotaExceeded", Message: "Too few cores are left."})
		cluster := e.create(aCluster)
		cluster.waitFailure(failure.AzureRefused, "cannot create", "QuotaExceeded", "Too few cores are left")
		e.waitCalls(2, http.MethodPut, ownCluster)
		e.equal("Ready meanwhile", cluster.get().GetCondition(xpv2.TypeReady).Status, "False")

		remove()
		cluster.waitReady()
		e.equal("the state", e.azure(ownCluster, "properties.provisioningState"), "Succeeded")
		e.noDeletes()
	})
}

// Azure shows the new values of an update that failed, so they are no proof of success.
func TestAFailedUpdateIsNotTakenForDone(t *testing.T) {
	e := shared(t)
	cluster := e.create(aCluster).waitReady()
	remove := e.inject(simulator.Fault{FailOperation: true, Code: "UpgradeFailed", Message: "A pod could not be evicted."})
	cluster.edit(`skuTier: Standard`).waitFailure(failure.AzureRefused, "cannot update", "A pod could not be evicted")
	e.waitCalls(3, http.MethodPut, ownCluster)
	e.equal("Ready and Synced meanwhile", cluster.ready(), false)

	remove()
	e.waitAzure(ownCluster, "properties.provisioningState", "Succeeded")
	cluster.waitReady()
}

func TestAReplacementIsRefused(t *testing.T) {
	e := shared(t)
	for name, c := range map[string]struct {
		fixture         fixture
		field, from, to string
	}{
		"a location":             {anAccount, "location", "westeurope", "westus2"},
		"a parent":               {anAccount.in(clusterScoped), "resourceGroupName", "$NAME", "$NAME-own"},
		"a conditional one":      {anAccount, "accountReplicationType", "LRS", "ZRS"},
		"a principal":            {anAssignment, "principalId", somePrincipal, someGUID},
		"a nested field":         {aCluster.with(`networkProfile: {networkPlugin: kubenet, loadBalancerSku: standard}`), "networkProfile.loadBalancerSku", "standard", "basic"},
		"a default pool's nodes": {aCluster, "defaultNodePool.vmSize", "Standard_D2s_v5", "Standard_D4s_v5"},
	} {
		e.run(name, func(e *env) {
			e.put(ownGroup, `location: westeurope`)
			o := e.create(c.fixture).waitReady()
			id, writes := o.id(), len(e.azureWrites())
			refuse := func() {
				o.edit("%s", nested(c.field, c.to)).waitFailure(failure.ReplacementRefused, "spec.forProvider."+c.field, `"`+c.from+`"`, `"`+c.to+`"`)
			}
			refuse()
			e.quiet(id)
			o.edit("%s", nested(c.field, c.from)).waitReady()
			e.noAzureWrites(writes)

			refuse()
			o.delete().waitGone()
			e.equal("the last write", e.azureWrites()[writes].Method, http.MethodDelete)
			e.noAzureWrites(writes + 1)
			e.equal("what is left in Azure", e.resources(""), []string{"$GROUP", ownGroup})
		})
	}
}

func TestAPoolIsRebuiltOnlyThroughItsRotation(t *testing.T) {
	e := shared(t)
	e.putCluster()
	pool := e.create(aPool.with(`kubernetesClusterId: ` + ownCluster + `, nodeCount: 1`)).waitReady()
	pool.edit(`vmSize: Standard_D4s_v5`).waitFailure(failure.ReplacementRefused, "spec.forProvider.vmSize", "spec.forProvider.temporaryNameForRotation")
	e.noAzureWrites(1)

	pool.edit(`temporaryNameForRotation: spare`).waitField("status.atProvider.vmSize", "Standard_D4s_v5").waitReady()
	var steps []string
	for _, write := range e.azureWrites()[1:] {
		steps = append(steps, write.Method+" "+path.Base(write.Path))
	}
	e.equal("the rotation", steps, []string{"PUT spare", "DELETE $NAME", "PUT $NAME", "DELETE spare"})
	e.quiet(ownPool)
}

func TestAFailedReadIsNoEvidence(t *testing.T) {
	e := shared(t)
	for name, c := range map[string]struct {
		fault  simulator.Fault
		reason failure.Reason
	}{
		"a server error":              {simulator.Fault{Method: http.MethodGet, Status: http.StatusInternalServerError}, failure.AzureUnavailable},
		"a dropped connection":        {simulator.Fault{Method: http.MethodGet, Drop: true}, failure.AzureUnavailable},
		"a lost permission":           {simulator.Fault{Method: http.MethodGet, Status: http.StatusForbidden}, failure.AzureRefused},
		"a subscription out of sight": {simulator.Fault{Method: http.MethodGet, Status: http.StatusNotFound, Code: "SubscriptionNotFound"}, failure.AzureRefused},
		"a part that fails":           {simulator.Fault{Method: http.MethodGet, Path: "/blobServices/", Status: http.StatusServiceUnavailable}, failure.AzureUnavailable},
		"keys that azurerm skips":     {simulator.Fault{Path: "/listKeys", Status: http.StatusForbidden}, failure.AzureRefused},
	} {
		e.run(name, func(e *env) {
			account := e.create(anAccount.connected().with(`blobProperties: {versioningEnabled: true}`)).waitReady()
			known := func() []any {
				now := account.get()
				return []any{now.AtProvider(), now.GetAnnotations(), now.GetFinalizers(), e.secret("connection")}
			}
			before, writes := known(), len(e.azureWrites())
			remove := e.inject(c.fault)
			account.waitFailure(c.reason)
			e.waitPolls(2, ownAccount)
			e.equal("what is known", known(), before)

			remove()
			account.waitReady()
			e.noAzureWrites(writes)
		})
	}
	e.run("a secondary read that azurerm swallows", func(e *env) {
		cluster := e.create(aCluster.with(`maintenanceWindow: {allowed: [{day: Sunday, hours: [1, 2]}]}`)).waitReady()
		before, writes := cluster.field("status.atProvider"), len(e.azureWrites())
		e.inject(simulator.Fault{Method: http.MethodGet, Path: "/maintenanceConfigurations/", Status: http.StatusForbidden})
		cluster.waitFailure(failure.AzureRefused, "maintenanceConfigurations/read")
		e.waitPolls(2, ownCluster)
		e.noAzureWrites(writes)
		e.equal("the status", cluster.field("status.atProvider"), before)
	})
	for name, fault := range map[string]simulator.Fault{
		"no create or release without a permission": {Method: http.MethodGet, Status: http.StatusForbidden},
		"none in a subscription out of sight":       {Method: http.MethodGet, Status: http.StatusNotFound, Code: "SubscriptionNotFound"},
	} {
		e.run(name, func(e *env) {
			existing := e.create(aGroup).waitReady()
			remove := e.inject(fault)
			e.create(anAccount).waitFailure(failure.AzureRefused)
			existing.delete().waitFailure(failure.AzureRefused, "cannot delete")
			e.waitPolls(2, ownGroup, ownAccount)
			e.noAzureWrites(1)

			remove()
			existing.waitGone()
			e.equal("the group's being left", e.inAzure(ownGroup), false)
		})
	}
}
