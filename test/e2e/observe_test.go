package e2e

import (
	"net/http"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const (
	someGUID      = "5eed0000-0000-4000-8000-000000000001"
	ownAssignment = "$GROUP/providers/Microsoft.Authorization/roleAssignments/" + someGUID
)

var observedCluster = aCluster.only(`resourceGroupName: $NAME`).named("existing").externalName("$NAME").policies("Observe")

func TestObservingNeedsOnlyIdentity(t *testing.T) {
	e := shared(t)
	for policies, in := range map[string]scope{"Observe": namespaced, "Observe, LateInitialize": clusterScoped, "Observe, Delete": namespaced} {
		e.run(policies, func(e *env) {
			role := "$SUBSCRIPTION/providers/Microsoft.Authorization/roleDefinitions/" + e.credentials.SubscriptionID
			e.put(ownGroup, `location: northeurope`)
			e.putAccount()
			e.put(ownContainer, `properties: {metadata: {stage: live}}`)
			e.putCluster()
			e.put(ownPool, `properties: {count: 2}`)
			e.put(ownBinding, `properties: {sourceResourceId: %s, roles: [%s]}`, ownBackupVault, backupOperator)
			e.put(ownAssignment, `properties: {roleDefinitionId: %s, principalId: %s}`, readerRoleID, somePrincipal)
			e.put(role, `properties: {roleName: $NAME, assignableScopes: [$SUBSCRIPTION], permissions: [{actions: ["*/read"]}]}`)

			type expectation struct {
				fixture   fixture
				id, field string
				want      any
			}
			observers := map[*object]expectation{}
			var ids []string
			for _, x := range []expectation{
				{aGroup.only(``), ownGroup, "location", "northeurope"},
				{anAccount.only(`resourceGroupName: $NAME`), ownAccount, "accountReplicationType", "LRS"},
				{aContainer.only(`storageAccountId: ` + ownAccount), ownContainer, "metadata.stage", "live"},
				{aCluster.only(`resourceGroupName: $NAME`), ownCluster, "defaultNodePool.name", "system"},
				{aPool.only(`kubernetesClusterIdRef: {name: $NAME}`), ownPool, "nodeCount", 2},
				{aBinding.only(`kubernetesClusterIdRef: {name: $NAME}`), ownBinding, "roles", []string{backupOperator}},
				{anAssignment.only(``).externalName(ownAssignment), ownAssignment, "roleDefinitionName", "Reader"},
				{aRole.only(``).externalName(role + "|$SUBSCRIPTION"), role, "name", "$NAME"},
			} {
				if strings.Contains(policies, "Delete") {
					x.fixture = x.fixture.annotated(managed.Adopt + ": Always") // Observing alone earns nothing.
				}
				observers[e.create(x.fixture.in(in).policies(policies))], ids = x, append(ids, x.id)
			}
			for o, x := range observers {
				e.equal(x.field+" of "+o.String(), o.waitReady().field("status.atProvider."+x.field), x.want)
			}
			e.quiet(ids...)
			e.noAzureWrites(0)

			for o := range observers {
				o.delete()
			}
			if strings.Contains(policies, "Delete") {
				e.eventually("the resources to go", func() bool { return len(e.resources("")) == 1 })
				for _, write := range e.azureWrites() {
					e.equal("the method of a write", write.Method, http.MethodDelete)
				}
				return
			}
			for o := range observers {
				o.waitGone()
			}
			e.noAzureWrites(0)
		})
	}
}

func TestAnObserverIsNeitherValidatedNorCompared(t *testing.T) {
	e := shared(t)
	e.putCluster()
	cluster := e.create(observedCluster.with(`location: westus2, skuTier: Gold, dnsPrefix: a, dnsPrefixPrivateCluster: b,
		servicePrincipal: {clientSecretSecretRef: {name: absent, key: password}}`).connected()).waitReady()
	e.equal("the location", cluster.field("status.atProvider.location"), "westeurope")
	e.contains("the kubeconfig", e.secret("connection")["kubeconfig"], "client-key-data")
	e.quiet(ownCluster)
	e.noAzureWrites(0)
}

func TestAnObserverSaysWhatIsMissing(t *testing.T) {
	e := shared(t)
	e.run("the resource", func(e *env) {
		cluster := e.create(observedCluster)
		cluster.waitFailure(failure.ResourceNotFound, "Azure has no resource "+ownCluster)
		e.putCluster()
		cluster.waitReady()

		e.Azure.Delete(e.expand(ownCluster))
		cluster.waitFailure(failure.ResourceNotFound)
		e.equal("Ready", cluster.get().GetCondition(xpv2.TypeReady).Status, "False")
		cluster.delete().waitGone()
		e.noAzureWrites(0)
	})
	e.run("a parent", func(e *env) {
		e.create(observedCluster.only(``)).waitFailure(failure.InvalidSpec, "spec.forProvider.resourceGroupName must be set")
	})
	e.run("the external name", func(e *env) {
		e.create(anAssignment.policies("Observe")).waitFailure(failure.InvalidSpec, "crossplane.io/external-name must be set")
	})
	e.run("the right to list a cluster's credentials", func(e *env) {
		e.putCluster()
		e.inject(simulator.Fault{Method: http.MethodPost, Status: http.StatusForbidden})
		e.create(observedCluster).waitFailure(failure.AzureRefused, "the permission Microsoft.ContainerService/managedClusters/listClusterUserCredential/action")
	})
}
