// Package unknown stands in for the values that only a later apply can give:
// what a reference will read, or a Secret will hold.
package unknown

import (
	"slices"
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

// Tolerate has the functions that a kind declares neither change nor refuse a stand-in, nor search for one.
func Tolerate(k *kind.Kind) {
	tolerateInUpgrades(k)
	for f := range k.Fields.All() {
		f.Respell, f.InID = passing(f.Respell), passing(f.InID)
		if refuses := f.Refuses; refuses != nil {
			f.Refuses = func(text string) error {
				if In(text) {
					return nil
				}
				return refuses(text)
			}
		}
	}
	if lookup := k.Declared.Identity.Lookup; lookup != nil {
		k.Declared.Identity.Lookup = &declare.Lookup{By: lookup.By, Find: func(list declare.Lister, arguments values.Block) (string, error) {
			if slices.ContainsFunc(lookup.By, func(path string) bool { return In(values.Get(arguments, path)) }) {
				return "", nil
			}
			return lookup.Find(list, arguments)
		}}
	}
}

func passing(spell func(string) string) func(string) string {
	if spell == nil {
		return nil
	}
	return func(text string) string {
		if In(text) {
			return text
		}
		return spell(text)
	}
}

func tolerateInUpgrades(k *kind.Kind) {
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
