package desire

import (
	"cmp"
	"slices"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
)

// completeTenants gives a merged configuration the tenants that the spec leaves unset and an update can't do without.
// That is Azure's value where it has one. The configuration's goes only into a block that is new or changes anyway.
func completeTenants(s locate.Subject, config, observed values.Block) {
	for _, f := range s.Kind.Tenants {
		parent, _ := values.Split(f.Path)
		for _, b := range values.BlocksAt(config, parent) {
			switch have := values.String(observed, f.Path); {
			case s.Kind.LacksTenant(f, b, config):
				if tenant := cmp.Or(have, s.Ambient.OwnTenant); have != "" || (tenant != "" && changesAround(s.Kind, f, b, observed)) {
					b[f.Name] = tenant
				}
			case f.TenantWhen.HoldsIn(observed) && !f.TenantWhen.HoldsIn(config) && values.Get(s.Spec.ForProvider, f.Path) == nil:
				delete(b, f.Name) // It goes with what needed it.
			}
		}
	}
}

// changesAround reports whether Azure lacks the block that holds a field, as it is to be. The resource
// itself is no such block for a field that it always needs: Azure has a value then, and does not tell it.
func changesAround(k *kind.Kind, f *kind.Field, block, observed values.Block) bool {
	parent, _ := values.Split(f.Path)
	if parent == "" {
		return !f.Schema.Required && !k.LacksTenant(f, observed, observed)
	}
	return !slices.ContainsFunc(values.BlocksAt(observed, parent), func(held values.Block) bool {
		return diff.Merged{Config: block}.Settled(k.Fields.Find(parent).Fields, held)
	})
}
