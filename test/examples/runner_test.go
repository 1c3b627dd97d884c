package examples

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/lifecycle"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

const pair = `
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata: {name: shop}
spec:
  forProvider: {location: westeurope}
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: Account
metadata: {name: shopfiles}
spec:
  forProvider:
    resourceGroupNameRef: {name: shop}
    location: westeurope
    accountTier: Standard
    accountReplicationType: LRS
  writeConnectionSecretToRef: {name: shop}
`

// The assignment's definition is no part of its identity.
const assigned = `
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: PolicyDefinition
metadata: {name: audit}
spec:
  forProvider: {displayName: Audit, policyType: Custom, mode: All}
---
apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: SubscriptionPolicyAssignment
metadata: {name: audit}
spec:
  forProvider:
    subscriptionId: $SUBSCRIPTION
    policyDefinitionIdRef: {name: audit}
`

// A bench is a sandbox on which the runner itself is tried, one run at a time.
type bench struct {
	*sandbox.Sandbox
	subscription, group string
}

func TestRunner(t *testing.T) {
	t.Parallel()
	objects, err := manifest.Parse("test.yaml", strings.NewReader(pair+"---"+assigned))
	must(t, err)
	box, err := lifecycle.StartSandbox(t.Context(), objects, sandbox.Options{WithoutCRDs: unusedCRDs(objects)})
	must(t, err)
	defer box.Close()
	b := bench{Sandbox: box, subscription: "/subscriptions/" + box.Azure.Credentials().SubscriptionID}
	b.group = b.subscription + "/resourceGroups/shop"

	for _, c := range []struct {
		name string
		test func(*testing.T)
	}{
		{"a kubeconfig is enough, and its pods are restarted", b.onKubeconfig},
		{"an existing object is left alone", b.existingObject},
		{"an existing resource is left alone", b.existingResource},
		{"an existing resource is found behind an unresolved reference", b.existingBehindReference},
		{"a read that fails is no proof of absence", b.unreadable},
		{"a failure names only the object at fault", b.refusedCreate},
		{"an update that has no effect names its field", b.ineffectiveUpdate},
		{"a write during the quiet polls fails them", b.unquiet},
		{"a resource that stays behind is named", b.leftover},
		{"an interrupted import is cleaned up", b.interrupted},
		{"a bad manifest is refused", b.badManifests},
	} {
		t.Run(c.name, c.test)
		if ids := box.Azure.IDs(); len(ids) > 0 {
			t.Fatalf("%s: Azure still has %v", c.name, ids)
		}
	}
}

// target is the sandbox as a cluster of a user's, with quick failures.
func (b bench) target(t *testing.T) lifecycle.Target {
	t.Helper()
	target, err := lifecycle.Cluster(b.Kubeconfig)
	must(t, err)
	target.Patience = 2 * time.Minute
	return target
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A listener receives the line of each step as it ends.
type listener func(line string)

func (l listener) Write(line []byte) (int, error) {
	if l != nil {
		l(string(line))
	}
	return len(line), nil
}

// after returns a listener that acts once a step has passed.
func after(step string, act func()) listener {
	return func(line string) {
		if strings.HasPrefix(line, "ok    "+step) {
			act()
		}
	}
}

func run(ctx context.Context, target lifecycle.Target, text string, steps listener) error {
	objects, err := manifest.Parse("test.yaml", strings.NewReader(text))
	if err != nil {
		return err
	}
	return lifecycle.Run(ctx, target, objects, steps)
}

// wantOnly checks that a run failed for one subject, and for the given cause.
func wantOnly(t *testing.T, err error, subject, cause string) {
	t.Helper()
	failure, ok := errors.AsType[*lifecycle.StepError](err)
	if !ok || slices.ContainsFunc(failure.Findings, func(f lifecycle.Finding) bool { return !strings.HasPrefix(f.Subject, subject) }) ||
		!strings.Contains(failure.Error(), cause) || strings.Contains(err.Error(), "clean up") {
		t.Errorf("the run ended with %v\nwant only %s to fail, with %q", err, subject, cause)
	}
}

func (b bench) onKubeconfig(t *testing.T) {
	newPod := func() *corev1.Pod {
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{GenerateName: "provider-", Namespace: sandbox.SecretNamespace, Labels: map[string]string{"pkg.crossplane.io/provider": "acme-" + family.Package("storage")}},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "provider", Image: "provider"}}},
		}
		if err := b.Client.Create(t.Context(), pod); err != nil {
			t.Error(err)
		}
		return pod
	}
	pod, pid := newPod(), b.Provider("storage").PID()
	ctx, stop := context.WithCancel(t.Context())
	kubelet := make(chan error, 1)
	go func() {
		kubelet <- wait.PollUntilContextCancel(ctx, 200*time.Millisecond, true, func(ctx context.Context) (bool, error) {
			if err := b.Client.Get(ctx, client.ObjectKeyFromObject(pod), &corev1.Pod{}); client.IgnoreNotFound(err) != nil || err == nil {
				return false, err
			}
			pod = newPod()
			pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
			return true, errors.Join(b.Provider("storage").Restart(ctx), b.Client.Status().Update(ctx, pod))
		})
	}()

	var tags any
	err := run(t.Context(), b.target(t), pair, after("import", func() {
		group, _ := b.Azure.Get(b.group)
		tags = group["tags"]
	}))
	stop()
	must(t, errors.Join(err, <-kubelet, b.Client.Delete(t.Context(), pod)))
	if b.Provider("storage").PID() == pid {
		t.Error("the provider was not restarted")
	}
	if got, want := values.Format(tags), `{"lifecycle":"updated"}`; got != want {
		t.Errorf("the default update left the tags %s, want %s", got, want)
	}
}

