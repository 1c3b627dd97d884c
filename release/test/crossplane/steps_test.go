//go:build linux

package crossplane_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

type object = unstructured.Unstructured

// patience bounds every wait. It allows for three control planes on a busy machine.
const patience = 10 * time.Minute

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, check func() error) {
	t.Helper()
	var last error
	err := wait.PollUntilContextTimeout(t.Context(), 500*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		last = check()
		return last == nil, nil
	})
	if err != nil {
		t.Fatalf("never saw that %s: %v", what, last)
	}
}

// step runs one part of a story, and ends the story if it fails.
func step(t *testing.T, name string, run func(t *testing.T)) {
	t.Helper()
	if !t.Run(name, run) {
		t.FailNow()
	}
}

// apply applies a manifest as soon as its kinds are served, and returns its first object.
func (c *controlPlane) apply(t *testing.T, format string, args ...any) *object {
	t.Helper()
	var objects []*object
	eventually(t, "the manifest applies", func() (err error) {
		objects, err = c.ApplyYAML(t.Context(), fmt.Sprintf(format, args...))
		return err
	})
	return objects[0]
}

func (c *controlPlane) patch(t *testing.T, o *object, format string, args ...any) {
	t.Helper()
	must(t, c.tryPatch(t, o, format, args...))
}

func (c *controlPlane) tryPatch(t *testing.T, o *object, format string, args ...any) error {
	t.Helper()
	return c.Client.Patch(t.Context(), o, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, format, args...)))
}

func (c *controlPlane) refresh(t *testing.T, o *object) error {
	t.Helper()
	return c.Client.Get(t.Context(), client.ObjectKeyFromObject(o), o)
}

// remove deletes an object and waits until it is gone.
func (c *controlPlane) remove(t *testing.T, o *object) {
	t.Helper()
	must(t, c.Client.Delete(t.Context(), o))
	c.awaitGone(t, o)
}

func (c *controlPlane) awaitGone(t *testing.T, o *object) {
	t.Helper()
	eventually(t, o.GetName()+" is gone", func() error {
		if err := c.refresh(t, o); err != nil {
			return client.IgnoreNotFound(err)
		}
		return fmt.Errorf("it has the finalizers %q", o.GetFinalizers())
	})
}

func (c *controlPlane) list(t *testing.T, apiVersion, kind string) []object {
	t.Helper()
	list := &unstructured.UnstructuredList{}
	list.SetAPIVersion(apiVersion)
	list.SetKind(kind + "List")
	eventually(t, kind+" objects are listed", func() error { return c.Client.List(t.Context(), list) })
	return list.Items
}

func named(apiVersion, kind, namespace, name string) *object {
	o := &object{}
	o.SetAPIVersion(apiVersion)
	o.SetKind(kind)
	o.SetNamespace(namespace)
	o.SetName(name)
	return o
}

func text(o *object, path string) string {
	value, _ := fieldpath.Pave(o.Object).GetString(path)
	return value
}

func condition(o *object, conditionType xpv2.ConditionType) xpv2.Condition {
	var status xpv2.ConditionedStatus
	_ = fieldpath.Pave(o.Object).GetValueInto("status", &status) // A new object has none.
	return status.GetCondition(conditionType)
}

func (c *controlPlane) hasConditions(t *testing.T, o *object, conditionTypes ...xpv2.ConditionType) error {
	t.Helper()
	err := c.refresh(t, o)
	for _, conditionType := range conditionTypes {
		if got := condition(o, conditionType); got.Status != corev1.ConditionTrue {
			err = errors.Join(err, fmt.Errorf("%s is %s: %s %s", conditionType, got.Status, got.Reason, got.Message))
		}
	}
	return err
}

func (c *controlPlane) awaitReady(t *testing.T, objects ...*object) {
	t.Helper()
	for _, o := range objects {
		eventually(t, o.GetKind()+" "+o.GetName()+" is Ready", func() error { return c.hasConditions(t, o, xpv2.TypeSynced, xpv2.TypeReady) })
	}
}

func provider(name string) *object { return named("pkg.crossplane.io/v1", "Provider", "", name) }

func reference(t *testing.T, release xpkg.Release, member string) string {
	t.Helper()
	tag, err := release.Tag(family.Package(member))
	must(t, err)
	return tag.String()
}

// install applies a Provider, and waits until it is healthy.
func (c *controlPlane) install(t *testing.T, name string, release xpkg.Release, member, runtimeConfig string) {
	t.Helper()
	c.apply(t, `
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: %s}
spec: {package: %q, runtimeConfigRef: {name: %s}}`, name, reference(t, release, member), runtimeConfig)
	c.awaitPackage(t, name, release, member)
}

// move points a Provider at another package, and waits until that runs.
func (c *controlPlane) move(t *testing.T, name string, release xpkg.Release, member string) {
	t.Helper()
	c.patch(t, provider(name), `{"spec": {"package": %q}}`, reference(t, release, member))
	c.awaitPackage(t, name, release, member)
}

func (c *controlPlane) awaitPackage(t *testing.T, name string, release xpkg.Release, member string) {
	t.Helper()
	c.awaitPackageAs(t, name, reference(t, release, member))
}

