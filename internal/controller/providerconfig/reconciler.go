package providerconfig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpconfig "github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/providerconfig"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/family"
)

// Reasons for which a configuration is not Ready.
const (
	// ReasonInvalidCredentials means that they are missing or malformed.
	ReasonInvalidCredentials xpv2.ConditionReason = "InvalidCredentials"
	// ReasonNotAllowed means that a namespace asks for more than it may have.
	ReasonNotAllowed xpv2.ConditionReason = "NotAllowed"
	// ReasonServiceAccountUnavailable means that Kubernetes gives no token of the ServiceAccount.
	ReasonServiceAccountUnavailable xpv2.ConditionReason = "ServiceAccountUnavailable"
	// ReasonSignInFailed means that the token endpoint refused or was not reached.
	ReasonSignInFailed xpv2.ConditionReason = "SignInFailed"
)

const (
	// finalizer is crossplane-runtime's, so that either provider can take over
	// from the other.
	finalizer = "in-use.crossplane.io"
	// recheck catches what no watch reports: files, tokens that cannot be
	// renewed, and users that went without their record. It costs no request
	// while a token is fresh.
	recheck = 15 * time.Second
	// userRecheck is for a deletion that waits for a user with no record to watch.
	userRecheck = 3 * time.Second
)

// A reconciler takes the place of crossplane-runtime's, which writes on every
// pass, lets a configuration go on the word of a cache, and waits for ever on a
// record whose object is gone.
type reconciler struct {
	kube     client.Client
	live     client.Reader
	resolver *credentials.Resolver
	log      logging.Logger
	users    *userSearch
}

func (r *reconciler) Reconcile(ctx context.Context, ref configuration.Ref) (reconcile.Result, error) {
	config, err := ref.NewConfig()
	if err != nil {
		return reconcile.Result{}, reconcile.TerminalError(err)
	}
	usages, err := listUsages(ctx, r.kube, ref)
	if err != nil {
		return reconcile.Result{}, err
	}
	// A record may outlive its configuration.
	var unfreed error
	for _, usage := range usages {
		if meta.WasDeleted(usage) {
			unfreed = cmp.Or(freeUsage(ctx, r.kube, usage), unfreed)
		}
	}
	var again time.Duration
	if err = r.kube.Get(ctx, ref.Key(), config); err == nil {
		again, err = r.reconcile(ctx, ref, config, usages)
	}
	switch err = cmp.Or(client.IgnoreNotFound(err), unfreed); {
	case apierrors.IsConflict(err): // The newer version is on its way.
		again = recheck
	case err != nil:
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: again}, nil
}

// reconcile returns when to look again, or 0 for a configuration that it has let go.
func (r *reconciler) reconcile(ctx context.Context, ref configuration.Ref, config configuration.Config, usages []client.Object) (time.Duration, error) {
	if !meta.WasDeleted(config) {
		refused := r.setFinalizer(ctx, config, controllerutil.AddFinalizer)
		return recheck, cmp.Or(r.report(ctx, ref, config, len(usages)), refused)
	}
	if !meta.FinalizerExists(config, finalizer) {
		return 0, nil
	}
	usages, err := r.blockers(ctx, ref, usages)
	if err != nil {
		return 0, err
	}
	if len(usages) > 0 {
		return recheck, r.report(ctx, ref, config, len(usages), waitsFor(userOf(usages[0]), len(usages)-1))
	}
	switch u, err := r.users.find(ctx, query{config: ref, namespace: ref.Namespace}); {
	case err != nil:
		unknown := xpconfig.Terminating().WithMessage("deletion waits until it is known that no object uses the configuration: " + err.Error())
		return recheck, r.report(ctx, ref, config, 0, unknown)
	case u != nil:
		return userRecheck, r.report(ctx, ref, config, 1, waitsFor(*u, 0))
	}
	return 0, r.setFinalizer(ctx, config, controllerutil.RemoveFinalizer)
}

// report checks the credentials, and writes the status if it has changed.
func (r *reconciler) report(ctx context.Context, ref configuration.Ref, config configuration.Config, users int, more ...xpv2.Condition) error {
	status := config.GetStatus()
	before := status.DeepCopy()
	status.Users, status.ObservedGeneration = int64(users), config.GetGeneration()
	status.SetConditions(r.readiness(ctx, ref).WithObservedGeneration(config.GetGeneration()))
	status.SetConditions(more...)
	if equality.Semantic.DeepEqual(before, status) {
		return nil
	}
	if ready := status.GetCondition(xpv2.TypeReady); !ready.Equal(before.GetCondition(xpv2.TypeReady)) {
		r.log.Info("Checked credentials", "config", ref.String(), "reason", ready.Reason, "message", ready.Message)
	}
	if err := r.kube.Status().Update(ctx, config); err != nil {
		return fmt.Errorf("cannot update the status of %s: %w", ref, err)
	}
	return nil
}

