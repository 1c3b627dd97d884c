package e2e

import (
	"maps"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// publishing asks for the ConfigMap "app" in the env's namespace. It must follow in.
func (f fixture) publishing(keys string) fixture {
	if f.scope == clusterScoped {
		f = f.spec(`publish: {configMap: {namespace: $NAME}}`)
	}
	return f.spec(`publish: {configMap: {name: app, keys: {` + keys + `}}}`)
}

func (e *env) configMap(name string) *object {
	return e.handle(corev1.SchemeGroupVersion.WithKind("ConfigMap"), e.name, name)
}

// waitData waits until a ConfigMap exists, and has exactly the data of some YAML.
func (o *object) waitData(text string, args ...any) *object {
	o.env.t.Helper()
	o.env.eventually(o.String()+" to exist", o.exists)
	return o.waitField("data", o.env.parse(text, args...))
}

func TestValuesArePublishedUnderChosenKeys(t *testing.T) {
	shared(t).inEachScope(func(e *env, in scope) {
		account := e.create(anAccount.in(in).with(`tags: {cost.centre: "42"}`).connected().
			publishing(`ID: status.atProvider.id, CENTRE: "status.atProvider.tags[cost.centre]", TAGS: status.atProvider.tags, OWNER: status.atProvider.tags.owner`).
			spec(`publish: {secretKeys: {KEY: attribute.primary_access_key, TLS: status.atProvider.httpsTrafficOnlyEnabled}}`)).waitReady()
		app := e.configMap("app").waitData(`{ID: %s, CENTRE: "42", TAGS: '{"cost.centre":"42"}'}`, ownAccount)
		account.waitCondition("ValuesNotPublished", "Absent", "OWNER", "status.atProvider.tags.owner")
		e.equal("the ConfigMap's going with its object", metav1.IsControlledBy(app.get(), account.get()), true)
		connection := e.secret("connection")
		e.equal("the Secret's keys", []string{connection["KEY"], connection["TLS"]}, []string{e.accountKey(), "true"})
		e.quiet(ownAccount)

		// No poll helps from here on.
		account.annotate("crossplane.io/poll-interval", "1000h").edit(`tags: {owner: ann}`).
			patch(`spec: {publish: {configMap: {keys: {TAGS: null, ID: null}}, secretKeys: {KEY: null, TLS: null, ACCOUNT_KEY: attribute.primary_access_key}}}`).waitReady()
		const data = `{CENTRE: "42", OWNER: ann}`
		app.waitData(data)
		e.equal("the condition", account.get().GetCondition("ValuesNotPublished").Reason, "")
		connection["ACCOUNT_KEY"] = connection["KEY"]
		delete(connection, "KEY")
		delete(connection, "TLS")
		e.equal("the Secret", e.secret("connection"), connection)

		app.patch(`data: {OWNER: bob, MORE: x}`).waitData(data)
		app.patch(`{metadata: {labels: null, ownerReferences: null}, data: {OWNER: null}}`).waitData(data)
		e.equal("its going with its object again", metav1.IsControlledBy(app.get(), account.get()), true)
		app.delete().waitData(data)

		account.patch(`spec: {publish: {configMap: {name: renamed}}}`).waitReady()
		renamed := e.configMap("renamed").waitData(data)
		e.equal("the former ConfigMap's existence", app.exists(), false)
		account.patch(`spec: {publish: null}`).waitReady()
		e.equal("the last ConfigMap's existence", renamed.exists(), false)
		delete(connection, "ACCOUNT_KEY")
		e.equal("the Secret's own keys", slices.Sorted(maps.Keys(e.secret("connection"))), slices.Sorted(maps.Keys(connection)))
		account.checkHidden(e.accountKey())
	})
}

func TestAMistakeInPublishingHoldsUpNothing(t *testing.T) {
	e := shared(t)
	account := e.create(anAccount.publishing(`KEY: status.atProvider.primaryAccessKey, TIER: status.atProvider.accessTier, ID: status.atProvider.id`))
	account.waitFailure(failure.InvalidSpec, "spec.publish.configMap.keys.KEY", "goes only to a Secret", "attribute.primary_access_key")
	app := e.configMap("app").waitData(`{TIER: Hot, ID: %s}`, ownAccount)

	account.patch(`spec: {forProvider: {accessTier: Cool}, publish: {configMap: {keys: {KEY: null, ID: status.atProvider.ID}}}}`)
	app.waitData(`{TIER: Cool, ID: %s}`, ownAccount)
	account.waitFailure(failure.InvalidSpec, `has no field "ID"; did you mean id?`)
	e.quiet(ownAccount)
	account.delete().waitGone()
	e.equal("the account's existence", e.inAzure(ownAccount), false)
}

func TestAnothersConfigMapIsLeftAlone(t *testing.T) {
	e := shared(t)
	theirs := e.apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {ID: theirs}}`)
	version := theirs.get().GetResourceVersion()
	group := e.create(aGroup.publishing(`ID: status.atProvider.id`))
	group.waitFailure(failure.ConfigMapUnavailable, `"$NAME/app"`, "is not this object's")
	group.patch(`spec: {publish: {configMap: {name: own}}}`).waitReady()
	own := e.configMap("own").waitData(`ID: %s`, ownGroup)
	e.equal("the version of the other ConfigMap", theirs.get().GetResourceVersion(), version)

	version = own.get().GetResourceVersion()
	second := e.create(aGroup.named("$NAME-second").publishing(`ID: status.atProvider.id`).spec(`publish: {configMap: {name: own}}`))
	second.waitFailure(failure.ConfigMapUnavailable, `it belongs to ResourceGroup "$NAME-own"`)
	second.patch(`spec: {publish: null}`).waitReady()
	e.equal("the version of the first object's ConfigMap", own.get().GetResourceVersion(), version)

	// An object that comes back, as from a backup, has its ConfigMap again.
	group.annotate(managed.OnDelete, "Keep").delete().waitGone()
	own.patch(`metadata: {ownerReferences: null}`)
	group = e.create(aGroup.publishing(`ID: status.atProvider.id`).spec(`publish: {configMap: {name: own}}`)).waitReady()
	e.equal("its control by the new object", metav1.IsControlledBy(own.get(), group.get()), true)
}

func TestAnObserverPublishesWhileItsResourceExists(t *testing.T) {
	e := shared(t)
	// This version has blocks as lists.
	account := e.create(anAccount.in(clusterScoped).only(`resourceGroupName: $NAME`).policies("Observe").and(`apiVersion: storage.azure.upbound.io/v1beta1`).
		publishing(`VERSIONED: "status.atProvider.blobProperties[0].versioningEnabled"`))
	account.waitFailure(failure.ResourceNotFound)
	app := e.configMap("app")
	e.equal("the ConfigMap's existence", app.exists(), false)

	e.putAccount()
	account.reconcile(1).waitReady()
	app.waitData(`VERSIONED: "false"`)
	e.equal("the spec in its own version", values.String(account.get().Object, "spec.publish.configMap.name"), "app")

	e.Azure.Delete(e.expand(ownAccount))
	app.waitGone()
	e.noAzureWrites(0)
}
