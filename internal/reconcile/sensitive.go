package reconcile

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// eachSensitive visits every sensitive scalar, with its path as upjet writes it.
func eachSensitive(fields kind.Fields, b values.Block, at string, visit func(path string, v any)) {
	for _, f := range fields {
		switch v := b[f.Name]; {
		case v == nil:
		case f.IsBlock():
			for i, item := range values.Blocks(v) {
				eachSensitive(f.Fields, item, values.Join(at, f.Name)+"."+strconv.Itoa(i), visit)
			}
		case f.Sensitive:
			eachScalar(v, values.Join(at, f.Name), visit)
		}
	}
}

func eachScalar(v any, path string, visit func(path string, v any)) {
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			eachScalar(item, path+"."+strconv.Itoa(i), visit)
		}
	case values.Block:
		for key, item := range v {
			eachScalar(item, path+"."+key, visit)
		}
	default:
		visit(path, v)
	}
}

// Details returns the connection details of the observed resource, or nil if the
// object may not publish any. An empty one may be only unknown: Azure gives some
// secrets just once.
func (a *Assessment) Details() map[string][]byte {
	if a.Observed == nil || a.Refused() || a.outranked {
		return nil
	}
	details := attributes(a.Kind, a.Observed)
	if more := a.Kind.Declared.Connection; more != nil {
		for key, value := range more(a.Observed) {
			details[key] = []byte(value)
		}
	}
	if len(a.Record.Unsent) > 0 {
		maps.DeleteFunc(details, func(_ string, value []byte) bool { return len(value) == 0 })
	}
	return details
}

func attributes(k *kind.Kind, resource values.Block) map[string][]byte {
	details := map[string][]byte{}
	eachSensitive(k.Fields, resource, "attribute", func(key string, v any) {
		if len(validation.IsConfigMapKey(key)) == 0 {
			details[key] = fmt.Append(nil, v)
		}
	})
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

// digests returns a digest of each sensitive argument that the spec sets.
func (a *Assessment) digests() map[string]string {
	if a.secretDigests != nil {
		return a.secretDigests
	}
	a.secretDigests = map[string]string{}
	for f := range a.Kind.Fields.All() {
		if !f.Sensitive || !f.Argument {
			continue
		}
		parent, _ := values.Split(f.Path)
		var given []any
		for _, b := range values.BlocksAt(a.spec, parent) {
			if b[f.Name] != nil {
				given = append(given, b[f.Name])
			}
		}
		if given != nil {
			a.secretDigests[f.Path] = a.Record.SecretDigest(a.Object, f.Path, values.Format(given))
		}
	}
	return a.secretDigests
}