func (c *controlPlane) awaitPackageAs(t *testing.T, name, want string) {
	t.Helper()
	eventually(t, name+" is healthy on "+want, func() error {
		p := provider(name)
		if err := c.hasConditions(t, p, "Installed", "Healthy"); err != nil {
			return err
		}
		if running := c.pod(name); running == nil || running.image() != want {
			return errors.New("no pod runs that image")
		}
		revision := named("pkg.crossplane.io/v1", "ProviderRevision", "", text(p, "status.currentRevision"))
		return c.hasConditions(t, revision, "RevisionHealthy", "RuntimeHealthy")
	})
}

func (c *controlPlane) pod(provider string) *pod {
	return c.kubelet.find(labels.Set{providerLabel: provider})
}

// wantProviders fails unless exactly these Providers exist, all healthy.
func (c *controlPlane) wantProviders(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, p := range c.list(t, "pkg.crossplane.io/v1", "Provider") {
		got = append(got, p.GetName())
	}
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Fatalf("the Providers are %q, want %q", got, want)
	}
	for _, name := range want {
		c.awaitHealthy(t, provider(name))
	}
}

func (c *controlPlane) awaitHealthy(t *testing.T, pkg *object) {
	t.Helper()
	eventually(t, pkg.GetName()+" is healthy", func() error { return c.hasConditions(t, pkg, "Installed", "Healthy") })
}

// azureCRDs returns the CRDs in the family's API groups, by name.
func (c *controlPlane) azureCRDs(t *testing.T) map[string]extv1.CustomResourceDefinition {
	t.Helper()
	list := &extv1.CustomResourceDefinitionList{}
	eventually(t, "the CRDs are listed", func() error { return c.Client.List(t.Context(), list) })
	crds := map[string]extv1.CustomResourceDefinition{}
	for _, crd := range list.Items {
		if _, _, ok := family.ParseGroup(crd.Spec.Group); ok {
			crds[crd.Name] = crd
		}
	}
	return crds
}

// crdMetadata lists all CRDs without their schemas, which is cheap enough to repeat.
func (c *controlPlane) crdMetadata(t *testing.T) ([]metav1.PartialObjectMetadata, error) {
	t.Helper()
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(extv1.SchemeGroupVersion.WithKind("CustomResourceDefinitionList"))
	err := c.Client.List(t.Context(), list)
	return list.Items, err
}

func (c *controlPlane) awaitNoCRDs(t *testing.T, member string) {
	t.Helper()
	eventually(t, "the CRDs of "+member+" are gone", func() error {
		crds, err := c.crdMetadata(t)
		for _, crd := range crds {
			_, group, _ := strings.Cut(crd.Name, ".")
			if owner, _, _ := family.ParseGroup(group); owner == member {
				return fmt.Errorf("%s exists", crd.Name)
			}
		}
		return err
	})
}

// configure creates the default configurations, as soon as their kinds are served.
func (c *controlPlane) configure(t *testing.T) {
	t.Helper()
	eventually(t, "the default configurations apply", func() error { return c.Configure(t.Context(), c.azure) })
}

const eagerRuntime = `
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata: {name: eager}
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          containers:
            - name: package-runtime
              args: [--poll=1s]`

// awaitPolls waits until Azure has answered several new reads of an object's resource.
func (c *controlPlane) awaitPolls(t *testing.T, o *object) {
	t.Helper()
	id, before := text(o, "status.atProvider.id"), len(c.azure.Calls())
	eventually(t, o.GetName()+" is polled", func() error {
		reads := slices.DeleteFunc(c.azure.Calls()[before:], func(call simulator.Call) bool { return !strings.EqualFold(call.Path, id) })
		if len(reads) < 4 {
			return fmt.Errorf("%d reads of %q", len(reads), id)
		}
		return nil
	})
}

// reconcile has the objects reconciled now, whatever their providers' interval, and waits for that.
func (c *controlPlane) reconcile(t *testing.T, objects ...*object) {
	t.Helper()
	token := rand.Text()
	for _, o := range objects {
		// The conversion webhook of a provider that has just started may not answer yet.
		eventually(t, o.GetName()+" is asked to reconcile", func() error {
			return c.tryPatch(t, o, `{"metadata": {"annotations": {%q: %q}}}`, meta.AnnotationKeyReconcileRequestedAt, token)
		})
	}
	for _, o := range objects {
		eventually(t, o.GetName()+" is reconciled", func() error {
			if err := c.refresh(t, o); err != nil || text(o, "status.lastHandledReconcileAt") == token {
				return err
			}
			return errors.New("its provider has not answered")
		})
	}
}

// wantNoWrites fails if Azure got a write since its call log was reset.
func (c *controlPlane) wantNoWrites(t *testing.T) {
	t.Helper()
	for _, call := range c.azure.Calls() {
		if call.IsWrite() {
			t.Errorf("Azure got the write %s", call)
		}
	}
}

func (c *controlPlane) wantInAzure(t *testing.T, o *object) {
	t.Helper()
	id := text(o, "status.atProvider.id")
	if _, found := c.azure.Get(id); !found {
		t.Errorf("Azure has no resource %q for %s %s", id, o.GetKind(), o.GetName())
	}
}
