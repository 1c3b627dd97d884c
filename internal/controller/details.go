package controller

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/judge"
)

// publishDetails brings the connection Secret up to date with a resource that
// was read whole. It fails if the Secret lacks what Azure won't tell again.
func (p *pass) publishDetails(ctx context.Context, a *reconcile.Assessment) error {
	name, wanted := p.object.ConnectionSecret()
	if !wanted || meta.WasDeleted(p.object) {
		return nil
	}
	details := a.Details()
	if details == nil {
		return nil
	}
	held, err := p.storeDetails(ctx, name, details)
	if err != nil {
		return err
	}
	lost := slices.DeleteFunc(slices.Sorted(maps.Keys(reconcile.GivenOnce(a.Case.Kind, a.Case.Seen.Observed()))), func(key string) bool { return len(held[key]) > 0 })
	if len(lost) == 0 || !managed.Writes(a.Case.Policy) {
		return nil
	}
	return failure.New(failure.SecretLost, "Secret %q lacks %s, which Azure told only when it made it. Put it there if you have it. "+
		"If not, delete the object and create it again to get a new one", name, strings.Join(lost, " and "))
}

// storeGivenOnce stores the secrets in an operation's result that no read will
// tell again. If that fails they stay in memory, and publishDetails says why.
func (p *pass) storeGivenOnce(ctx context.Context, op *operation) {
	details := reconcile.GivenOnce(op.Case.Kind, op.outcome.Values)
	if name, wanted := p.object.ConnectionSecret(); wanted && len(details) > 0 {
		if _, err := p.storeDetails(ctx, name, details); err != nil {
			p.log.Error(err, "Cannot store a secret that Azure gives only once")
		}
	}
}

// dropFormerDetails empties the connection Secret of an object that has left or replaced its resource.
func (p *pass) dropFormerDetails(ctx context.Context, a *reconcile.Assessment) error {
	name, wanted := p.object.ConnectionSecret()
	if !wanted || (!a.Repointed && (a.Action != judge.Create || a.Record.Replacement.ID == "")) {
		return nil
	}
	p.memory.applied = nil
	if err := p.editOwnSecret(ctx, name, func(secret *corev1.Secret) { secret.Data = nil }); err != nil {
		return failure.New(failure.SecretUnavailable, "cannot take the former resource's keys out of Secret %q: %v", name, err)
	}
	return nil
}

// editOwnSecret changes a Secret if it exists, and the object controls it.
func (p *pass) editOwnSecret(ctx context.Context, name types.NamespacedName, edit func(*corev1.Secret)) error {
	defer p.Secrets.Forget(name)
	client := p.Secrets.Client().Secrets(name.Namespace)
	secret, err := client.Get(ctx, name.Name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return nil
	case err != nil || !metav1.IsControlledBy(secret, p.object):
		return err
	}
	edit(secret)
	if secret, err = client.Update(ctx, secret, metav1.UpdateOptions{}); err == nil {
		p.memory.noteSecret(name, secret.ResourceVersion)
	}
	return err
}

// storeDetails returns all that the Secret then holds.
func (p *pass) storeDetails(ctx context.Context, name types.NamespacedName, details map[string][]byte) (map[string][]byte, error) {
	held, err := p.writeDetails(ctx, name, details)
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		held, err = p.writeDetails(ctx, name, details)
	}
	if err != nil {
		return nil, failure.New(failure.SecretUnavailable, "cannot write Secret %q of spec.writeConnectionSecretToRef: %v", name, err)
	}
	return held, nil
}

func (p *pass) writeDetails(ctx context.Context, name types.NamespacedName, details map[string][]byte) (map[string][]byte, error) {
	current, err := p.secret(ctx, name)
	if apierrors.IsNotFound(err) {
		current = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: name.Name}, Type: resource.SecretTypeConnection}
	} else if err != nil {
		return nil, err
	}
	if metav1.GetControllerOfNoCopy(current) == nil && current.Type != resource.SecretTypeConnection {
		return nil, fmt.Errorf("it exists already, with the type %s. Name another, or delete it", current.Type)
	}
	secret := current.DeepCopy()
	if err := p.control(secret); err != nil {
		return nil, err
	}
	secret.Data = withDetails(current.Data, details)
	p.addChosenKeys(secret)
	if metav1.IsControlledBy(current, p.object) && maps.EqualFunc(current.Data, secret.Data, bytes.Equal) && maps.Equal(current.Annotations, secret.Annotations) {
		return secret.Data, nil
	}

	defer p.Secrets.Forget(name)
	if client := p.Secrets.Client().Secrets(name.Namespace); secret.ResourceVersion == "" {
		secret, err = client.Create(ctx, secret, metav1.CreateOptions{})
	} else {
		secret, err = client.Update(ctx, secret, metav1.UpdateOptions{})
	}
	if err != nil {
		return nil, err
	}
	p.memory.noteSecret(name, secret.ResourceVersion)
	return secret.Data, nil
}

// control makes the object the controller of a Secret or a ConfigMap, unless somebody
// else is. An earlier object of the same name, as before a restore, is nobody else.
func (p *pass) control(o metav1.Object) error {
	own := meta.AsController(meta.TypedReferenceTo(p.object, p.key.gvk()))
	switch owner := metav1.GetControllerOfNoCopy(o); {
	case owner == nil:
		meta.AddOwnerReference(o, own)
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
