package metrics

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
)

var accounts = schema.GroupVersionKind{Group: "storage.azure.m.upbound.io", Version: "v1beta1", Kind: "Account"}

func account(namespace string, conditions ...xpv2.Condition) managed.Object {
	o := managed.Object{Unstructured: &unstructured.Unstructured{}}
	o.SetGroupVersionKind(accounts)
	o.SetNamespace(namespace)
	o.SetName("logs")
	o.SetCreationTimestamp(metav1.Now())
	o.SetConditions(conditions...)
	return o
}

func failed(reason failure.Reason) xpv2.Condition {
	return xpv2.Condition{Type: xpv2.TypeSynced, Status: corev1.ConditionFalse, Reason: xpv2.ConditionReason(reason)}
}

// expect compares each metric's total over all its series. A histogram's is the
// sum of what it observed.
func expect(t *testing.T, registry *prometheus.Registry, want map[string]float64) {
	t.Helper()
	families, err := registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]float64{}
	for _, family := range families {
		for _, m := range family.GetMetric() {
			got[family.GetName()] += m.GetGauge().GetValue() + m.GetCounter().GetValue() + m.GetHistogram().GetSampleSum()
		}
	}
	for name, total := range want {
		if got[name] != total {
			t.Errorf("%s is %v, want %v", name, got[name], total)
		}
	}
}

func TestGaugesCountTheLatestStates(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	registry := prometheus.NewPedanticRegistry()
	r := New(registry)
	const exists, ready, synced = "crossplane_managed_resource_exists", "crossplane_managed_resource_ready", "crossplane_managed_resource_synced"
	const unsynced, stalled = "provider_azure_unsynced_objects", "provider_azure_stalled_objects"
	states := []struct {
		conditions []xpv2.Condition
		counts     []string
	}{
		{nil, nil}, // Gone.
		{[]xpv2.Condition{xpv2.Creating()}, []string{exists}},
		{[]xpv2.Condition{xpv2.Available(), xpv2.ReconcileSuccess()}, []string{exists, ready, synced}},
		{[]xpv2.Condition{xpv2.Available(), failed(failure.Throttled)}, []string{exists, ready, unsynced}},
		{[]xpv2.Condition{xpv2.Unavailable(), failed(failure.InvalidSpec)}, []string{exists, unsynced, stalled}},
	}
	latest := map[string][]string{}
	for range 300 {
		s := states[random.IntN(len(states))]
		o := account(fmt.Sprint("team", random.IntN(5)), s.conditions...)
		if latest[o.GetNamespace()] = s.counts; s.counts == nil {
			r.Gone(accounts, keyOf(o))
		} else {
			r.Reconciled(o)
		}
		want := map[string]float64{exists: 0, ready: 0, synced: 0, unsynced: 0, stalled: 0}
		for _, counts := range latest {
			for _, name := range counts {
				want[name]++
			}
		}
		expect(t, registry, want)
	}
}

func TestTimings(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		old, underWay := account("old", xpv2.Available()), account("under-way", xpv2.Creating())
		time.Sleep(100 * time.Second)
		registry := prometheus.NewPedanticRegistry()
		r := New(registry)
		o := account("new", xpv2.Creating())
		after := func(seconds int, conditions ...xpv2.Condition) {
			time.Sleep(time.Duration(seconds) * time.Second)
			for _, each := range []managed.Object{o, old, underWay} {
				r.Reconciled(each)
				each.SetConditions(conditions...)
				r.Reconciled(each)
			}
		}
		after(2)
		after(28, xpv2.Available(), xpv2.ReconcileSuccess())
		after(10, xpv2.Unavailable())
		after(10, xpv2.Available())

		time.Sleep(7 * time.Second)
		r.Drifted(o)
		o.SetDeletionTimestamp(new(metav1.Now()))
		time.Sleep(9 * time.Second)
		r.Deleted(o)
		r.Polled(accounts, 4*time.Second)
		r.Polled(accounts, -time.Second)
		r.Call("read", 3*time.Second)

		expect(t, registry, map[string]float64{
			"crossplane_managed_resource_first_time_to_reconcile_seconds": 2,
			"crossplane_managed_resource_first_time_to_readiness_seconds": 30 + 130,
			"upjet_resource_ttr":                           30 + 130,
			"crossplane_managed_resource_drift_seconds":    7,
			"provider_azure_drift_total":                   1,
			"crossplane_managed_resource_deletion_seconds": 9,
			"upjet_resource_deletion_seconds":              9,
			"provider_azure_poll_stretch_seconds":          4,
			"upjet_resource_reconcile_delay_seconds":       4,
			"upjet_resource_ext_api_duration":              3,
		})
	})
}
