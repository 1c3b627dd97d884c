package e2e

import (
	"testing"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

var accountWithoutGroup = anAccount.only(`location: westeurope, accountTier: Standard, accountReplicationType: LRS`)

func TestAReferenceWaitsForItsTargetInAnotherPackage(t *testing.T) {
	shared(t).inEachScope(func(e *env, in scope) {
		account := e.create(accountWithoutGroup.in(in).with(`resourceGroupNameRef: {name: $NAME-own}`))
		account.waitFailure(failure.ReferenceUnresolved, "spec.forProvider.resourceGroupName", "ResourceGroup", "$NAME-own")
		e.noAzureWrites(0)

		e.create(aGroup.in(in).externalName("$NAME-real"))
		account.waitReady()
		e.equal("the resolved name", account.field("spec.forProvider.resourceGroupName"), "$NAME-real")
		e.contains("the account's ID", account.id(), "/resourceGroups/$NAME-real/")
	})
}

func TestAReferenceWaitsUntilItsTargetHasAnID(t *testing.T) {
	e := shared(t)
	release := e.inject(simulator.Fault{Path: ownCluster, Writes: true, Hold: true})
	cluster := e.create(aCluster)
	binding := e.create(aBinding.with(`kubernetesClusterIdRef: {name: $NAME}`))
	binding.waitFailure(failure.ReferenceUnresolved, "spec.forProvider.kubernetesClusterId", "KubernetesCluster", "$NAME")

	release()
	e.equal("the resolved ID", binding.waitReady().field("spec.forProvider.kubernetesClusterId"), cluster.id())
}

func TestASelectorPicksByLabelAndController(t *testing.T) {
	shared(t).inEachScope(func(e *env, in scope) {
		ownedBy := func(uid string) string {
			return `metadata: {ownerReferences: [{apiVersion: example.org/v1, kind: Stack, name: stack, controller: true, uid: ` + uid + `}]}`
		}
		const labelled = `metadata: {labels: {stack: $NAME}}`
		e.create(aGroup.in(in).named("$NAME-a").and(ownedBy("one"))).waitReady()
		e.create(aGroup.in(in).named("$NAME-b").and(ownedBy("other")).and(labelled)).waitReady()
		account := e.create(accountWithoutGroup.in(in).and(ownedBy("one")).
			with(`resourceGroupNameSelector: {matchLabels: {stack: $NAME}, matchControllerRef: true}`))
		account.waitFailure(failure.ReferenceUnresolved, "spec.forProvider.resourceGroupName", "ResourceGroup")

		e.create(aGroup.in(in).named("$NAME-c").and(ownedBy("one")).and(labelled))
		e.equal("the chosen reference", account.waitReady().field("spec.forProvider.resourceGroupNameRef.name"), "$NAME-c")
		e.contains("the account's ID", account.id(), "/resourceGroups/$NAME-c/")
	})
}

func TestAReferenceStaysInItsNamespaceAndScope(t *testing.T) {
	e := shared(t)
	neighbour := e.fork(t)
	const labelled = `metadata: {labels: {stack: shared-label}}`
	neighbour.create(aGroup.named(e.name + "-own").and(labelled)).waitReady()
	e.create(aGroup.in(clusterScoped).and(labelled)).waitReady()

	writes := len(e.azureWrites())
	e.create(accountWithoutGroup.with(`resourceGroupNameRef: {name: $NAME-own}`)).waitFailure(failure.ReferenceUnresolved)
	e.create(accountWithoutGroup.named("$NAMEtwo").with(`resourceGroupNameSelector: {matchLabels: {stack: shared-label}}`)).waitFailure(failure.ReferenceUnresolved)
	e.noAzureWrites(writes)
}

func TestReferencePolicies(t *testing.T) {
	e := shared(t)
	e.run("a resolved value stands", func(e *env) {
		e.create(anAccount.with(`resourceGroupNameRef: {name: absent}`)).waitReady()
		e.equal("the account's being made", e.inAzure(ownAccount), true)
	})
	e.run("Always replaces it", func(e *env) {
		e.create(aGroup).waitReady()
		account := e.create(anAccount.with(`resourceGroupNameRef: {name: $NAME-own, policy: {resolve: Always}}`)).waitReady()
		e.contains("the account's ID", account.id(), "/resourceGroups/$NAME-own/")
	})
	e.run("Optional goes on without its target", func(e *env) {
		e.create(anAccount.with(`networkRules: {defaultAction: Deny, virtualNetworkSubnetIdsRefs: [{name: absent, policy: {resolution: Optional}}]}`)).waitReady()
		e.equal("the subnets", e.azure(ownAccount, "properties.networkAcls.virtualNetworkRules"), []any{})
	})
	e.run("initProvider resolves too", func(e *env) {
		e.create(aRole)
		assignment := e.create(anAssignment.only(`scope: $GROUP, principalId: ` + somePrincipal).spec(`initProvider: {roleDefinitionIdRef: {name: $NAME}}`))
		e.equal("the role", assignment.waitReady().field("status.atProvider.roleDefinitionName"), "$NAME")
	})
}
