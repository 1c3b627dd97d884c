package lifecycle

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/upjet/v2/pkg/types/name"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
)

func (r *run) refuseExistingObjects(ctx context.Context) error {
	objects := slices.Concat(r.support, r.resources, secretsOf(r.resources))
	if err := r.read(ctx, objects); err != nil {
		return err
	}
	return failed(findIn(objects, func(o *object) string {
		if o.exists {
			return "it exists already, and the run would delete it; rename it in the manifest"
		}
		return ""
	}))
}

func (r *run) refuseExistingResources(ctx context.Context) error {
	if r.Azure != nil {
		r.before = r.Azure.IDs()
	}
	if err := applyEach(ctx, r.Kube, r.support, (*object).asWritten); err != nil {
		return err
	}
	// Better to hear of a refused object before any resource is made.
	if err := applyEach(ctx, client.NewDryRunClient(r.Kube), r.tried, (*object).asWritten); err != nil {
		return err
	}
	return r.probe(ctx, "exists already, and the run would delete it; rename it in the manifest")
}

func (r *run) proveGone(ctx context.Context) error {
	if err := r.probe(ctx, "is left"); err != nil {
		return err
	}
	if err := r.delete(ctx, r.support); err != nil || r.Azure == nil {
		return err
	}
	var findings []Finding
	for _, id := range r.Azure.IDs() {
		if !slices.Contains(r.before, id) {
			findings = append(findings, Finding{Subject: azureSubject, Cause: id + " is left"})
		}
	}
	return failed(findings)
}

// probe fails for each resource that Azure has, of those that the run may write.
// It looks through objects that can only observe, and deletes them again.
func (r *run) probe(ctx context.Context, verdict string) error {
	probes := slices.DeleteFunc(slices.Clone(r.tried), func(o *object) bool { return !o.addressable() })
	if err := applyEach(ctx, r.Kube, probes, (*object).asProbe); err != nil {
		return err
	}
	// A child can be looked for only once its parent was found, so look until nothing new is.
	for before, found := -1, 0; found > before; {
		if err := r.poll(ctx, probes, answered); err != nil {
			return err
		}
		before, found = found, len(findIn(probes, foundID))
	}
	findings := findIn(probes, func(o *object) string {
		// A setting that always exists can only be reset, which harms nobody in a sandbox.
		if id := foundID(o); id != "" && o.writes() && (!r.Disposable || !o.declaration().Identity.Preexisting) {
			return id + " " + verdict
		}
		return ""
	})
	return errors.Join(failed(findings), r.delete(ctx, probes))
}

// answered is the goal that a probe has found its resource, or that Azure lacks
// it or its parent.
func answered(o *object) string {
	if o.reason() == failure.ResourceNotFound || o.reason() == failure.ReferenceUnresolved || foundID(o) != "" {
		return ""
	}
	return "cannot tell whether its resource exists: " + converged(o)
}

func foundID(o *object) string { return values.String(o.live.AtProvider(), "id") }

var declarations = sync.OnceValue(catalog.Declarations)

func (o *object) declaration() declare.Declaration {
	entry, _, _ := catalog.Find(o.want.GroupVersionKind().GroupKind())
	every := declarations()
	return every[slices.IndexFunc(every, func(d declare.Declaration) bool { return d.Resource == entry.Resource })]
}

// addressable reports whether the object says which resource it means. If not,
// its resource gets a new name, and can't be one that exists.
func (o *object) addressable() bool {
	identity := o.declaration().Identity
	switch {
	case meta.GetExternalName(o.asImported()) != "":
		return true
	case identity.Generated != "":
		field := name.NewFromSnake(identity.Generated).LowerCamelComputed
		return o.want.ForProvider()[field] != nil || o.want.InitProvider()[field] != nil
	}
	return len(identity.Templates) > 0
}

// asProbe returns an observer whose only references are to its parents. Any
// other could stay unresolved although the resource exists.
func (o *object) asProbe() managed.Object {
	probe, declared := o.asObserver(), o.declaration()
	unstructured.RemoveNestedField(probe.Object, "spec", "writeConnectionSecretToRef")
	unstructured.RemoveNestedField(probe.Object, "spec", "publish")
	for path, field := range declared.Fields {
		top, _, nested := strings.Cut(path, ".")
		if field.Ref == nil || identifies(declared, top) {
			continue
		}
		n := name.NewFromSnake(top)
		keys := []string{n.LowerCamelComputed}
		if !nested {
			keys = []string{
				name.ReferenceFieldName(n, false, field.Ref.RefField).LowerCamelComputed,
				name.ReferenceFieldName(n, true, field.Ref.RefField).LowerCamelComputed,
				name.SelectorFieldName(n, field.Ref.SelectorField).LowerCamelComputed,
			}
		}
		for _, key := range keys {
			delete(probe.ForProvider(), key)
			delete(probe.InitProvider(), key)
		}
	}
	return probe
}

// identifies reports whether a top-level field, or its successor, is part of the ID.
func identifies(d declare.Declaration, field string) bool {
	for _, former := range d.Formers {
		if former.Path == field && former.Successor != "" {
			field = former.Successor
		}
	}
	return slices.ContainsFunc(d.Identity.Templates, func(template string) bool {
		return slices.ContainsFunc([]string{"}", "*", ":", "."}, func(end string) bool { return strings.Contains(template, "{"+field+end) })
	})
}
