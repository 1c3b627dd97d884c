package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// deleteResources deletes the resources' objects all at once, as kubectl does.
func (r *run) deleteResources(ctx context.Context) error {
	return r.deleteWithSecrets(ctx, r.resources)
}

// deleteWithSecrets doesn't rely on a garbage collector for the connection Secrets.
func (r *run) deleteWithSecrets(ctx context.Context, resources []*object) error {
	if err := r.delete(ctx, resources); err != nil {
		return err
	}
	return r.delete(ctx, secretsOf(resources))
}

// delete deletes objects and waits until they are gone. Namespaces go last.
func (r *run) delete(ctx context.Context, objects []*object) error {
	var namespaces, others []*object
	for _, o := range objects {
		if o.want.GetAPIVersion() == "v1" && o.want.GetKind() == "Namespace" {
			namespaces = append(namespaces, o)
			continue
		}
		others = append(others, o)
		if err := r.Kube.Delete(ctx, o.want.DeepCopy()); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("cannot delete %s: %w", o, err)
		}
	}
	if err := r.await(ctx, others, gone); err != nil {
		return err
	}
	for _, o := range namespaces {
		if err := r.deleteNamespace(ctx, o.want.GetName()); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("cannot delete %s: %w", o, err)
		}
	}
	return r.await(ctx, namespaces, gone)
}

// deleteNamespace also does the namespace controller's last step where there is none.
func (r *run) deleteNamespace(ctx context.Context, name string) error {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	if err := r.Kube.Delete(ctx, namespace); err != nil || !r.Disposable {
		return err
	}
	if err := r.Kube.Get(ctx, client.ObjectKeyFromObject(namespace), namespace); err != nil {
		return err
	}
	namespace.Spec.Finalizers = nil
	return r.Kube.SubResource("finalize").Update(ctx, namespace)
}

// cleanUp deletes all that a failed run made. The resources' credentials stay
// for as long as a resource does.
func (r *run) cleanUp(ctx context.Context) error {
	var err error
	if r.released {
		err = r.reclaim(ctx)
	}
	if err := errors.Join(err, r.deleteResources(ctx)); err != nil {
		return err
	}
	return r.delete(ctx, r.support)
}

// reclaim gives each resource an object that will delete it.
func (r *run) reclaim(ctx context.Context) error {
	err := r.await(ctx, r.resources, func(o *object) string {
		if meta.WasDeleted(o.live) {
			return gone(o)
		}
		return ""
	})
	return errors.Join(err, r.apply(ctx, (*object).asImported), r.await(ctx, r.resources, seen))
}
