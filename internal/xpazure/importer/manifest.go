package importer

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// A SecretKey is a sensitive value that the user has to supply.
type SecretKey struct {
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	// Key is empty where the field takes all of a Secret's keys.
	Key string `json:"key,omitempty"`
}

func (s SecretKey) String() string {
	secret := "Secret " + path.Join(s.Namespace, s.Name)
	if s.Key == "" {
		return secret
	}
	return "the key " + s.Key + " of " + secret
}

// externalName is what the annotation holds for the resource.
func (r *resource) externalName() string {
	if r.kind.Declared.Identity.Naming == declare.ByID {
		return r.ID
	}
	if name := values.String(r.observed, r.kind.Declared.Identity.Argument); name != "" {
		return name
	}
	if name := r.azureName(); name != "" {
		return name
	}
	return r.name
}

// object returns a manifest of the resource.
func (o Options) object(r *resource, forProvider map[string]any) managed.Object {
	object := managed.Object{Unstructured: &unstructured.Unstructured{}}
	object.SetGroupVersionKind(r.kind.GVK(o.Config.Namespaced))
	object.SetName(r.name)
	meta.SetExternalName(object, r.externalName())
	if o.Config.Namespaced {
		object.SetNamespace(o.Namespace)
	}
	values.Set(object.Object, kind.ForProvider, forProvider)
	if object.Config() != o.Config.Canonical() {
		values.Set(object.Object, "spec.providerConfigRef.name", o.Config.Name)
		if o.Config.Namespaced {
			values.Set(object.Object, "spec.providerConfigRef.kind", o.Config.Kind)
		}
	}
	if !slices.Equal(o.Policies, object.GetManagementPolicies()) {
		object.SetManagementPolicies(o.Policies)
	}
	return object
}

// A writer turns resources into manifests that refer to each other.
type writer struct {
	Options

	driver    driver.Driver
	resources []*resource
	secrets   []SecretKey
}

func newWriter(o Options, d driver.Driver, resources []*resource) *writer {
	for _, r := range resources {
		r.uses = nil
	}
	return &writer{Options: o, driver: d, resources: resources, secrets: []SecretKey{}}
}

// manifests returns one for each resource, and gives the resource its key.
func (w *writer) manifests() []*unstructured.Unstructured {
	objects := make([]*unstructured.Unstructured, len(w.resources))
	for i, r := range w.resources {
		objects[i] = w.manifest(r).Unstructured
		r.key = kinds.KeyOf(objects[i])
	}
	return objects
}

func (w *writer) manifest(r *resource) managed.Object {
	observed := withoutAdded(r.kind.Fields, values.Overlay(r.Arguments, r.observed))
	arguments := essence(r.kind.Fields, observed)
	for f := range r.kind.Fields.Arguments() {
		// Children that have manifests of their own would be managed twice.
		if items := values.Blocks(r.observed[f.Name]); f.Schema.Computed && f.IsList() && len(items) > 0 &&
			!slices.ContainsFunc(items, func(b values.Block) bool { return !w.hasChild(r, values.String(b, "name")) }) {
			delete(arguments, f.Name)
		}
	}
	for _, p := range r.kind.Declared.Children() {
		isChild := func(other *resource) bool {
			return other.kind.Resource == p.Child && strings.EqualFold(p.ParentID(other.ID), r.ID)
		}
		// So would a setting that azurerm leaves to a child.
		if slices.Contains(r.kind.Declared.Settable, p.Path) && slices.ContainsFunc(w.resources, isChild) {
			delete(arguments, p.Path)
		}
	}
	if name := r.kind.Declared.Identity.Argument; name != "" {
		values.Set(arguments, name, r.externalName())
	}
	d := draft{kind: r.kind, observed: observed, validate: func(arguments values.Block) driver.Faults { return w.driver.Validate(r.kind, arguments) }}
	arguments, faults := d.mend(arguments)
	spec := r.kind.ToSpec(arguments)
	w.link(r, r.kind.Fields, arguments, spec, "")
	o := w.object(r, spec)
	if found := asFound(r.kind, arguments, faults); found != "" {
		meta.AddAnnotations(o, map[string]string{managed.AsFound: found})
	}
	return o
}

func (w *writer) hasChild(parent *resource, name string) bool {
	return name != "" && slices.ContainsFunc(w.resources, func(r *resource) bool {
		return strings.EqualFold(r.azureName(), name) && shared(r.ID, parent.ID+"/") > len(parent.ID)
	})
}

