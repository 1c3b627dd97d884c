package generator

import (
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// connectionKeys are those that a kind's page lists.
type connectionKeys []connectionKey

// A connectionKey may have the placeholders <index> and <key> in its name.
type connectionKey struct{ Name, Holds string }

// Has reports whether a key has the placeholder.
func (keys connectionKeys) Has(placeholder string) bool {
	return slices.ContainsFunc(keys, func(key connectionKey) bool { return strings.Contains(key.Name, placeholder) })
}

func keysOf(k *kind.Kind) (keys connectionKeys) {
	for _, key := range k.Declared.Connection {
		keys = append(keys, connectionKey{key.Name, key.Holds})
	}
	return append(keys, attributeKeys(k.Fields, "attribute", "")...)
}

// attributeKeys has a key for each sensitive scalar that a read can give.
func attributeKeys(fields kind.Fields, parentKey, parentPath string) (keys connectionKeys) {
	for _, f := range fields {
		key, path := values.Join(parentKey, f.Name), values.Join(parentPath, f.JSON)
		switch {
		case f.Former != nil && (f.Former.Schema != nil || f.Former.Successor != ""):
			// azurerm no longer has it.
		case f.Single:
			keys = append(keys, attributeKeys(f.Fields, key+".0", path)...)
		case f.IsBlock():
			keys = append(keys, attributeKeys(f.Fields, key+".<index>", path+"[]")...)
		case f.FromSecret() && f.InSpec():
			keys = append(keys, connectionKey{key + itemSuffix(f.Schema), "What `" + values.Join(parentPath, f.SpecName()) + "` sets"})
		case f.Sensitive:
			keys = append(keys, connectionKey{key + itemSuffix(f.Schema), "The resource's `" + path + "`"})
		}
	}
	return keys
}

func itemSuffix(s *schema.Field) string {
	switch {
	case s.Item == nil:
		return ""
	case s.Type == schema.TypeMap:
		return ".<key>" + itemSuffix(s.Item)
	}
	return ".<index>" + itemSuffix(s.Item)
}
