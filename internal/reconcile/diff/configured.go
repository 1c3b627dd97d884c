package diff

import (
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Configured returns the part of a merged configuration that azurerm is to take
// for the user's own. Much of its code asks whether a field was written at all.
func (in Intent) Configured(m Merged) values.Block {
	return in.configured(in.Kind.Fields, level{spec: in.Spec, init: in.Init, observed: m.Config})
}

// configured takes the level's observed values for the merged ones.
func (in Intent) configured(fields kind.Fields, l level) values.Block {
	out := values.Block{}
	for f := range fields.Arguments() {
		v := l.observed[f.Name]
		written := in.wanted(f, l) != nil || l.init[f.Name] != nil || in.hasDefaults(f)
		switch {
		case v == nil || (!written && !f.Schema.Required && !f.SentIfConfigured):
		case !f.IsBlock() || len(values.Blocks(v)) == 0:
			out[f.Name] = v
		case f.Single:
			out[f.Name] = in.configured(f.Fields, l.member(f))
		default:
			out[f.Name] = in.configuredItems(f, l)
		}
	}
	return out
}

// configuredItems relies on a merged list's having the order of the spec's. A child's item counts as written whole.
func (in Intent) configuredItems(f *kind.Field, l level) []any {
	written := values.Blocks(values.Overlay(l.init, l.spec)[f.Name])
	var items []any
	i := -1
	for _, merged := range values.Blocks(l.observed[f.Name]) {
		if in.isChilds(f, merged, written) {
			items = append(items, merged)
			continue
		}
		i++
		item := level{observed: merged, at: itemPath(f, values.Join(l.at, f.Name), i, merged)}
		if i < len(written) {
			item.spec = written[i]
		}
		items = append(items, in.configured(f.Fields, item))
	}
	return items
}
