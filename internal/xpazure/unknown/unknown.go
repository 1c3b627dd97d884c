// Package unknown stands in for the values that only a later apply can give:
// what a reference will read, or a Secret will hold.
package unknown

import (
	"strings"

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

// Tolerate has a kind's upgrades pass a stand-in on.
func Tolerate(k *kind.Kind) {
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

// Secret is the data of a Secret whose content is not known.
func Secret(ref kind.SecretRef) (map[string][]byte, error) {
	return map[string][]byte{ref.Key: []byte(Until("Secret " + ref.Name + " is read"))}, nil
}
