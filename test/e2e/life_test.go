package e2e

import (
	"testing"
	"time"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

// A subject is a kind with one field that drifts, and is then updated.
type subject struct {
	fixture

	// field is in spec.forProvider, and property in Azure's body.
	field, property         string
	first, drifted, updated any
}

var subjects = []subject{
	{aGroup, "tags.stage", "tags.stage", "trial", "stray", "live"},
	{
		anAccount.only(`resourceGroupNameRef: {name: $NAME-own}, location: westeurope, accountTier: Standard, accountReplicationType: LRS`),
		"accessTier", "properties.accessTier", "Hot", "Cold", "Cool",
	},
	{anAccount.named("$NAMEfast").with(`accountTier: Premium, accountKind: BlockBlobStorage`), "tags.stage", "tags.stage", "trial", "stray", "live"},
	{aContainer.with(`storageAccountIdRef: {name: $NAME}`), "metadata.stage", "properties.metadata.stage", "trial", "stray", "live"},
	{aCluster, "tags.stage", "tags.stage", "trial", "stray", "live"},
	{aPool.with(`kubernetesClusterIdRef: {name: $NAME}`), "nodeCount", "properties.count", 2, 5, 3},
	{
		aBinding.with(`kubernetesClusterIdRef: {name: $NAME}`), "roles", "properties.roles",
		[]any{backupOperator}, []any{backupOperator + "-stray"}, []any{backupOperator + "-live"},
	},
	{anAssignment, "description", "properties.description", "trial", "stray", "live"},
	{aRole, "description", "properties.description", "trial", "stray", "live"},
}

// A life is a subject's object and resource.
type life struct {
	subject

	object *object
	id     string
}

// nested returns the YAML of a value at a dotted path.
func nested(path string, v any) string {
	tree := map[string]any{}
	values.Set(tree, path, v)
	return values.Format(tree)
}

func TestTheLifeOfEachKind(t *testing.T) {
	site := private(t, sandbox.Options{Members: services})
	envs := map[scope]*env{namespaced: site.fork(t), clusterScoped: site.fork(t)}
	var lives []*life
	for in, e := range envs {
		for _, s := range subjects {
			lives = append(lives, &life{subject: s, object: e.create(s.in(in).spec("forProvider: " + nested(s.field, s.first)))})
		}
	}
	each := func(do func(e *env, l *life)) {
		for _, l := range lives {
			do(l.object.env, l)
		}
	}
	// azurerm waits three minutes after it changes a role definition, which
	// TestARoleDefinitionOutlastsItsWaits sits out. Here a crash ends the wait.
	cutWaitShort := func() {
		site.Provider("authorization").Kill()
		must(t, site.Provider("authorization").Start(t.Context()))
	}
	converge := func(want func(*life) any) {
		each(func(e *env, l *life) { e.waitAzure(l.id, l.property, want(l)) })
		cutWaitShort()
		each(func(_ *env, l *life) { l.object.waitReady().waitField("status.atProvider."+l.field, want(l)) })
	}

	t.Log("create")
	each(func(e *env, l *life) {
		l.id = l.object.waitReady().resourceID()
		e.equal(l.property+" of "+l.id, e.azure(l.id, l.property), l.first)
		l.object.waitEvent("Normal CreatedExternalResource")
	})

	t.Log("drift")
	each(func(e *env, l *life) { e.drift(l.id, "%s", nested(l.property, l.drifted)) })
	converge(func(l *life) any { return l.first })

	t.Log("update")
	each(func(_ *env, l *life) { l.object.edit("%s", nested(l.field, l.updated)) })
	converge(func(l *life) any { return l.updated })

	t.Log("restart")
	ids := map[*env][]string{}
	each(func(e *env, l *life) { ids[e] = append(ids[e], l.id) })
	for _, e := range envs {
		e.waitPolls(1, ids[e]...) // Events are recorded a little after what they tell of.
	}
	writes, settled := map[*env]int{}, time.Now()
	for _, e := range envs {
		writes[e] = len(e.azureWrites())
	}
	for _, member := range append([]string{family.Root}, services...) {
		must(t, site.Provider(member).Restart(t.Context()))
	}
	for _, e := range envs {
		e.waitPolls(3, ids[e]...)
		e.noAzureWrites(writes[e])
		e.noKubeWrites(settled)
		e.noDeletes()
	}

	t.Log("delete")
	each(func(_ *env, l *life) { l.object.delete() })
	each(func(e *env, l *life) { e.waitAzure(l.id, "id", nil) })
	cutWaitShort()
	each(func(_ *env, l *life) { l.object.waitGone() })
	for _, e := range envs {
		e.equal("what is left in Azure", e.resources(""), []string{"$GROUP"})
	}
}

func TestARoleDefinitionOutlastsItsWaits(t *testing.T) {
	const longest = 190*time.Second + patience
	e := shared(t)
	updated, deleted := e.create(aRole), e.create(aRole.named("$NAME-old").with(`name: $NAME-old`))
	updated.waitReady().edit(`description: changed`)
	deleted.waitReady().delete()

	e.within(longest, "the update and the deletion to end", func() bool { return !deleted.exists() && updated.ready() })
	updated.waitEvent("Normal UpdatedExternalResource", "spec.forProvider.description", "changed")
	e.equal("the roles in Azure", len(e.resources("/roleDefinitions/")), 1)
	e.equal("the writes to Azure", len(e.azureWrites()), 4)
}

func TestAServiceRunsAloneAndOnlyItsOwnKinds(t *testing.T) {
	e := private(t, sandbox.Options{Members: []string{"storage", "authorization"}, NoProviders: true})
	e.Azure.SetDataPlaneReachable(false)
	group, role := e.create(aGroup), e.create(aRole)
	storage := e.start("storage")

	e.create(anAccount.connected()).waitReady()
	e.create(aContainer.in(clusterScoped).with(`storageAccountId: ` + ownAccount)).waitReady()
	e.quiet(ownAccount, ownContainer)
	e.equal("the attempts to reach a data plane", e.Azure.Counts().Unreachable, 0)
	for _, foreign := range []*object{group, role} {
		e.equal("the conditions of "+foreign.String(), foreign.field("status.conditions"), nil)
	}

	e.start("authorization")
	role.waitReady()
	e.equal("the conditions of "+group.String(), group.field("status.conditions"), nil)
	e.start(family.Root)
	group.waitReady()

	// Without management policies an object that names some must not be fully managed instead.
	storage.Command.Args = append(storage.Command.Args, "--enable-management-policies=false")
	must(t, storage.Restart(t.Context()))
	writes := len(e.azureWrites())
	e.create(anAccount.named("$NAMEwatched").policies("Observe")).waitFailure(failure.InvalidSpec, "spec.managementPolicies")
	e.noAzureWrites(writes)
}
