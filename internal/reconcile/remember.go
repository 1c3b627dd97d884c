package reconcile

import (
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// Migrate stores in an object what follows from an earlier record or from its
// status, and reports whether there was any. The first failure that is shown would
// overwrite the evidence.
func Migrate(k *kind.Kind, o managed.Object, policy managed.Policy) bool {
	m, _ := ownership.Recall(k, o, policy) // Assess reports a damaged record.
	if !m.Migrated || m.Former != nil {
		return false
	}
	if put(o, m.Record); m.Tenure != record.Seen && !meta.WasDeleted(o) {
		meta.AddFinalizer(o, managed.Finalizer)
	}
	return true
}

// put stores a record, and the external name that it is about.
func put(o managed.Object, r record.Record) {
	if r.Put(o); r.Name != "" {
		meta.SetExternalName(o, r.Name)
	}
}

// Remember stores in an object what the assessment has learnt. An object that may
// write is given an external name only once the resource is its own.
func (a *Assessment) Remember(o managed.Object) {
	if a.Presence == Unknown {
		return
	}
	r := a.Record
	if a.Refused() {
		r = r.WithoutResource()
		r.Obstacle = a.recalled.Obstacle
	}
	if a.writes() && r.Tenure == record.Seen && r.Filled {
		r.Name = strings.TrimSpace(meta.GetExternalName(o))
		r.Filled = r.Name != "" && a.recalled.Filled
	}
	put(o, r)
	if len(a.LateInit) > 0 && !a.Refused() {
		values.Set(o.Object, "spec.forProvider", withLate(o.ForProvider(), a.LateInit))
	}
}

// Show brings an object's status.atProvider up to date. A read that failed
// erases nothing that was known of the same resource.
func (a *Assessment) Show(o managed.Object) {
	switch {
	case a.Status != nil && !a.Refused():
		o.SetAtProvider(a.Status)
	case a.Presence == Missing && a.rotationStep == noStep, a.Refused(), a.Presence == Present && a.known == nil:
		unstructured.RemoveNestedField(o.Object, "status", "atProvider")
	}
}

func withLate(spec, late map[string]any) map[string]any {
	if spec == nil {
		return late
	}
	for name, v := range late {
		if inner, ok := v.(map[string]any); ok {
			set, _ := spec[name].(map[string]any)
			v = withLate(set, inner)
		}
		spec[name] = v
	}
	return spec
}

// Begin marks the operation in an object, which must be saved before Apply: a
// process that takes over finds the resource by it.
func (a *Assessment) Begin(o managed.Object) {
	if a.Action == Create {
		meta.SetExternalCreatePending(o, time.Now())
	}
	put(o, a.underWay())
}

// underWay is the record of an operation that may have reached Azure, and has not succeeded.
func (a *Assessment) underWay() record.Record {
	r := a.Record
	switch a.Action {
	case Create:
		r = a.inOrder
		r.Creating = true
	case Update:
		added := slices.DeleteFunc(slices.Clone(a.inOrder.Set), func(path string) bool { return slices.Contains(r.Set, path) })
		r.Updating, r.Tried, r.Secrets = true, diff.Tried(r.Tried).With(added, a.observedInPublic()), r.SecretsWhileSending(a.inOrder.Secrets)
		if a.beginsRotation() {
			r.Rotation = a.plannedRotation()
		}
	}
	return r
}

// Finish stores in an object how its operation ended.
func (a *Assessment) Finish(o managed.Object, out Outcome) {
	if name := strings.TrimSpace(meta.GetExternalName(o)); a.Action == Delete || (name != "" && name != a.ExternalName) {
		return // Meanwhile the object has been pointed at another resource.
	}
	r := a.Record
	switch {
	case a.resubmit:
		return // The next reads show how it ends.
	case out.Err == nil:
		r = a.inOrder
		r.Repairs = r.Repairs.Accepted(a.differences, time.Now(), a.Poll)
		r.Rotation = a.underWay().Rotation // It ends when a read finds no stand-in.
	case out.wrote:
		r = a.underWay()
	case out.obstacle != "":
		r.Obstacle = a.obstacleAt(out.obstacle)
	}
	if out.ID != "" && (out.wrote || out.Err == nil) {
		r.ID = out.ID
	}
	if a.Action == Create {
		if out.Err != nil {
			meta.SetExternalCreateFailed(o, time.Now())
		} else {
			meta.SetExternalCreateSucceeded(o, time.Now())
		}
	}
	// An update can give a vault's secret or certificate a new version, and so a new ID.
	if a.namedByID() && out.Err == nil && (a.Action == Create || a.Kind.Declared.Identity.Short != nil) {
		r = renamed(r, a.Kind.ExternalName(r.ID))
	}
	put(o, r)
}
