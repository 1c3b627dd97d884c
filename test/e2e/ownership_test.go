package e2e

import (
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// waitTenure waits until the object is in order, and shows a tenure.
func (o *object) waitTenure(t record.Tenure) *object {
	o.env.t.Helper()
	o.waitCondition(ownership.TypeOwnership, ownership.Condition(t).Reason)
	return o.waitReady()
}

func (o *object) annotate(name, value string) *object {
	o.env.t.Helper()
	return o.patch(`metadata: {annotations: {%s: %q}}`, name, value)
}

// replace does what `kubectl replace` does with a manifest that has a spec and no more.
func (o *object) replace(forProvider string) *object {
	o.env.t.Helper()
	now := o.get()
	now.SetAnnotations(nil)
	now.SetFinalizers(nil)
	values.Set(now.Object, "spec.forProvider", o.env.parse("{%s}", forProvider))
	must(o.env.t, o.env.Client.Update(o.env.t.Context(), now.Unstructured))
	return o
}

func (e *env) putGrant() {
	e.t.Helper()
	e.put(ownAssignment, `properties: {roleDefinitionId: %s, principalId: %s}`, readerRoleID, somePrincipal)
}

func TestANamesakeThatDiffersIsLeftAlone(t *testing.T) {
	e := shared(t)
	for name, c := range map[string]struct{ namesake, says string }{
		"in its location":    {`{location: northeurope, kind: StorageV2, sku: {name: Standard_LRS}}`, `spec.forProvider.location is "northeurope" in Azure and "westeurope" here`},
		"in its replication": {`{location: westeurope, kind: StorageV2, sku: {name: Standard_GRS}}`, `spec.forProvider.accountReplicationType is "GRS" in Azure and "LRS" here`},
	} {
		e.run(name, func(e *env) {
			e.put(ownAccount, "%s", c.namesake)
			account := e.create(anAccount.connected())
			account.waitFailure(failure.ResourceExists, c.says, `crossplane.io/external-name to "$NAME"`)
			e.quiet(ownAccount)
			e.equal("the external name", meta.GetExternalName(account.get()), "")
			e.equal("the status", account.field("status.atProvider"), nil)
			e.equal("the connection Secret", e.secret("connection"), nil)
			account.delete().waitGone()
			e.noAzureWrites(0)
		})
	}
	e.run("until its user names it", func(e *env) {
		e.put(ownAccount, `{location: westeurope, kind: StorageV2, sku: {name: Standard_GRS}}`)
		account := e.create(anAccount)
		account.waitFailure(failure.ResourceExists)
		account.annotate(meta.AnnotationKeyExternalName, e.name).waitTenure(record.Owned).waitEvent("Normal AdoptedExternalResource", ownAccount)
		e.equal("the SKU", e.azure(ownAccount, "sku.name"), "Standard_LRS")
		account.delete().waitGone()
		e.equal("the account's being left", e.inAzure(ownAccount), false)
	})
	e.run("and so is one that was named, and never in sync", func(e *env) {
		e.putAccount()
		account := e.create(anAccount.externalName("$NAME").with(`location: northeurope`))
		account.waitFailure(failure.ReplacementRefused)
		account.delete().waitGone()
		account.waitEvent("Normal LeftExternalResource", "did not own")
		e.noAzureWrites(0)
	})
	e.run("and one that was only observed", func(e *env) {
		e.put(ownAccount, `{location: westeurope, kind: StorageV2, sku: {name: Standard_GRS}}`)
		account := e.create(anAccount.policies("Observe")).waitTenure(record.Seen)
		e.create(anAccount.policies(`"*"`)).waitFailure(failure.ResourceExists, managed.Adopt)
		account.delete().waitGone()
		e.noAzureWrites(0)
	})
	e.run("and one that came after a refused create", func(e *env) {
		remove := e.inject(simulator.Fault{Method: http.MethodPut, Status: http.StatusForbidden})
		account := e.create(anAccount)
		account.waitFailure(failure.AzureRefused)
		e.put(ownAccount, `{location: northeurope, kind: StorageV2, sku: {name: Standard_LRS}}`)
		account.waitFailure(failure.ResourceExists)
		remove()
		account.delete().waitGone()
		e.noDeletes()
	})
	e.run("and a cluster of another sort, even if it is named", func(e *env) {
		e.putCluster()
		e.drift(ownCluster, `sku: {name: Automatic}`)
		cluster := e.create(aCluster.externalName("$NAME").annotated(managed.Adopt + ": Always"))
		cluster.waitFailure(failure.ResourceExists, "another sort", "Automatic")
		cluster.delete().waitGone()
		e.noAzureWrites(0)
	})
}

func TestAResourceThatMatchesIsAdoptedButNotOwned(t *testing.T) {
	e := shared(t)
	undecided := func(o *object) *object {
		o.delete().waitFailure(failure.DeletionUndecided, managed.OnDelete, "spec.adoption.onDelete", "Delete", "Keep")
		return o
	}
	e.run("later edits apply, and the user has it deleted", func(e *env) {
		e.putAccount()
		account := e.create(anAccount.connected()).waitTenure(record.Matched)
		account.waitEvent("Normal AdoptedExternalResource", "matches the spec")
		e.equal("the key", e.secret("connection")["attribute.primary_access_key"], e.accountKey())
		e.noAzureWrites(0)
		account.edit(`tags: {stage: live}`).waitTenure(record.Matched)
		e.equal("the tag", e.azure(ownAccount, "tags.stage"), "live")

		undecided(account).annotate(managed.OnDelete, "perhaps").waitFailure(failure.InvalidSpec, managed.OnDelete)
		e.noDeletes()
		account.annotate(managed.OnDelete, "delete").waitGone()
		e.equal("the account's being left", e.inAzure(ownAccount), false)
	})
	e.run("a grant is found by its scope, role and principal, and the configuration keeps it", func(e *env) {
		e.putGrant()
		grant := e.create(anAssignment).waitTenure(record.Matched)
		e.equal("the external name", meta.GetExternalName(grant.get()), ownAssignment)
		undecided(grant)
		e.ownConfig(namespaced).patch(`spec: {adoption: {onDelete: Keep}}`)
		grant.waitGone()
		e.noAzureWrites(0)
	})
	e.run("a role is found by its name", func(e *env) {
		role := e.create(aRole).waitReady()
		id := role.id()
		role.abandon()
		e.equal("the ID", e.create(aRole).waitTenure(record.Matched).id(), id)
		e.noAzureWrites(1)
	})
	e.run("an account's network rules are created, or adopted if they are there", func(e *env) {
		e.putAccount()
		rules := newFixture("AccountNetworkRules", "rules", `storageAccountId: `+ownAccount+`, defaultAction: Deny`)
		e.create(rules).waitTenure(record.Owned).abandon()
		adopter := e.create(rules).waitTenure(record.Matched)
		adopter.waitEvent("Normal", "matches the spec")
		for _, event := range adopter.events() {
			e.equal("a warning", strings.HasPrefix(event, "Warning"), false)
		}
		e.noAzureWrites(1)
	})
}

func TestASettingAdoptsAlways(t *testing.T) {
	e := shared(t)
	for name, create := range map[string]func(*env) *object{
		"on the object": func(e *env) *object { return e.create(anAccount.annotated(managed.Adopt + ": Always")) },
		"on its configuration": func(e *env) *object {
			account := e.create(anAccount)
			account.waitFailure(failure.ResourceExists)
			e.ownConfig(namespaced).patch(`spec: {adoption: {policy: Always}}`)
			return account
		},
	} {
		e.run(name, func(e *env) {
			e.put(ownAccount, `{location: westeurope, kind: StorageV2, sku: {name: Standard_GRS}}`)
			account := create(e).waitTenure(record.Owned)
			account.waitEvent("Normal AdoptedExternalResource")
			e.equal("the SKU", e.azure(ownAccount, "sku.name"), "Standard_LRS")
			account.delete().waitGone()
			e.equal("the account's being left", e.inAzure(ownAccount), false)
		})
	}
}

func TestTwoObjectsForOneResource(t *testing.T) {
	e := shared(t)
	first, second := anAccount.named("old").externalName("$NAME").connected(), anAccount.named("$NAME-new").externalName("$NAME")
	e.inEachScope(func(e *env, in scope) {
		old := e.create(first).waitReady()
		renamed := e.create(second.in(in).with(`accessTier: Cool`))
		renamed.waitFailure(failure.ResourceContested, `Account "$NAME/old"`, ownAccount)
		writes := len(e.azureWrites())
		renamed.delete().waitGone()
		e.noAzureWrites(writes)

		renamed = e.create(second.in(in).with(`accessTier: Cool`))
		old.delete().waitGone()
		old.waitEvent("Normal LeftExternalResource", "$NAME-new")
		renamed.waitTenure(record.Owned)
		e.equal("the tier", e.azure(ownAccount, "properties.accessTier"), "Cool")
		e.noDeletes()
		renamed.delete().waitGone()
		e.equal("the account's being left", e.inAzure(ownAccount), false)
	})
	e.run("of two new ones, the younger is refused", func(e *env) {
		finish := e.inject(simulator.Fault{Method: http.MethodGet, Hold: true, Times: 1})
		older, younger := e.create(aGroup.named("z").externalName("$NAME-own")), e.create(aGroup.named("a").externalName("$NAME-own"))
		e.waitHeld(1, http.MethodGet)
		finish()
		younger.waitFailure(failure.ResourceContested, `ResourceGroup "$NAME/z"`)
		older.waitReady()
		e.noAzureWrites(1)
	})
	e.run("a successor that has never been looked at, and only matches", func(e *env) {
		old := e.create(anAssignment).waitReady()
		id := old.id()
		renamed := e.create(anAssignment.named("new").annotated(`crossplane.io/paused: "true"`))
		old.delete().waitGone()
		e.equal("the ID", renamed.patch(resume).waitTenure(record.Owned).id(), id)
		e.noAzureWrites(1)
	})
	e.run("a renamed parent and child keep their resources and their Secret", func(e *env) {
		child := func(name, parent string) *object {
			return e.create(aContainer.named(name).externalName("$NAME").with(`storageAccountIdRef: {name: ` + parent + `}`))
		}
		old, oldChild := e.create(first), child("old", "old").waitReady()
		newChild := child("new", "$NAME-new")
		oldChild.delete().waitFailure(failure.DeletionBlocked, `Container "$NAME/new"`)
		renamed := e.create(second.connected())
		old.delete().waitGone()
		oldChild.waitGone()
		newChild.waitTenure(record.Owned)
		renamed.waitTenure(record.Owned)
		e.equal("the Secret's owner", e.apply(`{apiVersion: v1, kind: Secret, metadata: {name: connection}}`).get().GetOwnerReferences()[0].Name, "$NAME-new")
		e.noDeletes()
	})
	e.run("an edited copy of a grant", func(e *env) {
		original := e.create(anAssignment).waitReady()
		copied := e.create(anAssignment.named("copy").with(`principalId: ` + someGUID).and(`metadata: {annotations: ` + values.Format(original.get().GetAnnotations()) + `}`))
		copied.waitFailure(failure.ResourceContested, `RoleAssignment "$NAME/$NAME"`)
		copied.delete().waitGone()
		e.noAzureWrites(1)
	})
	e.run("a role that has several IDs", func(e *env) {
		role := aRole.with(`scope: $GROUP`)
		e.create(role).waitReady()
		e.create(role.named("found")).waitFailure(failure.ResourceContested)
		guid := path.Base(e.azureWrites()[0].Path)
		e.create(role.named("named").externalName("$GROUP/providers/Microsoft.Authorization/roleDefinitions/" + guid + "|$GROUP")).waitFailure(failure.ResourceContested)
		e.noAzureWrites(1)
	})
	e.run("kinds that manage different parts of one ID", func(e *env) {
		account := e.create(anAccount).waitReady()
		rules := e.create(newFixture("AccountNetworkRules", "rules", `storageAccountId: `+ownAccount+`, defaultAction: Deny`)).waitReady()
		e.equal("their IDs", rules.id(), account.id())
		account.edit(`tags: {stage: live}`).waitReady()
	})
}

func TestWhatARecordCountsFor(t *testing.T) {
	e := shared(t)
	restore := func(e *env, original *object, f fixture) *object {
		annotations := original.get().GetAnnotations()
		original.abandon()
		return e.create(f.and(`metadata: {annotations: ` + values.Format(annotations) + `}`))
	}
	e.run("a restored copy owns its resource", func(e *env) {
		restore(e, e.create(aGroup).waitReady(), aGroup).waitTenure(record.Owned).delete().waitGone()
		e.equal("the group's being left", e.inAzure(ownGroup), false)
	})
	e.run("unless its spec names another", func(e *env) {
		restored := restore(e, e.create(anAssignment).waitReady(), anAssignment.with(`principalId: `+someGUID))
		restored.waitFailure(failure.ResourceExists, "spec.forProvider.principalId")
		restored.reconcile(2).waitFailure(failure.ResourceExists, "spec.forProvider.principalId")
		restored.delete().waitGone()
		e.noAzureWrites(1)
	})
	e.run("a restore earns nothing", func(e *env) {
		e.putAccount()
		restored := restore(e, e.create(anAccount).waitTenure(record.Matched), anAccount)
		restored.waitReady().reconcile(2).delete().waitFailure(failure.DeletionUndecided)
		e.noDeletes()
	})
	e.run("after a replace, the status tells", func(e *env) {
		grant := e.create(anAssignment).waitReady()
		id := grant.id()
		grant.replace(strings.Replace(anAssignment.forProvider, somePrincipal, someGUID, 1)).waitFailure(failure.ReplacementRefused, "principalId")
		e.equal("the external name", meta.GetExternalName(grant.get()), id)
		grant.delete().waitGone()
		e.equal("what is left in Azure", e.resources(""), []string{"$GROUP"})
	})
	e.run("and a replace earns nothing", func(e *env) {
		e.putAccount()
		account := e.create(anAccount).waitTenure(record.Matched)
		account.replace(anAccount.forProvider+`, tags: {stage: live}`).waitField("status.atProvider.tags.stage", "live")
		account.delete().waitFailure(failure.DeletionUndecided)
	})
	const format1 = `{"v":1,"object":"$NAME/$NAME","name":"$NAME","id":"` + ownAccount + `"%s}`
	for name, c := range map[string]struct {
		more string
		left bool
	}{
		"format 1 owns what was in sync":    {`,"set":["location"],"lateDone":true`, false},
		"format 1 does not own what it saw": {``, true},
	} {
		e.run(name, func(e *env) {
			e.putAccount()
			account := e.create(anAccount.with(`location: northeurope`))
			account.waitFailure(failure.ResourceExists)
			account.patch(`metadata: {annotations: {%s: '`+format1+`', crossplane.io/external-name: $NAME}}`, record.Annotation, c.more).delete().waitGone()
			e.equal("the account's being left", e.inAzure(ownAccount), c.left)
		})
	}
}

func TestAParentWaitsForWhatMayNotBeDeleted(t *testing.T) {
	e := shared(t)
	const keeps = "Observe, Create, Update"
	for name, child := range map[string]fixture{
		"a child":                    aContainer.named("kept").with(`storageAccountId: ` + ownAccount),
		"an item of a data plane":    newFixture("Blob", "kept", `storageContainerId: `+ownContainer+`, type: Block, sourceContent: hello`),
		"a kind of another provider": anAssignment.named("kept").with(`scope: ` + ownAccount),
	} {
		e.run(name, func(e *env) {
			account := e.create(anAccount).waitReady()
			e.put(ownContainer, `properties: {}`)
			kept := e.create(child.policies(keeps)).waitReady()
			e.create(aContainer.named("watcher").externalName("$NAME").with(`storageAccountId: ` + ownAccount).policies("Observe")).waitReady()
			account.delete().waitFailure(failure.DeletionBlocked, child.kind+` "kept"`)
			e.noDeletes()

			kept.delete()
			account.waitGone()
			e.equal("the account's being left", e.inAzure(ownAccount), false)
		})
	}
}

// testKindRemoved needs a sandbox in which no other test uses the kind.
func testKindRemoved(e *env) {
	e.putAccount()
	queue := e.create(newFixture("Queue", "jobs", `storageAccountId: `+ownAccount)).waitReady()
	id := queue.id()
	crd := &object{env: e, gvk: extv1.SchemeGroupVersion.WithKind("CustomResourceDefinition")}
	crd.key.Name = "queues.storage.azure.m.upbound.io"
	crd.delete().waitGone()
	e.equal("the queue's being left", e.inAzure(id), true)
	e.contains("the log", e.log(), "Left "+id+" in Azure", "its CRD is being deleted")
	e.noDeletes()
}
