package controller

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	namespacedv1beta1 "github.com/providerazure/provider-azure/apis/namespaced/v1beta1"
	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
)

// configure edits the configuration "default", and tells the controller as its watch would.
func (r *rig) configure(spec providerconfig.Spec) {
	r.Helper()
	old := &namespacedv1beta1.ClusterProviderConfig{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
	if r.kube.Get(r.Context(), r.get("a").Config().Key(), old) != nil {
		r.must(r.kube.Create(r.Context(), old))
	}
	config := old.DeepCopy()
	config.Spec, config.Generation, r.azure.Spec = spec, old.Generation+1, spec
	r.must(r.kube.Update(r.Context(), config))
	for _, w := range r.controller.configWatches() {
		if w.gvk.Kind == providerconfig.KindClusterProviderConfig {
			w.changed(old, config)
		}
	}
	synctest.Wait()
}

func (r *rig) dryRun(name string) string { return string(r.get(name).GetCondition(typeDryRun).Reason) }

func TestAnEditOfAConfigurationReachesItsObjectsAtOnce(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		r.add("a", "default")
		r.add("b", "other")
		r.during(0)
		r.configure(providerconfig.Spec{DefaultTags: map[string]string{"env": "prod"}, IgnoreChanges: []string{"note, tags.owner", "ofAnotherKind"}})
		r.expect("new default tags", r.during(0), "read a, update a, read a")
		r.expect("the ignored fields", r.get("a").GetCondition(managed.TypeChangesIgnored).Message, "note")
	})
}

func TestAnObjectThatLosesAccessWaitsForIt(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		r.add("a", "default")
		r.during(0)
		r.configure(providerconfig.Spec{AllowedNamespaces: []string{"platform"}})
		r.expect("Synced", r.synced("a"), string(failure.NotAllowed))
		r.remove("a")
		r.expect("without access", r.during(3*testPoll), "")
		r.configure(providerconfig.Spec{AllowedNamespaces: []string{"te*"}})
		r.expect("with it", r.during(0), "read a, delete a")
	})
}

func TestADryRunWritesNothingUntilItEnds(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		r.add("a", "default")
		r.during(0)
		r.configure(providerconfig.Spec{DryRun: true})
		r.expect("in order", r.dryRun("a")+" "+r.synced("a")+" "+r.during(0), "NoChange "+success+" read a")
		r.set("a", "spec.forProvider.note", "mine")
		writes := r.writes.Load()
		r.expect("edited", r.dryRun("a")+" "+r.synced("a")+" "+r.during(2*testPoll), "WouldUpdate DryRun read a, read a, read a")
		if r.writes.Load() != writes {
			r.Error("its polls wrote to the object")
		}
		r.configure(providerconfig.Spec{})
		r.expect("afterwards", r.dryRun("a")+r.during(0), "read a, update a, read a")

		r.configure(providerconfig.Spec{DryRun: true})
		r.remove("a")
		writes = r.writes.Load()
		r.expect("deleted", r.dryRun("a")+" "+r.during(testPoll), "WouldDelete read a, read a, read a")
		if r.writes.Load() != writes {
			r.Error("the polls of a deleted object wrote to it")
		}
	})
}

func TestAFreezeDuringAReadStopsItsWrite(t *testing.T) {
	slow := func(context.Context, string, func(driver.Progress)) error {
		time.Sleep(time.Second)
		return nil
	}
	inRig(t, slow, func(r *rig) {
		r.add("a", "default")
		r.configure(providerconfig.Spec{DryRun: true})
		r.expect("the calls", r.during(time.Minute), "read a, read a")
		r.expect("DryRun", r.dryRun("a"), "WouldCreate")
	})
}

func TestAProviderThatStartsADryRunReportsAtOnce(t *testing.T) {
	inRig(t, nil, func(r *rig) {
		r.add("a", "default")
		r.during(0)
		for _, want := range []string{"NoChange", ""} {
			r.stop()
			r.dry = want != ""
			r.start()
			r.expect("at the start", r.during(0), "read a")
			r.expect("DryRun", r.dryRun("a"), want)
		}
	})
}
