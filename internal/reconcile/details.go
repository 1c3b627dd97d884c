package reconcile

import (
	"fmt"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Details returns the connection details of the observed resource, or nil if the
// object may not publish any. An empty one may be only unknown: Azure gives some
// secrets just once.
func (a *Assessment) Details() map[string][]byte {
	k, observed := a.Case.Kind, a.Case.Seen.Observed()
	if observed == nil || a.Refused() || a.outranked {
		return nil
	}
	details := DetailsOf(k, observed)
	if len(a.Record.Unsent) > 0 {
		maps.DeleteFunc(details, func(_ string, value []byte) bool { return len(value) == 0 })
	}
	return details
}

// DetailsOf returns all the connection details that a resource has.
func DetailsOf(k *kind.Kind, resource values.Block) map[string][]byte {
	details := map[string][]byte{}
	k.Fields.EachSensitive(resource, "attribute", func(key string, v any) {
		if len(validation.IsConfigMapKey(key)) == 0 {
			details[key] = fmt.Append(nil, v)
		}
	})
	for _, key := range k.Declared.Connection {
		if value, ok := key.Value(resource); ok {
			details[key.Name] = []byte(value)
		}
	}
	return details
}

// GivenOnce returns the connection details of a resource that no later read will
// tell again. Those that the values lack are empty.
func GivenOnce(k *kind.Kind, resource values.Block) map[string][]byte {
	details := map[string][]byte{}
	for path, declared := range k.Declared.Fields {
		if parent, _ := values.Split(path); resource != nil && declared.GivenOnce.HoldsIn(resource) && len(values.BlocksAt(resource, parent)) > 0 {
			details["attribute."+strings.ReplaceAll(path, ".", ".0.")] = []byte(values.String(resource, path))
		}
	}
	return details
}
