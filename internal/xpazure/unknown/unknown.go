// Package unknown stands in for the values that only a later apply can give:
// what a reference will read, or a Secret will hold.
package unknown

import (
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const mark = "(unknown until "

// Until returns a stand-in, which reads well wherever the value would be shown.
func Until(event string) string { return mark + event + ")" }

// In reports whether a stand-in is, or is part of, a value.
func In(v any) bool {
	text, isText := v.(string)
	if !isText {
		text = values.Format(v)
	}
	return strings.Contains(text, mark)
}

// Tolerate has a kind's validators and upgrades pass a stand-in on. The rules
// between fields still count it as set.
func Tolerate(k *kind.Kind) {
	for f := range k.Fields.All() {
		s := f.Schema
		if item, ok := s.Elem.(*schema.Schema); ok {
			s = item
		}
		if s.Type == schema.TypeString {
			tolerate(s)
		}
	}
	for i, former := range k.Declared.Formers {
		if former.Upgrade == nil {
			continue
		}
		_, name := values.Split(former.Path)
		k.Declared.Formers[i].Upgrade = func(b values.Block, cloud declare.Cloud) (any, error) {
			if text := values.String(b, name); In(text) {
				return text, nil
			}
			return former.Upgrade(b, cloud)
		}
	}
}

func tolerate(s *schema.Schema) {
	if validate := s.ValidateFunc; validate != nil {
		s.ValidateFunc = func(v any, key string) ([]string, []error) {
			if In(v) {
				return nil, nil
			}
			return validate(v, key)
		}
	}
	if validate := s.ValidateDiagFunc; validate != nil {
		s.ValidateDiagFunc = func(v any, path cty.Path) diag.Diagnostics {
			if In(v) {
				return nil
			}
			return validate(v, path)
		}
	}
}

// Secret is the data of a Secret whose content is not known.
func Secret(ref kind.SecretRef) (map[string][]byte, error) {
	return map[string][]byte{ref.Key: []byte(Until("Secret " + ref.Name + " is read"))}, nil
}

// A Cloud is a declare.Cloud that asks Azure nothing.
type Cloud struct {
	kind.Ambient

	// Account stands in for the ID of the storage account of a name.
	Account func(name string) string
}

// StorageAccountID implements declare.Cloud.
func (c Cloud) StorageAccountID(name string) (string, error) { return c.Account(name), nil }

// StorageSuffix implements declare.Cloud.
func (c Cloud) StorageSuffix() string { return c.Ambient.StorageSuffix }

// Subscription implements declare.Cloud.
func (c Cloud) Subscription() string { return c.Ambient.Subscription }
