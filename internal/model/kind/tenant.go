package kind

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/model/values"
)

// settleTenants finds the fields that the configuration's tenant may have to fill.
func (b *builder) settleTenants() {
	for f := range b.Fields.All() {
		isTenant := f.Tenant && f.InSpec() && f.Former == nil
		if (f.ForeignTenant || f.TenantWhen != nil) && !isTenant {
			b.fail("%q is declared as a tenant's field, but no convention calls it one; remove the declaration", f.Path)
		}
		if f.TenantWhen != nil {
			b.find("the condition on "+f.Path, f.TenantWhen.Path)
		}
		demanded := f.Schema.Required || f.TenantWhen != nil || len(f.Schema.AtLeastOneOf) > 0 || len(b.needing(f)) > 0
		if f.TakesTenant = isTenant && demanded && !f.ForeignTenant; f.TakesTenant {
			b.Tenants = append(b.Tenants, f)
		}
	}
}

// needing returns the fields beside a tenant's that azurerm takes only with it.
func (k *Kind) needing(f *Field) (paths []string) {
	if !f.Tenant {
		return nil
	}
	siblings := k.Fields
	if parent, _ := values.Split(f.Path); parent != "" {
		siblings = k.Fields.Find(parent).Fields
	}
	for _, other := range siblings {
		if other != f && slices.Contains(other.Schema.RequiredWith, f.Path) {
			paths = append(paths, other.Path)
		}
	}
	return paths
}

// LacksTenant reports whether one of the arguments' blocks has no value for one of
// the kind's Tenants, and can't do without. Anywhere else, sending one could change what the block means.
func (k *Kind) LacksTenant(f *Field, block, arguments values.Block) bool {
	isSet := func(path string) bool {
		_, name := values.Split(path)
		return !values.IsZero(block[name])
	}
	choices := f.Schema.AtLeastOneOf
	return !isSet(f.Path) &&
		(f.Schema.Required || f.TenantWhen.HoldsIn(arguments) || slices.ContainsFunc(k.needing(f), isSet) || (len(choices) > 0 && !slices.ContainsFunc(choices, isSet)))
}

// FillTenant puts a tenant wherever the arguments of a create lack one. Where it is not known, they stay as they are.
func (k *Kind) FillTenant(arguments values.Block, tenant string) {
	for _, f := range k.Tenants {
		parent, _ := values.Split(f.Path)
		for _, b := range values.BlocksAt(arguments, parent) {
			// An empty text is what an import could not read, or a template has left blank.
			if tenant != "" && b[f.Name] == nil && k.LacksTenant(f, b, arguments) {
				b[f.Name] = tenant
			}
		}
	}
}
