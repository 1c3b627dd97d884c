package providerconfig

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/controller/secrets"
	"github.com/providerazure/provider-azure/internal/model/configuration"
)

// secretGrace is how long a deleted Secret waits for a configuration's deletion
// to follow. It is short, as people rotate a Secret by deleting and creating it.
const secretGrace = 10 * time.Second

// SecretFinalizer holds a Secret that a configuration under a domain reads. Such a
// Secret also has a label of this name, by which a later process finds it.
func SecretFinalizer(domain string) string { return domain + "/credentials" }

// A holder keeps the Secrets that configurations read from going before the
// objects that need them.
type holder struct {
	finalizer string
	resolver  *credentials.Resolver
	store     *secrets.Store
	users     *userSearch
	readers   *secretReaders
	now       func() time.Time
}

// note takes in a configuration, which is nil if it has gone, and returns the
// Secrets that its change concerns.
func (h *holder) note(ref configuration.Ref, config configuration.Config) (concerned []types.NamespacedName) {
	var now reading
	if config != nil && (!meta.WasDeleted(config) || meta.FinalizerExists(config, finalizer)) {
		if secret, ok := h.resolver.SecretIn(ref, config.GetSpec()); ok {
			now = reading{secret: secret, going: meta.WasDeleted(config)}
		}
	}
	before := h.readers.set(ref, now)
	for _, r := range []reading{before, now} {
		if before != now && r != (reading{}) {
			concerned = append(concerned, r.secret)
		}
	}
	return concerned
}

func (h *holder) Reconcile(ctx context.Context, key types.NamespacedName) (reconcile.Result, error) {
	readers := h.readers.of(key)
	again, err := h.reconcile(ctx, key, readers)
	switch {
	case apierrors.IsConflict(err):
		again = settleDelay
	case client.IgnoreNotFound(err) != nil:
		return reconcile.Result{}, fmt.Errorf("cannot look after the finalizer of Secret %q: %w", key, err)
	case again == 0 && len(readers) > 0:
		again = recheck // The store reports no changes without its cache.
	}
	return reconcile.Result{RequeueAfter: again}, nil
}

func (h *holder) reconcile(ctx context.Context, key types.NamespacedName, readers map[configuration.Ref]reading) (again time.Duration, err error) {
	secret, err := h.store.Get(ctx, key)
	if err != nil {
		return 0, err
	}
	switch held, read := meta.FinalizerExists(secret, h.finalizer), len(readers) > 0; {
	case held && read && meta.WasDeleted(secret):
		if again, err = h.stay(ctx, secret, readers); again > 0 || err != nil {
			return again, err
		}
		return 0, h.setHold(ctx, secret, false)
	case held && !read:
		return 0, h.setHold(ctx, secret, false)
	case !held && read && !meta.WasDeleted(secret):
		return 0, h.setHold(ctx, secret, true)
	}
	return 0, nil
}

// stay returns how long a deleted Secret stays before it is looked at again, or 0
// if it may go.
func (h *holder) stay(ctx context.Context, secret *corev1.Secret, readers map[configuration.Ref]reading) (time.Duration, error) {
	if left := secret.DeletionTimestamp.Add(secretGrace).Sub(h.now()); left > 0 {
		return left, nil
	}
	for _, read := range readers {
		if read.going {
			return recheck, nil
		}
	}
	// Nobody can replace a Secret whose namespace is going. The configuration may
	// be the cluster's, or the namespace's deletion may not have reached it yet.
	if going, err := credentials.NamespaceIsGoing(ctx, h.store.Client(), client.ObjectKeyFromObject(secret)); !going {
		return 0, err
	}
	for ref := range readers {
		if !ref.Namespaced {
			continue
		}
		if u, err := h.users.find(ctx, query{config: ref, namespace: secret.Namespace}); u != nil || err != nil {
			return userRecheck, err
		}
	}
	return 0, nil
}

// setHold patches the metadata alone, and only of the version that it was given.
func (h *holder) setHold(ctx context.Context, secret *corev1.Secret, hold bool) error {
	defer h.store.Forget(client.ObjectKeyFromObject(secret))
	edited := secret.ObjectMeta.DeepCopy()
	var label *string
	if hold {
		meta.AddFinalizer(edited, h.finalizer)
		label = new("true")
	} else {
		meta.RemoveFinalizer(edited, h.finalizer)
	}
	patch, err := json.Marshal(map[string]any{"metadata": map[string]any{
		"resourceVersion": secret.ResourceVersion, "finalizers": edited.Finalizers, "labels": map[string]*string{h.finalizer: label},
	}})
	if err == nil {
		_, err = h.store.Client().Secrets(secret.Namespace).Patch(ctx, secret.Name, types.MergePatchType, patch, metav1.PatchOptions{})
	}
	return err
}