// setFinalizer patches the metadata alone, which leaves the spec as its author
// spelt it.
func (r *reconciler) setFinalizer(ctx context.Context, config client.Object, edit func(client.Object, string) bool) error {
	patch := client.MergeFromWithOptions(config.DeepCopyObject().(client.Object), client.MergeFromWithOptimisticLock{}) // A copy has its original's type.
	if !edit(config, finalizer) {
		return nil
	}
	if err := r.kube.Patch(ctx, config, patch); err != nil {
		return fmt.Errorf("cannot update the finalizer of %q: %w", config.GetName(), err)
	}
	return nil
}

func (r *reconciler) readiness(ctx context.Context, ref configuration.Ref) xpv2.Condition {
	err := r.resolver.Check(ctx, ref)
	if err == nil {
		return xpv2.Available()
	}
	condition := xpv2.Unavailable().WithMessage(err.Error())
	switch {
	case errors.Is(err, credentials.ErrNotAllowed):
		condition.Reason = ReasonNotAllowed
	case errors.Is(err, credentials.ErrServiceAccount):
		condition.Reason = ReasonServiceAccountUnavailable
	case errors.Is(err, credentials.ErrSignIn):
		condition.Reason = ReasonSignInFailed
	default:
		condition.Reason = ReasonInvalidCredentials
	}
	return condition
}

// userOf returns the object of a usage record that has an owner.
func userOf(usage client.Object) user {
	owner := metav1.GetControllerOf(usage)
	return user{kind: schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind), key: client.ObjectKey{Namespace: usage.GetNamespace(), Name: owner.Name}}
}

func waitsFor(first user, others int) xpv2.Condition {
	message := "deletion waits for " + first.String()
	if others > 0 {
		message += fmt.Sprintf(" and %d more; kubectl get providerconfigusages lists them", others)
	}
	return xpconfig.Terminating().WithMessage(message)
}

// blockers returns the usages that keep a configuration from going, of which
// the first is known to have its object. Only the API server itself is trusted
// to say that there is none.
func (r *reconciler) blockers(ctx context.Context, ref configuration.Ref, cached []client.Object) ([]client.Object, error) {
	usages, err := r.dropStale(ctx, ref, cached)
	if err != nil || len(usages) > 0 {
		return usages, err
	}
	if usages, err = listUsages(ctx, r.live, ref); err != nil {
		return nil, err
	}
	return r.dropStale(ctx, ref, usages)
}

// dropStale deletes usages up to the first whose object exists, and returns
// those from there on.
func (r *reconciler) dropStale(ctx context.Context, ref configuration.Ref, usages []client.Object) ([]client.Object, error) {
	for i, usage := range usages {
		if r.hasUser(ctx, usage) && r.stillLends(ctx, ref, usage) {
			return usages[i:], nil
		}
		if err := deleteUsage(ctx, r.kube, usage); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// stillLends reports false for the record of an object that has since got a configuration of its own kind.
func (r *reconciler) stillLends(ctx context.Context, ref configuration.Ref, usage client.Object) bool {
	_, domain, _ := family.Split(userOf(usage).kind.Group)
	return domain != family.EntraDomain || r.users.leadsTo(ctx, ref.In(domain), ref)
}

// hasUser reports false only if a usage's object is certainly gone or finished.
// A record with no owner comes from a restored backup, and its object makes a new one.
func (r *reconciler) hasUser(ctx context.Context, usage client.Object) bool {
	owner := metav1.GetControllerOf(usage)
	if owner == nil {
		return false
	}
	user := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: owner.APIVersion, Kind: owner.Kind}}
	// The version that the record names may no longer be served.
	mapping, err := r.kube.RESTMapper().RESTMapping(user.GroupVersionKind().GroupKind())
	if err == nil {
		user.SetGroupVersionKind(mapping.GroupVersionKind)
		err = r.live.Get(ctx, client.ObjectKey{Namespace: usage.GetNamespace(), Name: owner.Name}, user)
	}
	if err != nil {
		return !apierrors.IsNotFound(err) && !apimeta.IsNoMatchError(err)
	}
	return user.UID == owner.UID && !isFinished(user)
}
