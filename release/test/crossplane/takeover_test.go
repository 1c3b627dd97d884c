//go:build linux

package crossplane_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

// takeoverKinds are the CRDs of services that are active. Every further one costs time at each move.
var takeoverKinds = []string{
	"accounts.storage.azure.upbound.io", "accounts.storage.azure.m.upbound.io", "relics.storage.azure.upbound.io",
	"roleassignments.authorization.azure.upbound.io", "kubernetesclusters.containerservice.azure.upbound.io", "applications.applications.azuread.upbound.io",
}

// An estate is a control plane with live objects, which a test moves between packages.
type estate struct {
	*controlPlane

	theirs, first, next xpkg.Release
	// providers names the Provider of each member that moves.
	providers map[string]string
	// others are the Providers that keep their package.
	others         []string
	group, account *object
	live           []*object
	// survivors must never be made anew.
	survivors []*object
	uids      []types.UID
}

func newEstate(t *testing.T, members ...string) *estate {
	t.Helper()
	c := startCrossplane(t, takeoverKinds...)
	e := &estate{controlPlane: c, theirs: c.release("others", "v2.3.0"), first: c.release("acme", "v1.0.0"), next: c.release("acme", "v1.1.0"), providers: map[string]string{}}
	c.kubelet.watchOver(e.theirs.Registry)
	for _, name := range members {
		publishStandIn(t, e.theirs, name, family.Package(name))
	}
	publishTakeover(t, e.first, members...)
	publishTakeover(t, e.next, members...)
	return e
}

// fill creates the objects, and starts to count Azure's writes.
func (e *estate) fill(t *testing.T) {
	t.Helper()
	e.configure(t)
	e.group = e.apply(t, "{apiVersion: azure.upbound.io/v1beta1, kind: ResourceGroup, metadata: {name: live}, spec: {forProvider: {location: westeurope}}}")
	e.awaitReady(t, e.group)
	e.account = e.apply(t, legacyAccount, "live")
	e.live = append(e.live, e.group, e.account)
	e.awaitReady(t, e.live...)
	e.awaitControl(t, activeCRDs(t, family.Root, "storage"), e.providers[family.Root], e.providers["storage"])
	e.survivors = append(slices.Clone(e.live), named("azure.upbound.io/v1beta1", "ProviderConfig", "", "default"))
	for _, name := range activeCRDs(t, family.Root, "storage") {
		e.survivors = append(e.survivors, named("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", name))
	}
	e.uids = e.identities(t, e.survivors)
	e.azure.ResetCalls()
}

// wantOn fails unless the members run a release, with one Provider each and the same objects, and Azure got no write.
func (e *estate) wantOn(t *testing.T, release xpkg.Release) {
	t.Helper()
	names := slices.Clone(e.others)
	for member, name := range e.providers {
		e.awaitPackage(t, name, release, member)
		e.awaitControl(t, activeCRDs(t, member), name)
		names = append(names, name)
	}
	e.reconcile(t, e.live...)
	e.wantBothVersions(t, e.account)
	e.awaitReady(t, e.live...)
	e.wantProviders(t, names...)
	for _, configuration := range e.list(t, "pkg.crossplane.io/v1", "Configuration") {
		e.awaitHealthy(t, &configuration)
		if configuration.GetGeneration() != 1 {
			t.Errorf("the Configuration %s was edited", configuration.GetName())
		}
	}
	if after := e.identities(t, e.survivors); !slices.Equal(after, e.uids) {
		t.Errorf("objects were made anew: their UIDs were %q and are %q", e.uids, after)
	}
	e.wantInAzure(t, e.account)
	e.wantNoWrites(t)
}

// wantUnedited fails if the spec of one of the members' Providers was ever changed.
func (e *estate) wantUnedited(t *testing.T) {
	t.Helper()
	for _, name := range e.providers {
		p := provider(name)
		if must(t, e.refresh(t, p)); p.GetGeneration() != 1 {
			t.Errorf("the Provider %s was edited: %v", name, p.Object["spec"])
		}
	}
}

