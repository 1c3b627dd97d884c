package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// A stack is a manifest's objects, by their part in the run.
type stack struct {
	// resources are the family's managed resources.
	resources []*object
	// support is all else, such as Secrets and ProviderConfigs. It lasts for the whole run.
	support []*object
}

// An object is one object of a stack.
type object struct {
	// want is the manifest's object, with its update once that is applied.
	want  managed.Object
	place string
	// update is the merge patch of spec.forProvider, or nil.
	update values.Block
	// secret is the connection Secret that it writes, or nil.
	secret *object

	// live is the object as last read, if it exists.
	live   managed.Object
	exists bool
	// externalName and id are those of the resource that the run created.
	externalName, id string
}

func newStack(kube client.Client, objects []manifest.Object) (*stack, error) {
	s := &stack{}
	seen := map[string]string{}
	for _, written := range objects {
		o := &object{want: managed.Object{Unstructured: written.DeepCopy()}, place: fmt.Sprintf("%s:%d", written.File, written.Line)}
		if err := s.add(kube, o); err != nil {
			return nil, fmt.Errorf("%s: %w", o, err)
		}
		key := fmt.Sprint(o.want.GroupVersionKind().GroupKind(), client.ObjectKeyFromObject(o.want))
		if first, twice := seen[key]; twice {
			return nil, fmt.Errorf("%s: the same object is at %s", o, first)
		}
		seen[key] = o.place
	}
	if len(s.resources) == 0 {
		return nil, errors.New("the manifest holds no managed resource of this family")
	}
	return s, nil
}

func (s *stack) add(kube client.Client, o *object) error {
	namespaced, err := kube.IsObjectNamespaced(o.want.Unstructured)
	if err != nil {
		return fmt.Errorf("the cluster does not serve this kind: %w", err)
	}
	if namespaced {
		o.want.SetNamespace(cmp.Or(o.want.GetNamespace(), "default"))
	} else {
		o.want.SetNamespace("")
	}
	if _, _, shipped := catalog.Find(o.want.GroupVersionKind().GroupKind()); !shipped {
		if _, isResource := values.Get(o.want.Object, "spec.forProvider").(values.Block); isResource {
			return errors.New("this family does not ship the kind, so nothing could tell whether its resource exists already")
		}
		s.support = append(s.support, o)
		return nil
	}
	s.resources = append(s.resources, o)
	if key, ok := o.want.ConnectionSecret(); ok {
		secret := &unstructured.Unstructured{Object: values.Block{"apiVersion": "v1", "kind": "Secret"}}
		secret.SetNamespace(key.Namespace)
		secret.SetName(key.Name)
		o.secret = &object{want: managed.Object{Unstructured: secret}, place: o.place}
	}
	o.update, err = parseUpdate(o.want)
	return err
}

func secretsOf(resources []*object) (secrets []*object) {
	for _, o := range resources {
		if o.secret != nil {
			secrets = append(secrets, o.secret)
		}
	}
	return secrets
}

func (s *stack) members() []string {
	var written []*unstructured.Unstructured
	for _, o := range s.resources {
		written = append(written, o.want.Unstructured)
	}
	return sandbox.MembersOf(written)
}

func (o *object) String() string {
	return fmt.Sprintf("%s %q (%s)", o.want.GetKind(), o.want.GetName(), o.place)
}

// writes reports whether the object's policies let it change anything in Azure.
func (o *object) writes() bool {
	return slices.ContainsFunc(o.want.GetManagementPolicies(), func(action xpv2.ManagementAction) bool {
		return action != xpv2.ManagementActionObserve && action != xpv2.ManagementActionLateInitialize
	})
}

func (o *object) rememberIdentity() {
	o.externalName, o.id = meta.GetExternalName(o.live), values.String(o.live.AtProvider(), "id")
}

// A form is a way to apply an object. It returns a copy.
type form func(*object) managed.Object

func (o *object) asWritten() managed.Object { return o.want.Copy() }

// asImported names the resource that the run created, once there is one.
func (o *object) asImported() managed.Object {
	imported := o.asWritten()
	if o.externalName != "" {
		meta.SetExternalName(imported, o.externalName)
	}
	return imported
}

// asRebuilt names the resource only if nothing else in the spec can find it.
func (o *object) asRebuilt() managed.Object {
	if identity := o.declaration().Identity; (identity.Generated != "" || identity.Assigned) && identity.Lookup == nil {
		return o.asImported()
	}
	return o.asWritten()
}

func (o *object) asObserver() managed.Object {
	observer := o.asImported()
	observer.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionObserve})
	return observer
}

// apply applies every resource in one form.
func (r *run) apply(ctx context.Context, as form) error {
	return applyEach(ctx, r.Kube, r.resources, as)
}

func applyEach(ctx context.Context, kube client.Client, objects []*object, as form) error {
	return failed(findIn(objects, func(o *object) string {
		if err := sandbox.Apply(ctx, kube, as(o).Unstructured); err != nil {
			return errors.Unwrap(err).Error()
		}
		return ""
	}))
}

// read refreshes the objects' live state.
func (r *run) read(ctx context.Context, objects []*object) error {
	for _, o := range objects {
		live := &unstructured.Unstructured{}
		live.SetGroupVersionKind(o.want.GroupVersionKind())
		err := r.Kube.Get(ctx, client.ObjectKeyFromObject(o.want), live)
		if err != nil && !apierrors.IsNotFound(err) {
			return fmt.Errorf("cannot read %s: %w", o, err)
		}
		o.live, o.exists = managed.Object{Unstructured: live}, err == nil
	}
	return nil
}
