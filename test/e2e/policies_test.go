package e2e

import (
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerazure/provider-azure/internal/model/failure"
)

func TestManagementPoliciesPermitOnlyTheirActions(t *testing.T) {
	e := shared(t)
	for _, policies := range []string{
		`"*"`, "Observe", "Observe, LateInitialize", "Observe, Delete", "Observe, Update", "Observe, Create",
		"Observe, Create, Update", "Observe, Create, Delete", "Observe, Create, Update, LateInitialize", "Observe, Create, Update, Delete",
	} {
		may := func(action string) bool { return strings.Contains(policies, action) || policies == `"*"` }
		e.run(policies, func(e *env) {
			account := e.create(anAccount.policies(policies).with(`accessTier: Hot`))
			if !may("Create") {
				account.waitFailure(failure.ResourceNotFound)
				e.noAzureWrites(0)
				e.putAccount()
			}
			account.waitReady()

			writes := len(e.azureWrites())
			account.edit(`accessTier: Cool`).waitReady()
			if may("Update") {
				e.equal("the tier", e.azure(ownAccount, "properties.accessTier"), "Cool")
			} else {
				e.noAzureWrites(writes)
			}
			e.equal("late initialisation", account.field("spec.forProvider.accountKind") != nil, may("LateInitialize") && !may("Update"))

			account.delete().waitGone()
			e.equal("the account's being left", e.inAzure(ownAccount), !may("Delete") || !may("Create"))
		})
	}
}

func TestPoliciesThatMakeNoSenseAreRefused(t *testing.T) {
	e := shared(t)
	e.create(aGroup.policies("Create, Update")).waitFailure(failure.InvalidSpec, "spec.managementPolicies")
	e.noAzureWrites(0)
}

func TestDeletionPolicy(t *testing.T) {
	e := shared(t)
	for spec, left := range map[string]bool{
		`deletionPolicy: Orphan`: true,
		`deletionPolicy: Delete`: false,
		// As in Crossplane, management policies other than the default outrank it.
		`deletionPolicy: Orphan, managementPolicies: [Observe, Create, Update, Delete]`: false,
		`deletionPolicy: Delete, managementPolicies: [Observe, Create, Update]`:         true,
	} {
		e.run(spec, func(e *env) {
			e.create(aGroup.in(clusterScoped).spec(spec)).waitReady().delete().waitGone()
			e.equal("the group's being left", e.inAzure(ownGroup), left)
		})
	}
}

func TestPausing(t *testing.T) {
	e := shared(t)
	for name, c := range map[string]struct{ pause, resume string }{
		"by annotation":     {pause, resume},
		"by empty policies": {`spec: {managementPolicies: []}`, `spec: {managementPolicies: ["*"]}`},
	} {
		e.run(name, func(e *env) {
			group := e.create(aGroup).waitReady()
			whilePaused := func(change func()) {
				group.patch("%s", c.pause).waitCondition(xpv2.TypeSynced, xpv2.ReasonReconcilePaused)
				calls := len(e.calls())
				change()
				group.waitSeen()
				e.waitOthersPolls(2)
				e.equal("the calls to Azure while paused", len(e.calls())-calls, 0)
				group.patch("%s", c.resume)
			}
			whilePaused(func() { group.edit(`tags: {stage: live}`) })
			e.waitAzure(ownGroup, "tags.stage", "live")
			group.waitReady()

			whilePaused(func() { group.delete() })
			group.waitGone()
			e.equal("the group's being left", e.inAzure(ownGroup), false)
		})
	}
}

func TestInitProviderCountsOnlyAtCreate(t *testing.T) {
	shared(t).inEachScope(func(e *env, in scope) {
		account := e.create(anAccount.in(in).only(`resourceGroupName: $NAME, location: westeurope, accountTier: Standard, tags: {team: data}`).
			spec(`initProvider: {accountReplicationType: GRS, accessTier: Cool, tags: {team: overruled, origin: seed}}`)).waitReady()
		e.equal("the SKU, which only initProvider gives", e.azure(ownAccount, "sku.name"), "Standard_GRS")
		e.equal("the tier", e.azure(ownAccount, "properties.accessTier"), "Cool")
		e.equal("the tags", e.azure(ownAccount, "tags"), map[string]string{"team": "data", "origin": "seed"})
		e.equal("the late-initialised tier", account.field("spec.forProvider.accessTier"), nil)

		e.drift(ownAccount, `{properties: {accessTier: Hot}, tags: {origin: moved}}`)
		account.patch(`spec: {initProvider: {accountReplicationType: LRS}}`).waitField("status.atProvider.accessTier", "Hot").waitReady()
		e.quiet(ownAccount)

		account.edit(`tags: {team: apps}`).waitReady()
		e.equal("the tags", e.azure(ownAccount, "tags"), map[string]string{"team": "apps", "origin": "moved"})
		e.equal("the tier", e.azure(ownAccount, "properties.accessTier"), "Hot")
		e.equal("the SKU", e.azure(ownAccount, "sku.name"), "Standard_GRS")
	})
}

func TestLateInitialisation(t *testing.T) {
	shared(t).inEachScope(func(e *env, in scope) {
		e.putAccount()
		e.drift(ownAccount, `properties: {accessTier: Cool, allowBlobPublicAccess: true}`)
		manifest := anAccount.in(in).with(`location: West Europe`).policies("Observe, Create, LateInitialize")
		account := e.create(manifest).waitField("spec.forProvider.accessTier", "Cool").waitReady()
		e.equal("public blobs, which are not azurerm's default", account.field("spec.forProvider.allowNestedItemsToBePublic"), true)
		e.equal("the user's own spelling", account.field("spec.forProvider.location"), "West Europe")

		// A GitOps tool applies the manifest again and again, or replaces the spec with it.
		e.create(manifest).waitReady()
		account.edit(`{accessTier: null, allowNestedItemsToBePublic: null}`).waitReady()
		e.quiet(ownAccount)
		e.noAzureWrites(0)
	})
}
