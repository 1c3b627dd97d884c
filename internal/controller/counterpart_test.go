package controller

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// addCounterpart creates a cluster-scoped object "a", long ago. The rig does not reconcile it.
func (r *rig) addCounterpart(forProvider string) (get func() managed.Object) {
	k := key{kind: r.kind, NamespacedName: types.NamespacedName{Name: "a"}}
	u := k.empty()
	u.SetName(k.Name)
	u.SetUID("uid-counterpart")
	u.SetCreationTimestamp(metav1.NewTime(time.Now().Add(-time.Hour)))
	u.Object["spec"] = kindtest.JSON(`{"forProvider": {` + forProvider + `}}`)
	r.must(r.kube.Create(r.Context(), u))
	return func() managed.Object {
		r.must(r.kube.Get(r.Context(), k.NamespacedName, u))
		return managed.Object{Unstructured: u}
	}
}

func TestADeletedObjectAndItsCounterpart(t *testing.T) {
	const (
		same, unresolved   = `"resourceGroupName": "g", "location": "west"`, `"resourceGroupNameRef": {"name": "later"}, "location": "west"`
		differs, elsewhere = `"resourceGroupName": "g", "location": "east"`, `"resourceGroupName": "other", "location": "west"`
		handed, waits      = "handed over", "waits"
		left, deleted      = "left", "deleted"
	)
	orphan := func(r *rig) { r.set("a", "spec.managementPolicies", []any{"Observe", "Create", "Update"}) }
	keep := func(r *rig) {
		annotations := r.get("a").Object["metadata"].(map[string]any)["annotations"].(map[string]any)
		annotations[managed.OnDelete] = "Keep"
		r.set("a", "metadata.annotations", annotations)
	}
	for reason, c := range map[string]struct {
		edit        func(*rig)
		counterpart string
		unreadable  bool
		want        string
	}{
		"it matches":                          {counterpart: same, want: handed},
		"its references are not resolved yet": {counterpart: unresolved, want: waits},
		"it differs":                          {counterpart: differs, want: waits},
		"it is a mere namesake":               {counterpart: elsewhere, want: deleted},
		"an orphan hands over too":            {edit: orphan, counterpart: same, want: handed},
		"and waits":                           {edit: orphan, counterpart: unresolved, want: waits},
		"also for a read":                     {edit: orphan, counterpart: same, unreadable: true, want: waits},
		"and deletes nothing":                 {edit: orphan, counterpart: elsewhere, want: left},
		"without one, it needs no read":       {edit: orphan, unreadable: true, want: left},
		"Keep hands over":                     {edit: keep, counterpart: same, want: handed},
		"but never waits":                     {edit: keep, counterpart: unresolved, want: left},
		"not even for a read":                 {edit: keep, counterpart: same, unreadable: true, want: left},
	} {
		var failing atomic.Bool
		before := func(context.Context, string, func(driver.Progress)) error {
			if failing.Load() {
				return errors.New("no answer")
			}
			return nil
		}
		inRig(t, before, func(r *rig) {
			r.kind.Fields.Find("resource_group_name").Ref = &declare.Reference{Member: "sample", Kind: "Group", Reads: declare.ReadName}
			if r.add("a", "default"); c.edit != nil {
				c.edit(r)
			}
			r.during(0)
			heir := func() managed.Object { return managed.Object{Unstructured: r.key("").empty()} }
			if c.counterpart != "" {
				heir = r.addCounterpart(c.counterpart)
			}
			failing.Store(c.unreadable)
			r.remove("a")
			calls := r.during(time.Minute)
			remembered, _, _ := record.Of(heir())
			got := left
			switch {
			case strings.Contains(calls, "delete"):
				got = deleted
			case r.exists("a"):
				got = waits
				r.expect(reason, r.synced("a"), string(failure.DeletionBlocked))
			case remembered.Tenure == record.Owned:
				got = handed
				r.expect(reason, values.String(heir().AtProvider(), "id"), things+"a")
			}
			r.expect(reason, got, c.want)
		})
	}
}

func TestOnlyACounterpartSharesASecret(t *testing.T) {
	k := kindtest.Sample()
	p := &pass{key: key{kind: k, namespaced: true, NamespacedName: types.NamespacedName{Namespace: "team", Name: "a"}}}
	p.object = managed.Object{Unstructured: p.key.empty()}
	p.object.SetName("a")
	p.object.SetUID("new")
	controlledBy := func(namespaced bool, name string) *corev1.Secret {
		owner := metav1.NewControllerRef(&metav1.ObjectMeta{Name: name, UID: "old"}, k.GVK(namespaced))
		return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{OwnerReferences: []metav1.OwnerReference{*owner}}}
	}
	if p.share(&corev1.Secret{}) || p.share(controlledBy(false, "b")) || p.share(controlledBy(true, "a")) {
		t.Error("it has become an owner of somebody else's Secret")
	}
	secret := controlledBy(false, "a")
	if !p.share(secret) || p.share(secret) || len(secret.OwnerReferences) != 2 || metav1.GetControllerOf(secret).UID != "old" {
		t.Errorf("shared, the owners are %v", secret.OwnerReferences)
	}
	if passControl(secret, meta.AsController(meta.TypedReferenceTo(p.object, p.key.gvk()))); len(secret.OwnerReferences) != 1 || !metav1.IsControlledBy(secret, p.object) {
		t.Errorf("handed over, the owners are %v", secret.OwnerReferences)
	}
}

func TestANewcomerWakesTheDeletedObjectThatItGivesWayToOnce(t *testing.T) {
	var woken []key
	c := claims{wake: func(k key) { woken = append(woken, k) }}
	old, newcomer := key{}, key{namespaced: true}
	c.set(old, ownership.Claim{Resource: "r", Tenure: record.Owned, Deleted: true})
	for range 2 {
		c.enter(newcomer, ownership.Claim{Resource: "r"}, ownership.Claim{Resource: "r", Tenure: record.Matched})
	}
	if len(woken) != 1 || woken[0] != old {
		t.Errorf("woken: %v", woken)
	}
}
