package controller

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/reconcile/desire"
)

// secret reads a Secret, and has the object assessed again when that changes.
func (p *pass) secret(ctx context.Context, name types.NamespacedName) (*corev1.Secret, error) {
	p.memory.noteSecret(name, "")
	secret, err := p.Secrets.Get(ctx, name)
	if err == nil {
		p.memory.noteSecret(name, secret.ResourceVersion)
	}
	return secret, err
}

func (p *pass) secretReader(ctx context.Context, of managed.Object) kind.SecretReader {
	return func(ref kind.SecretRef) (map[string][]byte, error) {
		name := of.Secret(ref.Namespace, ref.Name)
		secret, err := p.secret(ctx, name)
		switch {
		case apierrors.IsNotFound(err):
			return nil, failure.New(failure.SecretUnavailable, "Secret %q does not exist", name)
		case err != nil:
			return nil, failure.New(failure.SecretUnavailable, "cannot read Secret %q: %v", name, err)
		}
		if _, ok := secret.Data[ref.Key]; !ok && ref.Key != "" {
			return nil, failure.New(failure.SecretUnavailable, "Secret %q has no key %q", name, ref.Key)
		}
		return secret.Data, nil
	}
}

// storePassword overwrites none but the one that it is to replace. The Secret gets no owner, as the resource
// may outlive its object.
func (p *pass) storePassword(ctx context.Context, password *desire.Password) error {
	if password == nil {
		return nil
	}
	name := p.object.Secret(password.Namespace, password.Name)
	defer p.Secrets.Forget(name)
	client := p.Secrets.Client().Secrets(name.Namespace)
	data := password.Data()
	secret, err := client.Get(ctx, name.Name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err) && password.Replaces != "":
		return errOutdated
	case apierrors.IsNotFound(err):
		secret, err = client.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name.Name}, Data: data}, metav1.CreateOptions{})
	case err != nil:
	case string(secret.Data[password.Key]) != password.Replaces:
		return errOutdated
	default:
		secret.Data = withDetails(secret.Data, data)
		secret, err = client.Update(ctx, secret, metav1.UpdateOptions{})
	}
	if err != nil {
		return failure.New(failure.SecretUnavailable, "cannot write the generated password to Secret %q: %v", name, err)
	}
	p.memory.noteSecret(name, secret.ResourceVersion)
	return nil
}
