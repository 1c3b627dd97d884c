// Package vet holds the checks of declarations that are the same for every Terraform provider.
package vet

import (
	"regexp"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
)

var (
	// credentialName matches names that end in a word for a credential, or for an
	// address that is often signed.
	credentialName = regexp.MustCompile(`(^|_)(password|passwd|pwd|passphrase|secret|token|credential|key|psk|sas|signature|connection_string|` +
		`(service|callback|trigger|webhook|source|signed|sas|sas_template)_ur[il])s?(_base64|_wo|_value|_data|_pem)?$`)
	// publicName matches those of them that say that they are none.
	publicName = regexp.MustCompile(`(^|_)(public|partition|row)_key(_pem|_data)?$`)
)

// suggestsCredential reports whether a text's name calls for a verdict.
func suggestsCredential(name string) bool {
	return credentialName.MatchString(name) && !publicName.MatchString(name)
}

// Secrecy demands a verdict on each field that may be a credential which
// its provider has not marked: it would show in the status and in messages.
func Secrecy(k *kind.Kind) []error {
	var mistakes []error
	for f := range k.Fields.All() {
		suspect := !f.IsBlock() && f.ItemType() == schema.TypeString && !f.Sensitive && !k.IsPlainCredential(f) && suggestsCredential(f.Name)
		switch {
		case suspect && f.Secrecy == declare.Unjudged:
			mistakes = append(mistakes, kind.Mistake(k.Declared,
				"the name of %q suggests a credential, but %s does not mark it as sensitive; declare Sensitive(%[1]q), or Harmless(%[1]q) if it holds none", f.Path, k.Provider()))
		case !suspect && !f.Revealed && f.Secrecy == declare.Public:
			mistakes = append(mistakes, kind.Mistake(k.Declared, "%q is declared as harmless, but nothing suggests otherwise; remove the declaration", f.Path))
		}
	}
	return mistakes
}
