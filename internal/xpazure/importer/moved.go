package importer

import (
	"maps"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// isMoved reports whether Azure changes a field of a resource by itself, so that a manifest's value would go stale.
// One that refers to another resource is the user's choice all the same: of a key, only the version moves.
func isMoved(f *kind.Field, whole values.Block) bool {
	return f.Ref == nil && !isRequired(f) && (f.AzureMoves || f.AzureOwns.HoldsIn(whole))
}

// withoutAdded returns a block without the items and keys that Azure has put in its collections. An update keeps just those.
func withoutAdded(fields kind.Fields, observed values.Block) values.Block {
	out := values.CopyBlock(observed)
	for f := range fields.All() {
		if f.AzureAdds == "" && (f.LinkKeys == "" || f.Path != f.Name) {
			continue
		}
		parent, _ := values.Split(f.Path)
		for _, b := range values.BlocksAt(out, parent) {
			switch v := b[f.Name].(type) {
			case values.Block:
				maps.DeleteFunc(v, func(key string, _ any) bool {
					return f.IsAzures(key) || (f.LinkKeys != "" && strings.HasPrefix(key, f.LinkKeys))
				})
			case []any:
				b[f.Name] = slices.DeleteFunc(v, func(item any) bool {
					text, _ := item.(string)
					block, _ := item.(values.Block)
					// Azure adds a block only beside others.
					return f.IsAzures(text) || (block[declare.NameArgument] == f.AzureAdds && len(v) > 1)
				})
			}
		}
	}
	return out
}
