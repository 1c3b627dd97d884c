package desire

import (
	"crypto/rand"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
)

// A Password is one that is made up for a create.
type Password struct {
	kind.SecretRef
	Value string
}

// PasswordRef returns where a password is to be made up, if the spec asks for that and
// its Secret holds none. Ask it for a missing resource only: losing a Secret must not
// change a live password.
func PasswordRef(s locate.Subject) (ref kind.SecretRef, wanted bool) {
	declared := s.Kind.Declared.Password
	if declared == nil || s.Spec.AsWritten[declared.Switch] != true || values.String(s.Spec.Arguments, declared.Argument) != "" {
		return ref, false
	}
	given, _ := s.Object.ForProvider()[s.Kind.Fields.Find(declared.Argument).SpecName()].(map[string]any)
	ref = kind.SecretRefIn(given)
	return ref, ref.Name != ""
}

// NewPassword makes one up. Its prefix supplies the classes of characters that Azure insists on.
func NewPassword(ref kind.SecretRef) *Password {
	return &Password{SecretRef: ref, Value: "Pw-" + rand.Text()}
}

// Over has the password's Secret read as if it held the password already.
func (p *Password) Over(stored kind.SecretReader) kind.SecretReader {
	return func(ref kind.SecretRef) (map[string][]byte, error) {
		if ref == p.SecretRef {
			return map[string][]byte{ref.Key: []byte(p.Value)}, nil
		}
		return stored(ref)
	}
}
