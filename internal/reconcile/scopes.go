package reconcile

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
)

// vetReach fails unless the configuration's scopes allow a call about the resource with an ID.
// What a deleted object's spec names no longer matters.
func (in inquiry) vetReach(ctx context.Context, s locate.Subject, id string) error {
	scopes := s.Scopes()
	if scopes.Allowed == nil {
		return nil
	}
	if err := scopes.VetWrites(); err != nil && s.Writes() {
		return err
	}
	if !meta.WasDeleted(s.Object) {
		if err := scopes.VetArguments(s.Spec.Arguments); err != nil {
			return err
		}
	}
	first, _, _ := strings.Cut(id, "|")
	inDataPlane := strings.HasPrefix(id, "https://")
	if !inDataPlane {
		if err := scopes.VetResource(id); err != nil {
			return err
		}
	}
	for _, h := range s.Kind.Family.Homes {
		if name := kind.NameIn(first, h, s.Ambient); name != "" && s.Kind.Resource != h.Resource {
			return in.vetHome(ctx, s, h, name, first)
		}
	}
	if inDataPlane {
		return scopes.VetResource(id)
	}
	return nil
}

// vetHome asks where the home of a name is. An ID doesn't tell: azurerm finds a home by its
// name alone, in whichever group it lies. The items of one that is gone count as missing.
func (in inquiry) vetHome(ctx context.Context, s locate.Subject, h declare.Home, name, item string) error {
	scopes, azure := s.Scopes(), managerOf(in.conn)
	claimed := homesIn(h, name, []any{item, s.LastObserved, s.Spec.Arguments})
	subscriptions := []string{strings.ToLower(s.Ambient.Subscription)}
	for _, id := range claimed {
		if err := scopes.VetResource(id); err != nil {
			return err
		}
		subscriptions = append(subscriptions, strings.ToLower(kind.Segment(id, "subscriptions")))
	}
	subscriptions = slices.Compact(subscriptions)
	if !slices.ContainsFunc(subscriptions, func(id string) bool { return !scopes.Covers("/subscriptions/" + id) }) {
		return nil
	}
	for _, id := range claimed {
		// No two homes have one name.
		if home, err := azure.Get(ctx, id, h.APIVersion); err != nil || home.Exists {
			return err
		}
	}
	found, err := azure.FindHome(ctx, h, name)
	if err != nil && failure.From(err).Reason != failure.ResourceNotFound {
		return err
	}
	for _, other := range subscriptions[1:] {
		homes, err := azure.Search(ctx, "/subscriptions/"+other+"/providers/"+h.Type, h.APIVersion, "")
		if err != nil {
			return err
		}
		for _, home := range homes {
			if strings.EqualFold(values.String(home, "name"), name) {
				found = cmp.Or(found, values.String(home, "id"))
			}
		}
	}
	if found == "" {
		return nil
	}
	return scopes.VetResource(found)
}

// homesIn lists the IDs that values give to the home of a name.
func homesIn(h declare.Home, name string, in []any) (ids []string) {
	for _, text := range values.Strings(in) {
		id := kind.Through(text, h.Collection())
		known := slices.ContainsFunc(ids, func(other string) bool { return strings.EqualFold(other, id) })
		if strings.HasPrefix(text, "/") && strings.EqualFold(kind.Segment(text, h.Collection()), name) && !known {
			ids = append(ids, id)
		}
	}
	return ids
}
