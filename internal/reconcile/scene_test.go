package reconcile_test

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/driver/fake"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/judge"
)

const (
	things = "/subscriptions/s/resourceGroups/g/providers/A.B/things"
	id     = things + "/t"
	other  = things + "/other"
)

// A scene is an object, and what Azure has. JSON is given without its outer braces.
type scene struct {
	declared declare.Option
	// spec adds to forProvider, which has the group and the location.
	spec, init, status string
	policies           []string
	annotations        map[string]string
	// record is nil for an object that has none.
	record  *record.Record
	deleted bool
	// password is what the Secret "s" holds.
	password string
	// changed is the failure of a reference.
	changed error
	// relatives are the objects of the other kinds of its pairs.
	relatives []reconcile.Relative

	// azure is the resource under id, or nil if that is missing.
	azure     *fake.Resource
	elsewhere map[string]fake.Resource
	config    providerconfig.Spec
	recycled  driver.SoftDeleted
	// lag is how long its reads may miss a new resource.
	lag time.Duration
}

func block(members string) values.Block { return kindtest.JSON("{" + members + "}") }

// has returns a resource with the spec's usual values, and more.
func has(members string) *fake.Resource {
	return &fake.Resource{Values: values.Overlay(block(`"name": "t", "resource_group_name": "g", "location": "west", "tier": "Hot"`), block(members))}
}

func in(phase driver.Phase, r *fake.Resource) *fake.Resource {
	r.Provisioning = driver.Provisioning{State: "SomeState", Phase: phase}
	return r
}

// owned is the record of an object that has been in order with more paths set.
func owned(set ...string) *record.Record {
	return &record.Record{Name: "t", Filled: true, ID: id, Tenure: record.Owned, Set: append(set, "location")}
}

func edited(r *record.Record, edit func(*record.Record)) *record.Record {
	edit(r)
	return r
}

// now is when every synctest bubble begins.
var now = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func ago(d time.Duration) string { return now.Add(-d).Format(time.RFC3339) }

func inBubble(t *testing.T, name string, test func(*testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

// A stage is a scene that is set up.
type stage struct {
	*testing.T
	azure      *fake.Driver
	reconciler *reconcile.Reconciler
	request    reconcile.Request
}

func (s scene) stage(t *testing.T, schemas kindtest.Schema) stage {
	t.Helper()
	azure := &fake.Driver{Schemas: schemas, Spec: s.config, SoftDeleted: s.recycled}
	if s.azure != nil {
		azure.Set(id, *s.azure)
	}
	for id, r := range s.elsewhere {
		azure.Set(id, r)
	}
	k := schemas.Sample()
	if s.declared != nil {
		k = schemas.Sample(s.declared)
	}
	k.Family.Lag = s.lag
	o := managed.Object{Unstructured: &unstructured.Unstructured{Object: values.Block{
		"spec":   values.Block{"forProvider": values.Overlay(block(`"resourceGroupName": "g", "location": "west"`), block(s.spec)), "initProvider": block(s.init)},
		"status": values.Block{"atProvider": block(s.status)},
	}}}
	o.SetGroupVersionKind(k.GVK(true))
	o.SetNamespace("team")
	o.SetName("t")
	o.SetUID("uid")
	o.SetGeneration(1)
	if s.record != nil {
		s.record.Put(o)
		meta.SetExternalName(o, s.record.Name)
	}
	meta.AddAnnotations(o, maps.Clone(s.annotations))
	if s.policies != nil {
		values.Set(o.Object, "spec.managementPolicies", values.Copy(block(`"p": ` + values.Format(s.policies))["p"]))
	}
	if s.deleted {
		o.SetDeletionTimestamp(new(metav1.Now()))
	}
	secrets := func(ref kind.SecretRef) (map[string][]byte, error) {
		if s.password == "" {
			return nil, failure.New(failure.SecretUnavailable, "there is no Secret")
		}
		return map[string][]byte{ref.Key: []byte(s.password)}, nil
	}
	relatives := func(context.Context, string, string) ([]reconcile.Relative, error) { return s.relatives, nil }
	return stage{t, azure, &reconcile.Reconciler{Driver: azure}, reconcile.Request{Kind: k, Object: o, Policy: o.Policy(true), Secrets: secrets, Relatives: relatives, Poll: time.Minute, Changed: s.changed}}
}

// assess also checks that an assessment leaves its object, and Azure, alone.
func (s stage) assess() (*reconcile.Assessment, error) {
	s.Helper()
	before := values.Format(s.request.Object.Object)
	conn, _ := s.azure.Connect(driver.Access{})
	a, err := s.reconciler.Assess(s.Context(), conn, s.request)
	if after := values.Format(s.request.Object.Object); after != before {
		s.Errorf("the object has changed to %s", after)
	}
	if writes := s.writes(); writes != nil || (err != nil && a.Action != judge.None) {
		s.Errorf("it has made the calls %q, and has the action %q with the error %v", writes, a.Action, err)
	}
	return a, err
}

func (s stage) writes() (writes []string) {
	for _, call := range s.azure.Calls() {
		if !strings.HasPrefix(call, "read") && !strings.HasPrefix(call, "find") {
			writes = append(writes, call)
		}
	}
	return writes
}

// carryOut does to the object and to Azure what a controller would, and returns the writes.
func (s stage) carryOut(a *reconcile.Assessment) []string {
	o := s.request.Object
	a.Remember(o)
	if a.Show(o); a.Work != nil {
		a.Begin(o)
		a.Finish(o, s.reconciler.Apply(s.Context(), a, func(driver.Progress) {}))
	}
	return s.writes()
}

// An outcome is what a rule says of a scene.
type outcome struct {
	action judge.Action
	// writes are the calls that carry the action out.
	writes string
	// tenure is the one that the object has after that.
	tenure record.Tenure
	reason failure.Reason
	// says is part of the failure, a remark or a change.
	says string
}

type rule struct {
	scene
	want outcome
	// withoutFacts is what happens instead under a driver that knows no facts.
	withoutFacts *outcome
}

func checkRules(t *testing.T, rules map[string]rule) {
	t.Helper()
	kindtest.WithAndWithoutFacts(t, func(t *testing.T, schemas kindtest.Schema) {
		for reason, r := range rules {
			inBubble(t, reason, func(t *testing.T) {
				want := r.want
				if schemas.NoFacts && r.withoutFacts != nil {
					want = *r.withoutFacts
				}
				s := r.stage(t, schemas)
				a, err := s.assess()
				said := fmt.Sprint(err, a.Note, a.Removed, a.Ignored, a.Adoption, a.Changes, a.Unsent(), a.LateInit, a.Vanished)
				got := outcome{action: a.Action, writes: strings.Join(s.carryOut(a), ", "), says: want.says}
				remembered, _, _ := record.Of(s.request.Object)
				if got.tenure = remembered.Tenure; err != nil {
					got.reason = failure.From(err).Reason
				}
				if !strings.Contains(said, want.says) || (r.password != "" && strings.Contains(said, r.password)) {
					got.says = said
				}
				if got != want {
					t.Errorf("\n got %+v\nwant %+v\nit says %s", got, want, said)
				}
			})
		}
	})
}
