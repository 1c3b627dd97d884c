package references

import (
	"context"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/apis/reference"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// choose returns references to what a selector matches, by name. A field of one
// value gets one, and keeps its earlier choice while that matches.
func (r resolver) choose(ctx context.Context, f *kind.Field, l links) ([]reference.NamespacedReference, Target, error) {
	selector := l.selector
	target, err := r.target(f, selector.Target, selector.Namespace, "")
	if err != nil {
		return nil, target, err
	}
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(target.GVK.GroupVersion().WithKind(target.GVK.Kind + "List"))
	if err := r.reader.List(ctx, list, client.InNamespace(target.Namespace), client.MatchingLabels(selector.MatchLabels)); err != nil {
		return nil, target, r.explain(target, err)
	}
	sameController := selector.MatchControllerRef != nil && *selector.MatchControllerRef
	var chosen []reference.NamespacedReference
	for _, item := range list.Items {
		if item.GetUID() != "" && item.GetUID() == r.from.GetUID() || sameController && !meta.HaveSameController(r.from, &item) {
			continue
		}
		ref := reference.NamespacedReference{Target: selector.Target}
		ref.Name, ref.Namespace = item.GetName(), selector.Namespace
		chosen = append(chosen, ref)
	}
	if len(chosen) == 0 {
		return nil, target, noMatch(target, selector.MatchLabels, sameController)
	}
	slices.SortFunc(chosen, func(a, b reference.NamespacedReference) int { return strings.Compare(a.Name, b.Name) })
	if f.IsList() {
		return chosen, target, nil
	}
	i := max(0, slices.IndexFunc(chosen, func(ref reference.NamespacedReference) bool { return len(l.refs) > 0 && ref.Name == l.refs[0].Name }))
	return chosen[i : i+1], target, nil
}

func noMatch(target Target, match labels.Set, sameController bool) error {
	var demands []string
	if len(match) > 0 {
		demands = append(demands, "the labels "+match.String())
	}
	if sameController {
		demands = append(demands, "this object's controller")
	}
	text := "there is no " + target.GVK.Kind
	if target.Namespace != "" {
		text += " in namespace " + target.Namespace
	}
	if demands != nil {
		text += " with " + strings.Join(demands, " and ")
	}
	return absenceError(text)
}