// wantNothingLeft fails if the way back has left something of ours.
func (e *estate) wantNothingLeft(t *testing.T) {
	t.Helper()
	for _, o := range slices.Concat(e.list(t, "pkg.crossplane.io/v1beta1", "ImageConfig"), e.list(t, "pkg.crossplane.io/v1beta1", "DeploymentRuntimeConfig")) {
		if strings.HasPrefix(o.GetName(), "takeover-") {
			t.Errorf("the %s %s is left", o.GetKind(), o.GetName())
		}
	}
}

// TestTakeover runs the commands that `xpazure takeover` prints.
func TestTakeover(t *testing.T) {
	t.Parallel()
	t.Run("a Configuration has installed the Providers", testTakeoverOfDependencies)
	t.Run("the Providers have names of their own", testTakeoverOfOwnNames)
}

func testTakeoverOfDependencies(t *testing.T) {
	t.Parallel()
	e := newEstate(t, family.Root, "storage", "containerservice")
	// It plays a service that we don't ship, with a controller that needs the family's configurations.
	publishStandIn(t, e.theirs, "authorization", "provider-azure-orbital")
	e.providers[family.Root], e.providers["storage"] = "others-provider-family-azure", "others-provider-azure-storage"
	e.others = []string{"others-provider-azure-orbital"}
	var grant, relic *object

	step(t, "the reference runs", func(t *testing.T) {
		e.installConfiguration(t, "platform", e.theirs, map[string]string{"provider-family-azure": "v2.3.0", "provider-azure-storage": ">=v2.0.0", "provider-azure-orbital": "v2"})
		grant = e.apply(t, `
apiVersion: authorization.azure.upbound.io/v1beta1
kind: RoleAssignment
metadata: {name: readers}
spec: {forProvider: {scope: /subscriptions/%s, roleDefinitionName: Reader, principalId: 0b1ec700-0000-4000-8000-000000000001}}`, e.azure.Credentials().SubscriptionID)
		relic = e.apply(t, "{apiVersion: storage.azure.upbound.io/v1beta1, kind: Relic, metadata: {name: old}, spec: {forProvider: {}}}")
		e.live = append(e.live, grant)
		e.fill(t)
	})
	step(t, "the switch", func(t *testing.T) {
		steps := e.route(t, e.first).Steps
		e.patch(t, relic, `{"metadata": {"ownerReferences": [{"apiVersion": %q, "kind": "ResourceGroup", "name": "live", "uid": %q, "controller": true}]}}`, e.group.GetAPIVersion(), e.group.GetUID())
		out, err := e.command(t.Context(), "sh", "-c", steps[1].Commands[0]).CombinedOutput()
		if must(t, e.refresh(t, relic)); err == nil || !strings.Contains(string(out), "is composed") || text(relic, "spec.managementPolicies[0]") != "Observe" {
			t.Fatalf("want a composed object to be patched and not deleted, got %v: %s", err, out)
		}
		e.patch(t, relic, `{"metadata": {"ownerReferences": null}}`)

		e.follow(t, steps...)
		e.wantOn(t, e.first.ForTakeover())
		e.wantUnedited(t)
		e.awaitGone(t, relic)
		e.awaitPackageAs(t, e.others[0], e.theirs.Registry+"/provider-azure-orbital:v2.3.0")
	})
	step(t, "an upgrade", func(t *testing.T) {
		e.follow(t, e.route(t, e.next).Steps...)
		e.wantOn(t, e.next.ForTakeover())
		e.wantUnedited(t)
		if steps := e.route(t, e.next).Steps; len(steps) > 0 {
			t.Errorf("there are steps left: %q", steps)
		}
	})
	step(t, "a further Configuration gets our service by itself", func(t *testing.T) {
		e.installConfiguration(t, "clusters", e.theirs, map[string]string{"provider-azure-containerservice": "^2", "provider-azure-storage": "v2"})
		e.providers["containerservice"] = "others-provider-azure-containerservice"
		e.wantOn(t, e.next.ForTakeover())
	})
	step(t, "one that asks for an exact version gets ours through the steps", func(t *testing.T) {
		skipWithoutEntra(t)
		publishStandIn(t, e.theirs, family.Entra, family.Package(family.Entra))
		publishTakeover(t, e.next, family.Entra)
		e.applyConfiguration(t, "identities", e.theirs, map[string]string{"provider-azuread": e.theirs.Version})
		e.awaitCondition(t, named("pkg.crossplane.io/v1beta1", "Lock", "", "lock"), "Resolved", "DependencyResolutionFailed", "provider-azuread")
		e.follow(t, e.route(t, e.next).Steps...)
		e.providers[family.Entra] = "others-provider-azuread"
		e.wantOn(t, e.next.ForTakeover())
	})
	step(t, "the way back", func(t *testing.T) {
		back := e.route(t, e.next).Back
		e.follow(t, back[:len(back)-1]...)
		e.wantOn(t, e.theirs)
		// The stand-in would release this Secret too, but it looks for such only at its start and every ten minutes.
		secret := e.apply(t, `
apiVersion: v1
kind: Secret
metadata: {name: held, namespace: default, labels: {azure.upbound.io/credentials: "true"}, finalizers: [azure.upbound.io/credentials, example.org/other]}`)
		e.follow(t, back[len(back)-1])
		if must(t, e.refresh(t, secret)); len(secret.GetLabels()) > 0 || !slices.Equal(secret.GetFinalizers(), []string{"example.org/other"}) {
			t.Errorf("want only our finalizer and label removed, got %v", secret.Object["metadata"])
		}
		e.wantNothingLeft(t)
		e.wantInAzure(t, grant)
	})
}

