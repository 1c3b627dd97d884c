// Package publish reads spec.publish, which hands values of a resource to applications
// under keys that the user chooses, and picks those values. It makes no request.
package publish

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Where a manifest has the parts of a Publication.
const (
	ConfigMapPath  = "spec.publish.configMap"
	SecretKeysPath = "spec.publish.secretKeys"
)

// A Publication is what an object asks to have published.
type Publication struct {
	// ConfigMap is zero if none is asked for. Misnamed says that one is, by a name that none can have.
	ConfigMap types.NamespacedName
	Misnamed  bool
	// ToConfigMap and ToSecret are sorted, and have only keys that may be written.
	ToConfigMap, ToSecret Entries
	// Faults are the mistakes in it. None concerns more than its own key or ConfigMap.
	Faults []*kind.FieldError

	kind *kind.Kind
}

// An Entry is a key, and where its value comes from.
type Entry struct {
	Key string
	// From is the source as the user wrote it.
	From string
	// source is nil if From is a mistake.
	source source
}

// Entries are those of one ConfigMap or Secret.
type Entries []Entry

// Of reads an object's spec.publish.
func Of(k *kind.Kind, o managed.Object) Publication {
	p := Publication{kind: k}
	if configMap, wanted := values.Get(o.Object, ConfigMapPath).(map[string]any); wanted {
		name := o.Secret(values.String(configMap, "namespace"), values.String(configMap, "name"))
		p.vetName("name", name.Name, validation.IsDNS1123Subdomain)
		if !o.Namespaced() {
			p.vetName("namespace", name.Namespace, validation.IsDNS1123Label)
		}
		if !p.Misnamed {
			p.ConfigMap = name
		}
		p.ToConfigMap = p.entries(o, ConfigMapPath+".keys", false)
	}
	p.ToSecret = p.entries(o, SecretKeysPath, true)
	if _, connected := o.ConnectionSecret(); !connected && len(p.ToSecret) > 0 {
		p.ToSecret = nil
		p.fault(SecretKeysPath, errors.New("these keys go to the connection Secret, so set spec.writeConnectionSecretToRef"))
	}
	return p
}

// pathOf returns where a manifest has a key of a map.
func pathOf(at, key string) string {
	return at + strings.TrimPrefix(fieldpath.Segments{fieldpath.Field("_"), fieldpath.Field(key)}.String(), "_")
}

func (p *Publication) fault(path string, err error) {
	p.Faults = append(p.Faults, &kind.FieldError{Path: path, Err: err})
}

func (p *Publication) vetName(field, name string, complaints func(string) []string) {
	if len(complaints(name)) > 0 {
		p.Misnamed = true
		p.fault(ConfigMapPath+"."+field, fmt.Errorf("%q is no valid %s: use lower-case letters, digits and '-'", name, field))
	}
}

func (p *Publication) entries(o managed.Object, at string, secret bool) (entries Entries) {
	keys, _ := values.Get(o.Object, at).(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		path := pathOf(at, key)
		switch {
		case len(validation.IsConfigMapKey(key)) > 0:
			p.fault(path, fmt.Errorf("%q is no valid key: use up to 253 letters, digits, '-', '_' and '.', and don't start with '..'", key))
			continue
		case secret && isReserved(p.kind, key):
			p.fault(path, errors.New("that key is kept for the kind's own connection details. Choose another"))
			continue
		}
		from, _ := keys[key].(string)
		source, err := sourceOf(p.kind, from, secret)
		if err != nil {
			p.fault(path, err)
		}
		entries = append(entries, Entry{Key: key, From: from, source: source})
	}
	return entries
}

// Pick returns the entries' values, from status.atProvider and the connection details, and
// the entries that have none. A key whose source is a mistake keeps its last value, so
// that a slip in an edit takes nothing from an application.
func (entries Entries) Pick(status map[string]any, details map[string][]byte, last map[string]string) (picked map[string]string, absent Entries) {
	picked = map[string]string{}
	for _, e := range entries {
		value, found := last[e.Key]
		if e.source != nil {
			value, found = e.source(status, details)
		}
		if found {
			picked[e.Key] = value
		} else if e.source != nil {
			absent = append(absent, e)
		}
	}
	return picked, absent
}
