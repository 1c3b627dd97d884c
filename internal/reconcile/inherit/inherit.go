// Package inherit is all that is known about the objects that provider-upjet-azure
// leaves behind. It has its say once, when such an object gets its first record.
package inherit

import (
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

// typeLastAsync is where provider-upjet-azure shows how its last write ended.
const typeLastAsync xpv2.ConditionType = "LastAsyncOperation"

// A Legacy is what the other provider's traces in an object say.
type Legacy struct {
	// Tenure is Owned if it created the resource, or had it in sync.
	Tenure record.Tenure
	// Creating says that it was interrupted in a create whose ID only it knew.
	Creating bool
	// SentSecrets says that it has given Azure the spec's sensitive values.
	SentSecrets bool
	// Late are the values that it copied into the spec.
	Late diff.Late
}

// From reads the traces in an object that has no record.
func From(k *kind.Kind, o managed.Object, writes bool) (l Legacy) {
	observed := values.String(o.AtProvider(), "id") != ""
	if created(o) || (observed && writes && wasInSync(o)) {
		l.Tenure, l.Creating = record.Owned, k.NamedByID() && meta.ExternalCreateIncomplete(o)
	}
	if meta.FinalizerExists(o, managed.Finalizer) {
		l.Late, l.SentSecrets = lateOf(k, o), observed || l.Tenure == record.Owned
	}
	return l
}

// DropConditions removes those that only the other provider would ever change.
func DropConditions(o managed.Object) { o.RemoveConditions(typeLastAsync, "AsyncOperation") }

// created reports whether another provider began a create that was not refused.
// Annotations that are older than an object with no status came with a copy.
func created(o managed.Object) bool {
	begun := meta.GetExternalCreatePending(o)
	if succeeded := meta.GetExternalCreateSucceeded(o); succeeded.After(begun) {
		begun = succeeded
	}
	copied := o.GetCondition(xpv2.TypeSynced).Reason == "" && begun.Before(o.GetCreationTimestamp().Time)
	failed := meta.GetExternalCreateFailed(o)
	refused := (!failed.IsZero() && !failed.Before(begun)) || o.GetCondition(typeLastAsync).Reason == "AsyncCreateFailure"
	return !begun.IsZero() && !copied && !refused
}

// wasInSync reports whether Azure had the present spec. Objects are often paused
// for a takeover, and lose their configurations in the middle of it.
func wasInSync(o managed.Object) bool {
	synced, ready := o.GetCondition(xpv2.TypeSynced), o.GetCondition(xpv2.TypeReady)
	excused := synced.Reason == xpv2.ReasonReconcilePaused || strings.HasPrefix(synced.Message, "connect failed")
	return (synced.Status == corev1.ConditionTrue || excused) && o.SyncedIsCurrent() &&
		(ready.Status == corev1.ConditionTrue || ready.Reason == xpv2.ReasonDeleting) &&
		o.GetCondition(typeLastAsync).Status != corev1.ConditionFalse
}
