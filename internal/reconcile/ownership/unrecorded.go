package ownership

import (
	"cmp"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/inherit"
)

// TypeOwnership is the condition that shows an object's tenure. It outlasts a
// `kubectl replace`, which drops the record.
const TypeOwnership xpv2.ConditionType = "Ownership"

var conditions = map[record.Tenure]xpv2.Condition{
	record.Owned:   {Type: TypeOwnership, Status: corev1.ConditionTrue, Reason: "Owned"},
	record.Matched: {Type: TypeOwnership, Status: corev1.ConditionFalse, Reason: "Matched"},
	record.Seen:    {Type: TypeOwnership, Status: corev1.ConditionFalse, Reason: "Observed"},
}

// Condition returns the condition that shows a tenure.
func Condition(t record.Tenure) xpv2.Condition { return conditions[t] }

// shownTenure is the inverse of Condition.
func shownTenure(o managed.Object) (t record.Tenure, shown bool) {
	reason := o.GetCondition(TypeOwnership).Reason
	for t, c := range conditions {
		if c.Reason == reason {
			return t, true
		}
	}
	return record.Seen, false
}

// fromFormat1 completes a record whose ID may merely have been seen. It has paths
// only once the object has begun a create, or been in sync while allowed to update.
func fromFormat1(k *kind.Kind, o managed.Object, r record.Record, writes bool) Memory {
	if len(r.Set) > 0 || r.Creating || (r.ID != "" && writes && isSynced(o)) {
		r.Tenure = record.Owned
	}
	r.Filled = r.Name != "" && looksFilled(k, o, r.Name, o.GetName()) && !o.Written().HasExternalName()
	restored := o.GetCondition(xpv2.TypeSynced).Reason == ""
	return Memory{Record: r, Restored: restored, Migrated: !restored}
}

// fromStatus is for an object with no record: a new one, one that was replaced,
// or one that provider-upjet-azure has left.
func fromStatus(k *kind.Kind, o managed.Object, name string, writes bool) Memory {
	seen := values.String(o.AtProvider(), "id")
	finalized := meta.FinalizerExists(o, managed.Finalizer)
	m := Memory{Record: record.Record{Name: name}, Migrated: finalized || seen != ""}
	if !m.Migrated {
		return m
	}
	m.Filled = finalized && name != "" && looksFilled(k, o, name, o.GetName()) && !o.Written().HasExternalName()
	legacy := inherit.From(k, o, writes)
	m.Late, m.LateDone = legacy.Late, finalized
	if former := k.Declared.Identity.Former; seen != "" && k.Fits(seen) && (former == nil || !former.MatchString(seen)) {
		if name != "" && !denotes(k, name, seen) {
			m.Former = &record.Record{ID: seen}
			return m
		}
		if m.ID = seen; name == "" {
			m.Name, m.Filled = cmp.Or(k.NameOf(seen), o.GetName()), true
		}
	}
	tenure, shown := shownTenure(o)
	if !shown {
		m.Tenure, m.Creating, m.Inherited = legacy.Tenure, legacy.Creating && m.Name == "", legacy.SentSecrets
	} else if seen != "" {
		m.Tenure = tenure
	}
	return m
}

// isSynced reports whether the object was in sync with the spec and the policies that it has now.
func isSynced(o managed.Object) bool {
	return o.GetCondition(xpv2.TypeSynced).Status == corev1.ConditionTrue && o.SyncedIsCurrent()
}
