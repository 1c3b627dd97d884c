package controller

import (
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
	"github.com/providerazure/provider-azure/internal/reconcile/publish"
)

// This file is about an object's counterpart: one of its kind and name in the other
// scope, which is what `xpazure convert` makes of it.

func (k key) isCounterpartOf(other key) bool {
	return k.kind == other.kind && k.Name == other.Name && k.namespaced != other.namespaced
}

// awaitsCounterpart reports whether a deleted object that leaves its resource owns it, and
// has a counterpart to which it may have to hand it. Any other goes with no read of Azure.
func (p *pass) awaitsCounterpart(ctx context.Context) (bool, error) {
	if remembered, _, _ := record.Of(p.object); remembered.Tenure != record.Owned { // A damaged record owns nothing.
		return false, nil
	}
	others, err := p.unsettled.list(ctx, p.key.kind.GVK(!p.key.namespaced), "", p.memory.changed)
	// The provider loses its rights when its package is removed.
	if err != nil && !apierrors.IsForbidden(err) && !ownership.IsToldToKeep(p.object) {
		return false, p.blocked("it is not known whether another object wants the resource: %v. %s", err, ownership.LetGo)
	}
	return slices.ContainsFunc(others, func(o managed.Object) bool { return o.GetName() == p.key.Name }), nil
}

// asDeleting has a request find the resource that its object leaves, as a deletion would.
// Its verdict must not be acted on.
func asDeleting(request *reconcile.Request) {
	meta.RemoveAnnotations(request.Object, managed.OnDelete)
	request.Object.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionAll})
	request.Policy = request.Object.Policy(true)
}

// leave ends a deleted object that awaits a counterpart. It starts no operation.
// The assessment is nil if the pass did not get that far.
func (p *pass) leave(ctx context.Context, a *reconcile.Assessment, cause error) error {
	var err error
	switch {
	case a != nil && a.Presence == locate.Present:
		_, err = p.handOver(ctx, a)
	case cause != nil:
		err = p.blocked("its namesake in the other scope may be about to take the resource over, and that can't be read: %v. %s", cause, ownership.LetGo)
	}
	if err != nil && (isOutdated(err) || !ownership.IsToldToKeep(p.object)) {
		return p.fail(ctx, err)
	}
	return p.release(ctx)
}

// shareOutputs makes the object a second owner of the connection Secret and the ConfigMap that
// it names, while its counterpart controls them. The garbage collector then keeps them. It
// would not wait for the hand-over of a counterpart that is deleted in the foreground.
func (p *pass) shareOutputs(ctx context.Context) error {
	if meta.WasDeleted(p.object) || (p.object.GetCondition(xpv2.TypeSynced).Status == corev1.ConditionTrue && p.object.SyncedIsCurrent()) {
		return nil
	}
	var secretErr, configMapErr error
	if name, wanted := p.object.ConnectionSecret(); wanted {
		if cached, err := p.secret(ctx, name); err == nil { // publishDetails reports any other.
			if secret := cached.DeepCopy(); p.share(secret) {
				_, secretErr = p.Secrets.Client().Secrets(name.Namespace).Update(ctx, secret, metav1.UpdateOptions{})
				p.Secrets.Forget(name)
			}
		}
	}
	if name := publish.Of(p.key.kind, p.object).ConfigMap; name.Name != "" {
		if watched := p.configMaps.Watched(name); watched != nil {
			if configMap := watched.DeepCopy(); p.share(configMap) {
				_, configMapErr = p.configMaps.ConfigMaps(name.Namespace).Update(ctx, configMap, metav1.UpdateOptions{})
			}
		}
	}
	switch {
	case apierrors.IsConflict(secretErr) || apierrors.IsConflict(configMapErr):
		return errOutdated
	case secretErr != nil:
		return failure.New(failure.SecretUnavailable, "cannot become an owner of the Secret of spec.writeConnectionSecretToRef: %v", secretErr)
	case configMapErr != nil:
		return failure.New(failure.ConfigMapUnavailable, "cannot become an owner of the ConfigMap of %s: %v", publish.ConfigMapPath, configMapErr)
	}
	return nil
}

// share adds the object to the owners of what its counterpart controls, and reports whether it has.
func (p *pass) share(o client.Object) bool {
	owner := metav1.GetControllerOfNoCopy(o)
	if owner == nil || owner.Name != p.key.Name || isOwnedBy(o, p.object) ||
		schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind() != p.key.kind.GVK(!p.key.namespaced).GroupKind() {
		return false
	}
	meta.AddOwnerReference(o, meta.AsOwner(meta.TypedReferenceTo(p.object, p.key.gvk())))
	return true
}

func isOwnedBy(o, owner metav1.Object) bool {
	return slices.ContainsFunc(o.GetOwnerReferences(), func(ref metav1.OwnerReference) bool { return ref.UID == owner.GetUID() })
}
