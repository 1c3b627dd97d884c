package controller

import (
	"bytes"
	"context"
	"fmt"
	"maps"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerazure/provider-azure/internal/engine"
	"github.com/providerazure/provider-azure/internal/failure"
	"github.com/providerazure/provider-azure/internal/kind"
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

func (p *pass) secretReader(ctx context.Context) kind.SecretReader {
	return func(ref kind.SecretRef) (map[string][]byte, error) {
		name := p.object.Secret(ref.Namespace, ref.Name)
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

// storePassword never overwrites one. The Secret gets no owner, as the resource
// may outlive its object.
func (p *pass) storePassword(ctx context.Context, password *engine.Password) error {
	if password == nil {
		return nil
	}
	name := p.object.Secret(password.Namespace, password.Name)
	defer p.Secrets.Forget(name)
	client := p.Secrets.Client().Secrets(name.Namespace)
	data := map[string][]byte{password.Key: []byte(password.Value)}
	secret, err := client.Get(ctx, name.Name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		secret, err = client.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name.Name}, Data: data}, metav1.CreateOptions{})
	case err != nil:
	case len(secret.Data[password.Key]) > 0:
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

// publishDetails brings the connection Secret up to date with a resource that
// was read whole.
func (p *pass) publishDetails(ctx context.Context, a *engine.Assessment) error {
	name, wanted := p.object.ConnectionSecret()
	if !wanted || a.Observed == nil || meta.WasDeleted(p.object) {
		return nil
	}
	err := p.writeDetails(ctx, name, a.Details())
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		err = p.writeDetails(ctx, name, a.Details())
	}
	if err != nil {
		return failure.New(failure.SecretUnavailable, "cannot write Secret %q of spec.writeConnectionSecretToRef: %v", name, err)
	}
	return nil
}

func (p *pass) writeDetails(ctx context.Context, name types.NamespacedName, details map[string][]byte) error {
	current, err := p.secret(ctx, name)
	if apierrors.IsNotFound(err) {
		current = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: name.Name}, Type: resource.SecretTypeConnection}
	} else if err != nil {
		return err
	}
	secret := current.DeepCopy()
	if err := p.control(secret); err != nil {
		return err
	}
	secret.Data = withDetails(current.Data, details)
	if metav1.IsControlledBy(current, p.object) && maps.EqualFunc(current.Data, secret.Data, bytes.Equal) {
		return nil
	}

	defer p.Secrets.Forget(name)
	if client := p.Secrets.Client().Secrets(name.Namespace); secret.ResourceVersion == "" {
		secret, err = client.Create(ctx, secret, metav1.CreateOptions{})
	} else {
		secret, err = client.Update(ctx, secret, metav1.UpdateOptions{})
	}
	if err == nil {
		p.memory.noteSecret(name, secret.ResourceVersion)
	}
	return err
}

// control makes the object a Secret's controller, unless the Secret is somebody
// else's. An earlier object of the same name, as before a restore, is nobody else.
func (p *pass) control(secret *corev1.Secret) error {
	own := meta.AsController(meta.TypedReferenceTo(p.object, p.key.gvk()))
	switch owner := metav1.GetControllerOfNoCopy(secret); {
	case owner == nil && secret.Type != resource.SecretTypeConnection:
		return fmt.Errorf("it exists already, with the type %s. Name another, or delete it", secret.Type)
	case owner == nil:
		meta.AddOwnerReference(secret, own)
	case owner.Name != own.Name || schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind() != p.key.gvk().GroupKind():
		return fmt.Errorf("it belongs to %s %q. Name another", owner.Kind, owner.Name)
	default:
		*owner = own
	}
	return nil
}

// withDetails erases nothing: Azure gives some secrets only once, and an empty
// detail may be one that could not be read.
func withDetails(data, details map[string][]byte) map[string][]byte {
	out := maps.Clone(details)
	for name, value := range data {
		if len(out[name]) == 0 {
			out[name] = value
		}
	}
	return out
}
