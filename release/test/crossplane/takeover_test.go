//go:build linux

package crossplane_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

// relicCRD is a managed kind that only the stand-in's storage package has.
const relicCRD = `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: relics.storage.azure.upbound.io}
spec:
  group: storage.azure.upbound.io
  scope: Cluster
  names: {kind: Relic, listKind: RelicList, plural: relics, singular: relic, categories: [crossplane, managed, azure]}
  versions:
    - name: v1beta1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`

// TestTakeover follows docs/takeover.md. The stand-in is another
// organisation's packages of the same binaries and CRDs. Its authorization
// package plays a service that we don't ship, with a controller that would
// really delete a resource.
func TestTakeover(t *testing.T) {
	t.Parallel()
	t.Run("the family Provider was installed as a dependency", func(t *testing.T) { testTakeover(t, "others-provider-family-azure", false) })
	t.Run("the family Provider has a name of its own", func(t *testing.T) { testTakeover(t, "azure-family", true) })
}

func testTakeover(t *testing.T, familyName string, ownName bool) {
	t.Parallel()
	c := startCrossplane(t, "*")
	theirs, ours, next := c.release("others", "v2.0.0"), c.release("acme", "v1.0.0"), c.release("acme", "v1.1.0")
	publish(t, theirs, family.Root, "authorization")
	publishWith(t, theirs, "storage", relicCRD)
	publish(t, ours, family.Root, "storage")
	publish(t, next, family.Root, "storage")

	c.apply(t, eagerRuntime)
	if ownName {
		c.install(t, familyName, theirs, family.Root, "default")
	}
	c.install(t, storageProvider, theirs, "storage", "eager")
	c.install(t, authorizationProvider, theirs, "authorization", "eager")
	c.configure(t)
	group := c.apply(t, "{apiVersion: azure.upbound.io/v1beta1, kind: ResourceGroup, metadata: {name: live}, spec: {forProvider: {location: westeurope}}}")
	c.awaitReady(t, group)
	account := c.apply(t, legacyAccount, "live")
	grant := c.apply(t, `
apiVersion: authorization.azure.upbound.io/v1beta1
kind: RoleAssignment
metadata: {name: readers}
spec: {forProvider: {scope: %q, roleDefinitionName: Reader, principalId: 0b1ec700-0000-4000-8000-000000000001}}`, text(group, "status.atProvider.id"))
	c.apply(t, "{apiVersion: storage.azure.upbound.io/v1beta1, kind: Relic, metadata: {name: old}, spec: {forProvider: {}}}")
	c.awaitReady(t, account, grant)
	c.awaitPolls(t, account)
	c.awaitControl(t, crdNames(t, family.Root, "storage", "authorization"), familyName, storageProvider, authorizationProvider)

	shipped := crdNames(t, family.Root, "storage")
	survivors := []*object{group, account, named("azure.upbound.io/v1beta1", "ProviderConfig", "", "default")}
	for _, name := range shipped {
		survivors = append(survivors, named("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", name))
	}
	before := c.identities(t, survivors)
	c.azure.ResetCalls()

	moveAll := func(t *testing.T, release xpkg.Release) {
		t.Helper()
		c.move(t, familyName, release, family.Root)
		c.move(t, storageProvider, release, "storage")
		c.awaitControl(t, shipped, familyName, storageProvider)
		c.reconcile(t, group, account)
		c.awaitPolls(t, account)
		c.wantBothVersions(t, account)
		c.awaitReady(t, group, account)
		c.wantProviders(t, familyName, storageProvider)
		if after := c.identities(t, survivors); !slices.Equal(after, before) {
			t.Errorf("objects were made anew: their UIDs were %q and are %q", before, after)
		}
		c.wantInAzure(t, account)
		c.wantInAzure(t, grant)
		c.wantNoWrites(t)
	}

	step(t, "objects of kinds that we don't ship are found and orphaned", func(t *testing.T) {
		var found []string
		for name, crd := range c.azureCRDs(t) {
			if slices.Contains(shipped, name) {
				continue
			}
			for _, o := range c.list(t, crd.Spec.Group+"/"+crd.Status.StoredVersions[0], crd.Spec.Names.Kind) {
				found = append(found, o.GetKind())
				c.patch(t, &o, `{"spec": {"managementPolicies": ["Observe"]}}`)
				c.remove(t, &o)
			}
		}
		if slices.Sort(found); !slices.Equal(found, []string{"Relic", "RoleAssignment"}) {
			t.Errorf("found objects of the kinds %q", found)
		}
	})
	step(t, "the service that we don't ship is removed", func(t *testing.T) {
		c.remove(t, provider(authorizationProvider))
		c.awaitNoCRDs(t, "authorization")
	})
	step(t, "our packages take over", func(t *testing.T) {
		c.stopResolvingDependencies(t, storageProvider)
		moveAll(t, ours)
	})
	step(t, "the next upgrade adds no second family", func(t *testing.T) { moveAll(t, next) })
	step(t, "the way back", func(t *testing.T) { moveAll(t, theirs) })
}

// stopResolvingDependencies keeps a service from asking for its family package.
// Where an edit makes no new revision, the running one stays in Crossplane's Lock.
func (c *controlPlane) stopResolvingDependencies(t *testing.T, name string) {
	t.Helper()
	service := provider(name)
	c.patch(t, service, `{"spec": {"skipDependencyResolution": true}}`)
	eventually(t, "the current revision has the setting", func() error {
		must(t, c.refresh(t, service))
		revision := named("pkg.crossplane.io/v1", "ProviderRevision", "", text(service, "status.currentRevision"))
		if err := c.refresh(t, revision); err != nil {
			return err
		}
		if skip, _, _ := unstructured.NestedBool(revision.Object, "spec", "skipDependencyResolution"); !skip {
			return errors.New("it still resolves dependencies")
		}
		return c.hasConditions(t, service, "Healthy")
	})
	eventually(t, "the Lock is free of services", func() error {
		lock := named("pkg.crossplane.io/v1beta1", "Lock", "", "lock")
		must(t, c.refresh(t, lock))
		lock.Object["packages"] = slices.DeleteFunc(lock.Object["packages"].([]any), func(entry any) bool {
			return strings.Contains(entry.(map[string]any)["source"].(string), "/provider-azure")
		})
		return c.Client.Update(t.Context(), lock)
	})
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

// crdNames returns the names of some members' CRDs.
func crdNames(t *testing.T, members ...string) []string {
	t.Helper()
	var names []string
	for _, name := range members {
		for _, file := range member(t, name).CRDs {
			group, plural, _ := strings.Cut(strings.TrimSuffix(file, ".yaml"), "_")
			names = append(names, plural+"."+group)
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
