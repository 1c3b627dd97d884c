package reconcile

import (
	"crypto/rand"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A Password is one that the engine has made up for a create.
type Password struct {
	kind.SecretRef
	Value string
}

// makeUpPassword has the password's Secret read as if it held a new one, if it
// holds none and the spec asks for that. It reports whether it did. It is for a
// missing resource only: losing a Secret must not change a live password.
func (a *Assessment) makeUpPassword() bool {
	declared := a.Kind.Declared.Password
	if declared == nil || a.Secrets == nil || a.asWritten[declared.Switch] != true || values.String(a.arguments, declared.Argument) != "" {
		return false
	}
	given, _ := a.Object.ForProvider()[a.Kind.Fields.Find(declared.Argument).SpecName()].(map[string]any)
	// The prefix supplies the classes of characters that Azure insists on.
	made := &Password{SecretRef: kind.SecretRefIn(given), Value: "Pw-" + rand.Text()}
	if made.Name == "" {
		return false
	}
	stored := a.Secrets
	a.NewPassword, a.Secrets = made, func(ref kind.SecretRef) (map[string][]byte, error) {
		if ref == made.SecretRef {
			return map[string][]byte{ref.Key: []byte(made.Value)}, nil
		}
		return stored(ref)
	}
	return true
}