func (b bench) existingObject(t *testing.T) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "shop"}}
	must(t, b.Client.Create(t.Context(), secret))
	wantOnly(t, run(t.Context(), b.target(t), pair, nil), `Secret "shop"`, "exists already")
	must(t, b.Client.Delete(t.Context(), secret))
}

func (b bench) wantRefusal(t *testing.T, text, subject, id string, body map[string]any) {
	must(t, b.Azure.Put(id, body))
	writes := b.Azure.Counts().Writes
	wantOnly(t, run(t.Context(), b.target(t), text, nil), subject, id+" exists already")
	if b.Azure.Counts().Writes != writes || !b.Azure.Delete(id) {
		t.Error("the run wrote to Azure")
	}
}

func (b bench) existingResource(t *testing.T) {
	b.wantRefusal(t, pair, `ResourceGroup "shop"`, b.group, map[string]any{"location": "westeurope"})
}

func (b bench) existingBehindReference(t *testing.T) {
	const policy = "/providers/Microsoft.Authorization/"
	b.wantRefusal(t, strings.Replace(assigned, "$SUBSCRIPTION", b.subscription, 1), "SubscriptionPolicyAssignment", b.subscription+policy+"policyAssignments/audit",
		map[string]any{"properties": map[string]any{"policyDefinitionId": policy + "policyDefinitions/other"}})
}

// impatient returns a target that gives up soon on a lasting failure.
func (b bench) impatient(t *testing.T) lifecycle.Target {
	target := b.target(t)
	target.Patience = 20 * time.Second
	return target
}

func (b bench) unreadable(t *testing.T) {
	defer b.Azure.Inject(simulator.Fault{Method: http.MethodGet, Path: b.group, Status: http.StatusForbidden})()
	group, _, _ := strings.Cut(pair, "---")
	wantOnly(t, run(t.Context(), b.impatient(t), group, nil), `ResourceGroup "shop"`, "cannot tell whether its resource exists")
}

func (b bench) refusedCreate(t *testing.T) {
	defer b.Azure.Inject(simulator.Fault{Method: http.MethodPut, Path: b.group, Status: http.StatusForbidden})()
	wantOnly(t, run(t.Context(), b.impatient(t), pair, nil), `ResourceGroup "shop" (test.yaml:2)`, "AuthorizationFailed")
}

func (b bench) ineffectiveUpdate(t *testing.T) {
	defer b.Azure.Inject(simulator.Fault{Path: "/storageAccounts/", IgnoreProperty: "tags"})()
	wantOnly(t, run(t.Context(), b.target(t), pair, nil), `Account "shopfiles"`, "spec.forProvider.tags")
}

func (b bench) unquiet(t *testing.T) {
	tagged := strings.Replace(pair, "{location: westeurope}", "{location: westeurope, tags: {team: red}}", 1)
	err := run(t.Context(), b.target(t), tagged, after("update", func() {
		must(t, b.Azure.Mutate(b.group, func(body map[string]any) { body["tags"] = map[string]any{"team": "blue"} }))
	}))
	wantOnly(t, err, `ResourceGroup "shop"`, "tags")
}

func (b bench) leftover(t *testing.T) {
	group, _, _ := strings.Cut(pair, "---")
	wantOnly(t, run(t.Context(), b.target(t), group+"  managementPolicies: [Observe, Create, Update]\n", nil), `ResourceGroup "shop"`, b.group+" is left")
	b.Azure.Delete(b.group)
}

func (b bench) interrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	target := b.target(t)
	target.Kube = interruptedByDelete{target.Kube, func() {
		if _, created := b.Azure.Get(b.group); created {
			interrupt()
		}
	}}
	if err := run(ctx, target, pair, nil); !errors.Is(err, context.Canceled) || !strings.HasPrefix(err.Error(), "cannot import") || strings.Contains(err.Error(), "clean up") {
		t.Errorf("the run ended with %v, want an interrupted import", err)
	}
}

type interruptedByDelete struct {
	client.WithWatch
	interrupt func()
}

func (c interruptedByDelete) Delete(ctx context.Context, object client.Object, opts ...client.DeleteOption) error {
	defer c.interrupt()
	return c.WithWatch.Delete(ctx, object, opts...)
}

func (b bench) badManifests(t *testing.T) {
	writes := b.Azure.Counts().Writes
	for text, want := range map[string]string{
		"{apiVersion: v1, kind: Secret, metadata: {name: lonely}}": "no managed resource",
		pair + "---" + pair: "the same object is at test.yaml:2",
		strings.Replace(pair, "kind: Account", "kind: Acount", 1):                                               "does not serve this kind",
		strings.Replace(pair, "accountTier", "tier", 1):                                                         ".spec.forProvider.tier",
		strings.Replace(pair, "{name: shop}", "{name: shop, annotations: {"+managed.LifecycleUpdate+": x}}", 1): "must hold fields of spec.forProvider",
	} {
		if err := run(t.Context(), b.target(t), text, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the run ended with %v, want %q", err, want)
		}
	}
	if b.Azure.Counts().Writes != writes {
		t.Error("a run wrote to Azure")
	}
}