func testTakeoverOfOwnNames(t *testing.T) {
	t.Parallel()
	skipWithoutEntra(t)
	e := newEstate(t, family.Root, "storage", family.Entra)
	e.providers[family.Root], e.providers["storage"], e.providers[family.Entra] = "azure", "storage", "entra"
	const flag = "--allow-tenant-endpoints"
	var tenant *object

	step(t, "azuread needs no family", func(t *testing.T) {
		e.install(t, "entra", e.theirs, family.Entra, "default")
		_ = e.Configure(t.Context(), e.azure) // It writes the Secret, and fails for the family's kinds.
		e.apply(t, "{apiVersion: azuread.upbound.io/v1beta1, kind: ProviderConfig, metadata: {name: default}, spec: %s}", e.configSpec())
		e.live = append(e.live, e.apply(t, "{apiVersion: applications.azuread.upbound.io/v1beta1, kind: Application, metadata: {name: deployer}, spec: {forProvider: {displayName: Deployer}}}"))
		e.awaitReady(t, e.live...)
	})
	step(t, "the reference runs", func(t *testing.T) {
		e.apply(t, eagerRuntime)
		e.install(t, "azure", e.theirs, family.Root, "default")
		e.install(t, "storage", e.theirs, "storage", "eager")
		e.installConfiguration(t, "platform", e.theirs, map[string]string{"provider-azure-storage": "~2.3", "provider-azuread": "v2"})
		e.fill(t)
		e.apply(t, "{apiVersion: azure.m.upbound.io/v1beta1, kind: ProviderConfig, metadata: {name: team, namespace: %s}, spec: %s}", sandbox.SecretNamespace, e.configSpec())
		tenant = e.apply(t, `
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata: {name: live, namespace: %s}
spec: {managementPolicies: [Observe], providerConfigRef: {kind: ProviderConfig, name: team}, forProvider: {}}`, sandbox.SecretNamespace)
	})
	step(t, "the rehearsal writes nothing", func(t *testing.T) {
		steps := e.route(t, e.first).Steps
		e.follow(t, steps[:len(steps)-1]...)
		e.patch(t, e.account, `{"spec": {"forProvider": {"tags": {"rehearsed": "yes"}}}}`)
		e.awaitCondition(t, e.account, "DryRun", "WouldUpdate")
		e.patch(t, e.account, `{"spec": {"forProvider": {"tags": null}}}`)
		e.awaitCondition(t, e.account, "DryRun", "NoChange")
	})
	step(t, "a new run finishes the switch, with the settings and the flags that are needed", func(t *testing.T) {
		e.follow(t, e.route(t, e.first).Steps...)
		e.wantOn(t, e.first.ForTakeover())
		e.wantUnedited(t)
		e.awaitPolls(t, e.account)
		e.awaitReady(t, tenant)
		if args := e.pod("azure").args(); !slices.Equal(args, []string{flag}) {
			t.Errorf("the family runs with %q", args)
		}
		if got := condition(e.account, "DryRun"); got.Reason != "" {
			t.Errorf("the dry run goes on: %v", got)
		}
	})
	step(t, "the way back", func(t *testing.T) {
		// The stand-in would clear our conditions itself, but no provider has this kind.
		relic := e.apply(t, "{apiVersion: storage.azure.upbound.io/v1beta1, kind: Relic, metadata: {name: old}, spec: {forProvider: {}}}")
		must(t, e.Client.Status().Patch(t.Context(), relic, client.RawPatch(types.MergePatchType,
			[]byte(`{"status": {"conditions": [{"type": "DryRun", "reason": "NoChange"}, {"type": "Ready", "reason": "Available"}]}}`))))
		e.follow(t, e.route(t, e.first).Back...)
		if must(t, e.refresh(t, relic)); condition(relic, "DryRun").Reason != "" || condition(relic, xpv2.TypeReady).Reason != "Available" {
			t.Errorf("want only our condition removed, got %v", relic.Object["status"])
		}
		e.wantOn(t, e.theirs)
		e.wantUnedited(t)
		e.wantNothingLeft(t)
	})
	step(t, "Providers that name our packages get the reference's names again", func(t *testing.T) {
		e.remove(t, named("pkg.crossplane.io/v1", "Configuration", "", "platform"))
		publish(t, e.first, family.Root, "storage")
		e.kubelet.watchOver("") // Nothing keeps two providers from writing at once on this way.
		e.patch(t, provider("storage"), `{"spec": {"package": %q, "skipDependencyResolution": true}}`, reference(t, e.first, "storage"))
		e.awaitPackage(t, "storage", e.first, "storage")
		e.move(t, "azure", e.first, family.Root)

		e.follow(t, e.route(t, e.next, "--from="+e.theirs.Registry).Steps...)
		e.installConfiguration(t, "later", e.theirs, map[string]string{"provider-family-azure": "v2", "provider-azure-storage": ">=v2.0.0"})
		e.wantOn(t, e.next.ForTakeover())
	})
}