// link puts references to objects and Secrets into one block of a spec.
func (w *writer) link(r *resource, fields kind.Fields, arguments values.Block, spec map[string]any, at string) {
	for f := range fields.Arguments() {
		v := arguments[f.Name]
		switch {
		case v == nil:
		case f.FromSecret():
			spec[f.SpecName()] = w.secretRef(r, f, at+f.JSON)
		case f.Twin != nil:
			spec[f.Twin.SpecName()] = w.secretRef(r, f, at+f.JSON)
		case f.IsBlock():
			written := values.Blocks(spec[f.JSON])
			for i, item := range values.Blocks(v) {
				inner := fmt.Sprintf("%s%s.%d.", at, f.JSON, i)
				if f.Single {
					inner = at + f.JSON + "."
				}
				if f.Shape == declare.Keyed {
					written[i][declare.MergeKey] = strconv.Itoa(i)
				}
				w.link(r, f.Fields, item, written[i], inner)
			}
		case f.Ref != nil:
			if refs := w.references(r, f, v); refs != nil {
				name, _ := f.RefNames()
				spec[name] = refs
				delete(spec, f.JSON)
			}
		}
	}
}

func (w *writer) secretRef(r *resource, f *kind.Field, key string) any {
	secret := SecretKey{Namespace: w.Namespace, Name: w.secretName(r), Key: key}
	ref := map[string]any{"name": secret.Name, "key": secret.Key}
	if f.Schema.Type == schema.TypeMap {
		secret.Name, secret.Key = secret.Name+"-"+objectName(key), ""
		ref = map[string]any{"name": secret.Name}
	}
	if !w.Config.Namespaced {
		if secret.Namespace == "" {
			secret.Namespace = "crossplane-system"
		}
		ref["namespace"] = secret.Namespace
	}
	w.secrets = append(w.secrets, secret)
	if f.IsList() {
		return []any{ref}
	}
	return ref
}

// secretName starts with the member's name where a kind of another has an object, and so a Secret, of the same name.
func (w *writer) secretName(r *resource) string {
	name := r.kind.Singular() + "-" + r.name
	if slices.ContainsFunc(w.resources, func(other *resource) bool {
		return other != r && other.name == r.name && other.kind.Name == r.kind.Name
	}) {
		return r.kind.Member + "-" + name
	}
	return name
}

// references returns the reference or references that give all of v, or nil.
func (w *writer) references(r *resource, f *kind.Field, v any) any {
	items, isList := v.([]any)
	if !isList {
		items = []any{v}
	}
	var refs []any
	var targets []*resource
	for _, item := range items {
		text, _ := item.(string)
		target := w.target(r, f, text)
		if target == nil {
			return nil
		}
		ref := map[string]any{"name": target.name}
		if !target.is(f.Ref) {
			ref["apiVersion"], ref["kind"] = target.kind.GVK(w.Config.Namespaced).ToAPIVersionAndKind()
		}
		refs, targets = append(refs, ref), append(targets, target)
	}
	r.uses = append(r.uses, targets...)
	switch {
	case refs == nil:
		return nil
	case isList:
		return refs
	}
	return refs[0]
}

// target returns the resource from which a reference would read the value, or
// nil. Of several with one name it is the nearest by ID.
func (w *writer) target(from *resource, f *kind.Field, value string) *resource {
	var best *resource
	ref, group := f.Ref, kind.Segment(from.ID, "resourceGroups")
	for _, r := range w.resources {
		var read string
		switch {
		case ref.Reads == declare.ReadID && r.Literal > 0 && strings.HasPrefix(r.ID, r.Path):
			read = values.String(r.observed, "id")
		case !r.is(ref):
		case from.Arguments[f.Path] != nil && !strings.EqualFold(kind.Segment(r.ID, "resourceGroups"), group): // The parent's namesake.
		case ref.Reads == declare.ReadName:
			read = r.externalName()
		default:
			read = values.String(r.observed, ref.Reads)
		}
		// Objects that wait for each other would never start.
		if read != "" && strings.EqualFold(read, value) && !r.waitsFor(from) && (best == nil || shared(r.ID, from.ID) > shared(best.ID, from.ID)) {
			best = r
		}
	}
	return best
}

func (r *resource) is(ref *declare.Reference) bool {
	return r.kind.Member == ref.Member && r.kind.Name == ref.Kind
}

func (r *resource) waitsFor(other *resource) bool {
	return r == other || slices.ContainsFunc(r.uses, func(used *resource) bool { return used.waitsFor(other) })
}

// shared is the length of the start that two IDs have in common.
func shared(a, b string) int {
	a, b = strings.ToLower(a), strings.ToLower(b)
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
