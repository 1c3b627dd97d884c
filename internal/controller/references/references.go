// Package references fills a spec's fields from the objects that its references
// and selectors lead to, with Crossplane's rules. It reads every target as
// unstructured, so no member needs another's types.
package references

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/apis/reference"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// UnresolvedError is a reference or selector that gives no value.
type UnresolvedError struct {
	// Path is that of the reference or selector in the manifest.
	Path string
	// Field is the field that it fills.
	Field *kind.Field
	// Target has no name if a selector has found no object.
	Target Target
	Cause  error
}

func (u *UnresolvedError) Error() string {
	return fmt.Sprintf("cannot resolve %s: %v", u.Path, u.Cause)
}

// Unwrap gives the error its reason, unless the cause has one.
func (u *UnresolvedError) Unwrap() []error {
	return []error{u.Cause, &failure.Error{Reason: failure.ReferenceUnresolved}}
}

// Resolve fills in, in place, the fields of forProvider and initProvider that
// have no value yet or ask to be resolved always. A selector also leaves a
// reference to its choice. The error joins one *UnresolvedError for each field left.
func Resolve(ctx context.Context, reader client.Reader, k *kind.Kind, o managed.Object) error {
	r := resolver{reader: reader, from: o, index: k.Family.Index}
	return errors.Join(slices.Concat(
		r.block(ctx, k.Fields, o.ForProvider(), kind.ForProvider),
		r.block(ctx, k.Fields, o.InitProvider(), "spec.initProvider"),
	)...)
}

type resolver struct {
	reader client.Reader
	from   managed.Object
	index  kind.Index
}

func (r resolver) block(ctx context.Context, fields kind.Fields, b map[string]any, at string) (errs []error) {
	if len(b) == 0 {
		return nil
	}
	for _, f := range fields {
		if f.Ref != nil {
			if err := r.field(ctx, f, b, at); err != nil {
				errs = append(errs, err)
			}
		}
		if !f.IsBlock() {
			continue
		}
		for i, item := range values.Blocks(b[f.JSON]) {
			path := at + "." + f.JSON
			if !f.Single {
				path = fmt.Sprintf("%s[%d]", path, i)
			}
			errs = append(errs, r.block(ctx, f.Fields, item, path)...)
		}
	}
	return errs
}

// links are what a block says of one field. The namespaced types are supersets
// of the cluster-scoped ones.
type links struct {
	refs     []reference.NamespacedReference
	selector *reference.NamespacedSelector
}

func linksOf(refs, selector any) (l links, err error) {
	for _, item := range values.Blocks(refs) {
		var ref reference.NamespacedReference
		err = errors.Join(err, runtime.DefaultUnstructuredConverter.FromUnstructured(item, &ref))
		l.refs = append(l.refs, ref)
	}
	if item, ok := selector.(map[string]any); ok {
		l.selector = &reference.NamespacedSelector{}
		err = errors.Join(err, runtime.DefaultUnstructuredConverter.FromUnstructured(item, l.selector))
	}
	return l, err
}

// selects reports whether the selector has the choice, not the references.
func (l links) selects() bool {
	return l.selector != nil && (len(l.refs) == 0 || l.selector.Policy.IsResolvePolicyAlways())
}

func (l links) always() bool {
	if l.selector != nil {
		return l.selector.Policy.IsResolvePolicyAlways()
	}
	return slices.ContainsFunc(l.refs, func(ref reference.NamespacedReference) bool { return ref.Policy.IsResolvePolicyAlways() })
}

func (r resolver) field(ctx context.Context, f *kind.Field, b map[string]any, at string) error {
	refName, selectorName := f.RefNames()
	l, err := linksOf(b[refName], b[selectorName])
	if err != nil {
		return &UnresolvedError{Path: at + "." + refName, Field: f, Cause: err}
	}
	if !values.IsZero(b[f.JSON]) && !l.always() {
		return nil
	}
	path := at + "." + refName
	if l.selects() {
		path = at + "." + selectorName
		chosen, target, err := r.choose(ctx, f, l)
		if err != nil && (!l.selector.Policy.IsResolutionPolicyOptional() || !isAbsence(err)) {
			return &UnresolvedError{Path: path, Field: f, Target: target, Cause: err}
		}
		l.refs = chosen
	}
	var found, refs []any
	var incomplete bool
	for _, ref := range l.refs {
		value, target, err := r.follow(ctx, f, ref)
		optional := ref.Policy.IsResolutionPolicyOptional() || (l.selector != nil && l.selector.Policy.IsResolutionPolicyOptional())
		switch {
		case err == nil:
			item, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(&ref) // It holds only strings.
			found, refs = append(found, value), append(refs, item)
		case !optional || !isAbsence(err):
			return &UnresolvedError{Path: path, Field: f, Target: target, Cause: err}
		default:
			incomplete = true
		}
	}
	if had, isList := b[f.JSON].([]any); incomplete && isList {
		// Which of the items the missing target gave is not known, so all of them stay.
		found = slices.Concat(had, found)
	}
	put(f, b, f.JSON, found)
	if path == at+"."+selectorName {
		put(f, b, refName, refs)
	}
	return nil
}

// put stores items in the field's shape. With none, what is there stays: an
// optional target that has gone must not clear a setting in Azure.
func put(f *kind.Field, b map[string]any, name string, items []any) {
	switch {
	case len(items) == 0:
	case f.IsList():
		b[name] = distinct(items)
	default:
		b[name] = items[0]
	}
}

// distinct drops repeated items, which the API server refuses in a set.
func distinct(items []any) []any {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item any) bool {
		text := values.Format(item)
		defer func() { seen[text] = true }()
		return seen[text]
	})
}
