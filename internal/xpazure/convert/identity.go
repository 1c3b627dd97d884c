package convert

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerazure/provider-azure/internal/model/conversion"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

const (
	annotationsPath  = "metadata.annotations"
	externalNamePath = annotationsPath + "[" + meta.AnnotationKeyExternalName + "]"
)

// What the API server, kubectl and the providers have written is about the old object alone.
var (
	serverFields = []string{
		"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "managedFields", "selfLink", "finalizers", "ownerReferences",
	}
	serverAnnotations = []string{
		record.Annotation, conversion.Annotation, managed.SetAside, corev1.LastAppliedConfigAnnotation,
		meta.AnnotationKeyExternalCreatePending, meta.AnnotationKeyExternalCreateSucceeded, meta.AnnotationKeyExternalCreateFailed,
	}
)

// isExported reports whether the object was read from a cluster.
func (o *object) isExported() bool {
	return o.written.GetUID() != "" || o.written.GetResourceVersion() != "" || !values.IsZero(o.written.Object["status"])
}

func (o *object) dropServerFields() {
	if o.isExported() {
		delete(o.Object.Object, "status")
		for _, name := range serverFields {
			delete(o.block("metadata"), name)
		}
		if o.kind != nil {
			o.warn(kind.ForProvider, "the object was read from a cluster, so it may hold values that a provider filled in. From now on they are enforced: remove those that are not yours")
		}
	}
	o.dropAnnotations(serverAnnotations...)
}

func (o *object) dropAnnotations(names ...string) {
	annotations := o.block(annotationsPath)
	had := len(annotations)
	for _, name := range names {
		delete(annotations, name)
	}
	if had > 0 && len(annotations) == 0 {
		delete(o.block("metadata"), "annotations")
	}
}

// keepIdentity sees to it that the new object stands for the old one's resource, and for no more of it.
func (o *object) keepIdentity(ctx context.Context) error {
	if o.block(annotationsPath)[meta.AnnotationKeyExternalName] != nil {
		if o.onlyMatched(managed.Object{Unstructured: o.written.Unstructured}) {
			o.dropAnnotations(meta.AnnotationKeyExternalName)
		}
		return nil
	}
	if o.ForProvider() == nil {
		return nil // It is a patch.
	}
	live, lacks := managed.Object{}, "pass --from-cluster to take it from the cluster-scoped object"
	if o.to.Live != nil && o.GetName() != "" {
		var err error
		if live.Unstructured, err = o.to.Live(ctx, kinds.KeyOf(o.written.Unstructured)); err != nil {
			return err
		}
		lacks = "the cluster has no cluster-scoped object of this name that has one"
	}
	switch name := externalNameOf(live); {
	case name == "" && o.isAnonymous() && o.kind.Declared.Identity.Lookup == nil:
		o.warn(externalNamePath, "the manifest does not say which resource this is, so the new object would create a second one. If it exists, set %s; %s", kind.ExternalName, lacks)
	case name == "" || o.onlyMatched(live):
	case o.isAnonymous() || (!o.kind.NamedByID() && name != o.GetName()):
		if o.block(annotationsPath) == nil {
			values.Set(o.Object.Object, annotationsPath, values.Block{})
		}
		o.block(annotationsPath)[meta.AnnotationKeyExternalName] = name
	}
	return nil
}

func externalNameOf(o managed.Object) string {
	if o.Unstructured == nil {
		return ""
	}
	return strings.TrimSpace(meta.GetExternalName(o))
}

// onlyMatched reports whether an object has found its resource from the spec, and does not own it.
// With the external name that the provider gave it, the new object would.
func (o *object) onlyMatched(old managed.Object) bool {
	m, err := ownership.Recall(o.kind, old, old.Policy(true))
	return err == nil && m.Tenure == record.Matched && m.Filled
}

// isAnonymous reports whether Azure chooses the resource's ID, or the provider does, from the object's UID.
func (o *object) isAnonymous() bool {
	if generated := o.kind.Declared.Identity.Generated; generated != "" {
		name := o.kind.Fields.Find(generated).JSON
		return !slices.ContainsFunc(sections, func(section string) bool { return values.String(o.block(section), name) != "" })
	}
	_, err := o.kind.ID(nil, declare.Ambient{})
	return o.kind.NamedByID() && errors.Is(err, kind.ErrAssignedID)
}
