package plugin

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// proposed returns a configuration with the prior values of what it leaves to the cloud. A plugin would
// take the lack of one for a change. Sets stay as they are: terraform-plugin-framework finds an item's
// configuration by its value, and would lay its defaults over an item that has any more.
func proposed(fields kind.Fields, config, prior values.Block) values.Block {
	out := values.CopyBlock(config)
	addComputed(fields, out, prior, false)
	return out
}

// expected returns planned values, with the prior ones in place of those that are not known yet.
func expected(fields kind.Fields, planned, prior values.Block) values.Block {
	out := values.CopyBlock(planned)
	addComputed(fields, out, prior, true)
	return out
}

func addComputed(fields kind.Fields, to, prior values.Block, inSets bool) {
	for _, f := range fields {
		switch {
		case to[f.Name] == nil && f.Schema.Computed && prior[f.Name] != nil:
			to[f.Name] = prior[f.Name]
		case f.IsBlock() && (inSets || f.Schema.Type != schema.TypeSet):
			items := values.Blocks(to[f.Name])
			for i, partner := range partners(f, items, prior) {
				addComputed(f.Fields, items[i], partner, inSets)
			}
		}
	}
}

// addDefaults gives prior the arguments that only a plan has, and reports whether there are any.
func addDefaults(fields kind.Fields, prior, config, planned values.Block) (added bool) {
	for f := range fields.Arguments() {
		switch {
		case prior[f.Name] == nil && config[f.Name] == nil && planned[f.Name] != nil && (!f.IsBlock() || f.Schema.Computed):
			prior[f.Name], added = planned[f.Name], true
		case f.IsBlock():
			items := values.Blocks(prior[f.Name])
			configured, after := partners(f, items, config), partners(f, items, planned)
			for i, item := range items {
				added = (configured[i] != nil && addDefaults(f.Fields, item, configured[i], after[i])) || added
			}
		}
	}
	return added
}

// partners returns, for each item of a field, the one that stands for it in another block, or nil.
// Those of a list go by position, and those of a set by their arguments.
func partners(f *kind.Field, items []values.Block, other values.Block) []values.Block {
	out, among := make([]values.Block, len(items)), values.Blocks(other[f.Name])
	if f.Schema.Type != schema.TypeSet || f.Single {
		copy(out, among)
		return out
	}
	for i, item := range items {
		if j := slices.IndexFunc(among, func(b values.Block) bool { return agree(f.Fields, item, b) }); j >= 0 {
			out[i] = among[j]
			among = slices.Delete(among, j, j+1)
		}
	}
	return out
}

// agree reports whether two blocks have the same arguments, but for those that the plugin may fill in.
func agree(fields kind.Fields, a, b values.Block) bool {
	for f := range fields.Arguments() {
		open := f.Schema.Computed && (a[f.Name] == nil || b[f.Name] == nil)
		if !open && !f.Equivalent(a[f.Name], b[f.Name]) {
			return false
		}
	}
	return true
}
