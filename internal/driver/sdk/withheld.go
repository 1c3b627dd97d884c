package sdk

import (
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// mask is what Azure puts in place of a secret, or of the key in a connection string.
const mask = "****"

// keepWithheld amends a read for the secrets that Azure leaves out or masks, where azurerm takes that for their value.
// Each keeps its prior one. Without that, a masked one that the spec sets is unknown, as it says nothing against the spec's.
func keepWithheld(fields kind.Fields, read, prior, spec values.Block) {
	for f := range fields.Arguments() {
		if f.IsBlock() {
			items := values.Blocks(read[f.Name])
			for _, item := range items {
				alone := len(items) == 1
				keepWithheld(f.Fields, item, counterpart(item, alone, prior[f.Name]), counterpart(item, alone, spec[f.Name]))
			}
			continue
		}
		if !f.Sensitive || f.Schema.Type != schema.TypeString {
			continue
		}
		switch told, before := values.String(read, f.Name), values.String(prior, f.Name); {
		case before != "" && strings.Trim(told, "*") == "":
			read[f.Name] = before
		case before == "" && strings.Contains(told, mask) && values.String(spec, f.Name) != "" && told != spec[f.Name]:
			delete(read, f.Name)
		}
	}
}

// counterpart returns the block among others that is the same as an item: its namesake, or the only one if it is alone too.
func counterpart(item values.Block, alone bool, others any) values.Block {
	blocks, name := values.Blocks(others), values.String(item, declare.NameArgument)
	if i := slices.IndexFunc(blocks, func(b values.Block) bool { return name != "" && b[declare.NameArgument] == name }); i >= 0 {
		return blocks[i]
	}
	if name == "" && alone && len(blocks) == 1 {
		return blocks[0]
	}
	return nil
}
