package references

import (
	"context"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// choose names, sorted, what a selector matches. A field of one value gets one,
// and keeps its earlier choice while that matches.
func (r *resolver) choose(ctx context.Context, s slot) ([]string, error) {
	selector := s.selector
	target, err := r.target(s.Field, selector.Target, selector.Namespace, "")
	if err != nil {
		return nil, err
	}
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(target.GVK.GroupVersion().WithKind(target.GVK.Kind + "List"))
	if err := r.Reader.List(ctx, list, client.InNamespace(target.Namespace), client.MatchingLabels(selector.MatchLabels)); err != nil {
		return nil, r.explain(s.Field, target, err)
	}
	sameController := selector.MatchControllerRef != nil && *selector.MatchControllerRef
	var chosen []string
	for _, item := range list.Items {
		if item.GetUID() != "" && item.GetUID() == r.Object.GetUID() || sameController && !meta.HaveSameController(r.Object, &item) {
			continue
		}
		chosen = append(chosen, item.GetName())
	}
	if len(chosen) == 0 {
		return nil, noMatch(target, selector.MatchLabels, sameController)
	}
	if slices.Sort(chosen); s.IsList() {
		return chosen, nil
	}
	earlier := slices.Concat(namesOf(s.refs), s.entry.Chosen)
	i := max(0, slices.IndexFunc(chosen, func(name string) bool { return len(earlier) > 0 && name == earlier[0] }))
	return chosen[i : i+1], nil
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
