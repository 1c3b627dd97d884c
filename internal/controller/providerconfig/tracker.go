package providerconfig

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
)

const (
	// recordTrust is how long a record is taken to be there, and so how long one
	// that somebody deleted stays missing.
	recordTrust = time.Hour
	// usageFinalizer is on the records of providers with a newer crossplane-runtime.
	// We add none, as nothing would remove it after a return to an older one.
	usageFinalizer = "finalizer.providerconfigusage.crossplane.io"
)

// A Tracker records which configuration each object uses, in the records that
// crossplane-runtime keeps. It is safe for concurrent use.
type Tracker struct {
	kube     client.Client
	recorded *cache.Expiring // object UID to configuration.Ref
}

// NewTracker returns a Tracker. It reads rarely, so kube need not cache usages.
func NewTracker(kube client.Client) *Tracker {
	return &Tracker{kube: kube, recorded: cache.NewExpiring()}
}

// Track records that obj uses a configuration. It makes no request if it has
// recorded the same lately, and no write if the record is right.
func (t *Tracker) Track(ctx context.Context, obj *unstructured.Unstructured, ref configuration.Ref) error {
	ref = ref.Canonical()
	if recorded, _ := t.recorded.Get(obj.GetUID()); recorded == ref {
		return nil
	}
	if _, err := ref.NewConfig(); err != nil {
		return err
	}
	// A failed write may still have landed.
	t.recorded.Delete(obj.GetUID())

	err := t.record(ctx, obj, ref)
	// A namespace that is going takes no new record, and waits for obj to go.
	if err != nil && !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return fmt.Errorf("cannot record the use of %s: %w", ref, err)
	}
	t.recorded.Set(obj.GetUID(), ref, recordTrust)
	return nil
}

func (t *Tracker) record(ctx context.Context, obj *unstructured.Unstructured, ref configuration.Ref) error {
	fill := func(usage client.Object) client.Object {
		if configOf(usage, ref.Domain) != ref || !metav1.IsControlledBy(usage, obj) {
			usage.SetLabels(usageLabels(ref))
			usage.SetOwnerReferences([]metav1.OwnerReference{meta.AsController(meta.TypedReferenceTo(obj, obj.GroupVersionKind()))})
			setReferences(usage, ref, xpv2.TypedReference{APIVersion: obj.GetAPIVersion(), Kind: obj.GetKind(), Name: obj.GetName()})
		}
		return usage
	}
	// An object that has at most waited in line will hardly have one.
	synced := managed.Object{Unstructured: obj}.GetCondition(xpv2.TypeSynced)
	if synced.Status == corev1.ConditionUnknown && !failure.Reason(synced.Reason).Waits() && len(obj.GetFinalizers()) == 0 {
		if err := t.kube.Create(ctx, fill(usageOf(obj, ref))); !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	usage := usageOf(obj, ref)
	_, err := controllerutil.CreateOrUpdate(ctx, t.kube, usage, func() error {
		fill(usage)
		return nil
	})
	return err
}

// Release deletes obj's records, if it has any.
func (t *Tracker) Release(ctx context.Context, obj *unstructured.Unstructured) (err error) {
	t.recorded.Delete(obj.GetUID())
	for _, ref := range (managed.Object{Unstructured: obj}).Config().Candidates() {
		err = cmp.Or(t.release(ctx, usageOf(obj, ref)), err)
	}
	return err
}

func (t *Tracker) release(ctx context.Context, usage client.Object) error {
	if err := t.kube.Get(ctx, client.ObjectKeyFromObject(usage), usage); err != nil {
		return client.IgnoreNotFound(err)
	}
	return cmp.Or(freeUsage(ctx, t.kube, usage), deleteUsage(ctx, t.kube, usage))
}

// freeUsage removes usageFinalizer, and leaves its argument as it is.
func freeUsage(ctx context.Context, kube client.Writer, usage client.Object) error {
	if !meta.FinalizerExists(usage, usageFinalizer) {
		return nil
	}
	freed := usage.DeepCopyObject().(client.Object) // A copy has its original's type.
	meta.RemoveFinalizer(freed, usageFinalizer)
	if err := kube.Patch(ctx, freed, client.MergeFromWithOptions(usage, client.MergeFromWithOptimisticLock{})); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("cannot remove the finalizer of the ProviderConfigUsage %q: %w", usage.GetName(), err)
	}
	return nil
}

// deleteUsage leaves the record to the garbage collector where the provider may
// not delete it, as under the role that Crossplane grants.
func deleteUsage(ctx context.Context, kube client.Writer, usage client.Object) error {
	if err := kube.Delete(ctx, usage); client.IgnoreNotFound(err) != nil && !apierrors.IsForbidden(err) {
		return fmt.Errorf("cannot delete the ProviderConfigUsage %q: %w", usage.GetName(), err)
	}
	return nil
}

func usageOf(obj client.Object, config configuration.Ref) client.Object {
	usage, _ := newUsage(config)
	usage.SetNamespace(obj.GetNamespace())
	usage.SetName(string(obj.GetUID()))
	return usage
}

func usageLabels(ref configuration.Ref) map[string]string {
	labels := map[string]string{}
	// A name may be too long for a label. Counting does not depend on it.
	if len(validation.IsValidLabelValue(ref.Name)) == 0 {
		labels[xpv2.LabelKeyProviderName] = ref.Name
	}
	if ref.Namespaced {
		labels[xpv2.LabelKeyProviderKind] = ref.Kind
	}
	return labels
}
