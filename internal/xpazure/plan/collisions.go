package plan

import (
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// settleClaims refuses each subject whose resource another object would keep, in
// the plan or in the cluster. It goes on without the cluster's if it can't list them.
func (w *world) settleClaims(ctx context.Context) error {
	claims, err := w.liveClaims(ctx)
	contenders := slices.DeleteFunc(slices.Clone(w.subjects), func(s *subject) bool { return s.held.Resource == "" || unknown.In(s.held.Resource) })
	slices.SortStableFunc(contenders, func(a, b *subject) int { return ownership.Compare(a.held, b.held) })
	for _, s := range contenders {
		if rival, outranked := ownership.Prevailing(s.held, claims[s.held.Resource]); outranked {
			s.Changes, s.Notes, s.Adopts = nil, nil, false
			s.fail(rival.Refusal(s.ID))
		} else if s.gained.Resource != "" {
			claims[s.gained.Resource] = append(claims[s.gained.Resource], s.gained)
		}
	}
	for _, s := range w.subjects {
		if s.kind == nil || !meta.WasDeleted(s.object) || s.ID == "" {
			continue
		}
		resource := s.kind.ResourceKey(s.ID)
		if heir := w.heir(resource, claims[resource]); heir != "" {
			s.Action, s.Reason, s.Message, s.Notes = None, "", "", []string{"its resource is left to " + heir}
		}
	}
	return err
}

// heir names an object that stays and claims a resource, or is empty.
func (w *world) heir(resource string, claims []ownership.Claim) string {
	for _, s := range w.subjects {
		if s.gained.Resource == resource {
			claims = append(claims, s.gained)
		}
	}
	if i := slices.IndexFunc(claims, func(c ownership.Claim) bool { return !c.Deleted }); i >= 0 {
		return claims[i].Object
	}
	return ""
}

// liveClaims returns, by resource, the claims of the cluster's objects that are not
// in the plan, and that are of a kind that could share a resource with one that is.
func (w *world) liveClaims(ctx context.Context) (map[string][]ownership.Claim, error) {
	claims := map[string][]ownership.Claim{}
	if w.Cluster.IsNone() {
		return claims, nil
	}
	var gks []schema.GroupKind
	for _, s := range w.subjects {
		if s.kind == nil || s.ID == "" {
			continue
		}
		for _, k := range w.Kinds.Siblings(s.kind) {
			if k.MayHold(s.kind, s.ID) && !slices.Contains(gks, k.GVK(true).GroupKind()) {
				gks = append(gks, k.GVK(true).GroupKind(), k.GVK(false).GroupKind())
			}
		}
	}
	objects, err := w.Cluster.All(ctx, "", gks...)
	for _, u := range objects {
		k, findErr := w.Kinds.Find(u.GroupVersionKind().GroupKind())
		if o := (managed.Object{Unstructured: u}); findErr == nil && w.byKey[kinds.KeyOf(u)] == nil {
			claim := ownership.ClaimOf(k, o, o.Policy(true))
			claims[claim.Resource] = append(claims[claim.Resource], claim)
		}
	}
	return claims, err
}
