package engine

import (
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/providerazure/provider-azure/internal/kind"
	"github.com/providerazure/provider-azure/internal/record"
	"github.com/providerazure/provider-azure/internal/values"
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

// Details returns the connection details of the observed resource. An empty one
// may be only unknown: Azure gives some secrets just once.
func (a *Assessment) Details() map[string][]byte {
	details := map[string][]byte{}
	eachSensitive(a.Kind.Fields, a.Observed, "attribute", func(key string, v any) {
		if len(validation.IsConfigMapKey(key)) == 0 {
			details[key] = fmt.Append(nil, v)
		}
	})
	if more := a.Kind.Declared.Connection; more != nil {
		for key, value := range more(a.Observed) {
			details[key] = []byte(value)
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
			a.secretDigests[f.Path] = record.SecretDigest(a.Object, f.Path, values.Format(given))
		}
	}
	return a.secretDigests
}

// seedSecrets puts into prior the sensitive arguments that Azure is taken to
// have. Azure returns few of them, so the record's digests must tell.
func (a *Assessment) seedSecrets(fields kind.Fields, prior, given values.Block) {
	for f := range fields.Arguments() {
		switch v := given[f.Name]; {
		case v == nil:
		case f.Sensitive:
			if !a.wasInOrder() || a.Record.Secrets[f.Path] == a.digests()[f.Path] {
				prior[f.Name] = values.Copy(v)
			} else {
				delete(prior, f.Name)
			}
		case f.IsBlock():
			known := values.Blocks(prior[f.Name])
			for i, item := range values.Blocks(v) {
				if name := values.String(item, "name"); name != "" && !f.Single {
					i = slices.IndexFunc(known, func(b values.Block) bool { return b["name"] == name })
				}
				if i >= 0 && i < len(known) {
					a.seedSecrets(f.Fields, known[i], item)
				}
			}
		}
	}
}
