package references

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/providerazure/provider-azure/apis/reference"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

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

func (l links) none() bool { return l.selector == nil && len(l.refs) == 0 }

// digest changes with every edit of the links.
func (l links) digest() string { return diff.Digest([]any{l.refs, l.selector}) }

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

func (l links) optional(ref reference.NamespacedReference) bool {
	return ref.Policy.IsResolutionPolicyOptional() || (l.selector != nil && l.selector.Policy.IsResolutionPolicyOptional())
}

// to returns the references that a selector leaves to its choice.
func (l links) to(names []string) (refs []reference.NamespacedReference) {
	for _, name := range names {
		refs = append(refs, reference.NamespacedReference{Name: name, Namespace: l.selector.Namespace, Target: l.selector.Target})
	}
	return refs
}

func namesOf(refs []reference.NamespacedReference) (names []string) {
	for _, ref := range refs {
		names = append(names, ref.Name)
	}
	return names
}