// configSpec is that of a configuration for the simulator.
func (e *estate) configSpec() string {
	return fmt.Sprintf("{metadataHost: %q, credentials: {source: Secret, secretRef: {namespace: %s, name: %s, key: %s}}}",
		e.azure.Host(), sandbox.SecretNamespace, sandbox.SecretName, sandbox.SecretKey)
}

// awaitControl waits until the Providers' current revisions control the named
// CRDs. A revision is healthy before Crossplane has made them all, or handed them over.
func (c *controlPlane) awaitControl(t *testing.T, crds []string, providers ...string) {
	t.Helper()
	var revisions []string
	for _, name := range providers {
		p := provider(name)
		must(t, c.refresh(t, p))
		revisions = append(revisions, text(p, "status.currentRevision"))
	}
	eventually(t, "the current revisions control the CRDs", func() error {
		existing, err := c.crdMetadata(t)
		if err != nil {
			return err
		}
		pending := sets.New(crds...)
		for _, crd := range existing {
			if owner := metav1.GetControllerOf(&crd); owner != nil && slices.Contains(revisions, owner.Name) {
				pending.Delete(crd.Name)
			}
		}
		if pending.Len() > 0 {
			return fmt.Errorf("they don't control %q", sets.List(pending))
		}
		return nil
	})
}

// activeCRDs returns the names of the members' CRDs that an estate has.
func activeCRDs(t *testing.T, members ...string) []string {
	t.Helper()
	var names []string
	for _, name := range members {
		for _, file := range member(t, name).CRDs {
			group, plural, _ := strings.Cut(strings.TrimSuffix(file, ".yaml"), "_")
			if crd := plural + "." + group; name == family.Root || slices.Contains(takeoverKinds, crd) {
				names = append(names, crd)
			}
		}
	}
	return names
}

// identities returns the UIDs of objects, none of which may be on its way out.
func (c *controlPlane) identities(t *testing.T, objects []*object) []types.UID {
	t.Helper()
	var uids []types.UID
	for _, o := range objects {
		eventually(t, o.GetName()+" exists", func() error { return c.refresh(t, o) })
		if o.GetDeletionTimestamp() != nil {
			t.Errorf("%s %s is being deleted", o.GetKind(), o.GetName())
		}
		uids = append(uids, o.GetUID())
	}
	return uids
}
