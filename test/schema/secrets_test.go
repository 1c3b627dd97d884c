package schema

import (
	"strconv"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A vault holds the Secrets that a spec refers to, by name.
type vault map[string]map[string][]byte

func (v vault) read(ref kind.SecretRef) (map[string][]byte, error) { return v[ref.Name], nil }

// spec returns the spec.forProvider that gives the arguments, and keeps their
// sensitive values. It drops from the arguments what no reference can say.
func (v vault) spec(k *kind.Kind, arguments values.Block) map[string]any {
	spec := k.ToSpec(arguments)
	v.refer(k.Fields, arguments, spec)
	return spec
}

func (v vault) refer(fields kind.Fields, arguments values.Block, spec map[string]any) {
	for _, f := range fields {
		switch value := arguments[f.Name]; {
		case value == nil:
		case f.IsBlock():
			inSpec := values.Blocks(spec[f.JSON])
			for i, inner := range values.Blocks(value) {
				v.refer(f.Fields, inner, inSpec[i])
			}
		case f.Inline:
			spec[f.JSON] = values.Copy(value)
		case f.FromSecret() && values.IsZero(value):
			delete(arguments, f.Name)
		case f.FromSecret():
			spec[f.SpecName()] = v.keep(value)
		}
	}
}

// keep stores a string, a list or a map, and returns the reference to it.
func (v vault) keep(value any) any {
	name := strconv.Itoa(len(v))
	switch value := value.(type) {
	case []any:
		refs := make([]any, len(value))
		for i, item := range value {
			refs[i] = v.keep(item)
		}
		return refs
	case values.Block:
		v[name] = map[string][]byte{}
		for key := range value {
			v[name][key] = []byte(value[key].(string))
		}
		return map[string]any{"name": name}
	}
	v[name] = map[string][]byte{"k": []byte(value.(string))}
	return map[string]any{"name": name, "key": "k"}
}

// nameNamespaces completes the Secret references as a cluster-scoped object must.
func nameNamespaces(fields kind.Fields, spec map[string]any) {
	for _, f := range fields {
		for _, inner := range values.Blocks(spec[f.SpecName()]) {
			if f.FromSecret() {
				inner["namespace"] = "default"
			}
			nameNamespaces(f.Fields, inner)
		}
	}
}
