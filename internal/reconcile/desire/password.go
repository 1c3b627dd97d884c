package desire

import (
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
)

// A rotation adds two keys to the password's Secret, which are its key with these endings.
// All three are written at once, so a kill neither loses a password nor makes a second.
const (
	previousSuffix = ".previous"
	requestSuffix  = ".request"
)

// generated matches what NewPassword makes. Nothing else tells it from a user's in every backup.
var generated = regexp.MustCompile(`^Pw-[A-Z2-7]{26,}$`)

// A Password is one that is made up, for a create or a rotation.
type Password struct {
	kind.SecretRef
	Value string
	// Replaces is the password that the Secret has held so far, and Request the
	// digest of what asked for another. Both are empty for a create.
	Replaces, Request string
}

// PasswordRef returns where a password is to be made up, if the spec asks for that and
// its Secret holds none. Ask it for a missing resource only: losing a Secret must not
// change a live password.
func PasswordRef(s locate.Subject) (ref kind.SecretRef, wanted bool) {
	declared := s.Kind.Declared.Password
	if declared == nil || s.Spec.AsWritten[declared.Switch] != true || values.String(s.Spec.Arguments, declared.Argument) != "" {
		return ref, false
	}
	ref = passwordRefOf(s.Kind, s.Object)
	return ref, ref.Name != ""
}

// GeneratedPassword returns where an object's create would put a password, if its manifest asks for one.
func GeneratedPassword(k *kind.Kind, o managed.Object) (ref kind.SecretRef, asked bool) {
	if declared := k.Declared.Password; declared == nil || o.ForProvider()[k.Fields.Find(declared.Switch).SpecName()] != true {
		return ref, false
	}
	return passwordRefOf(k, o), true
}

func passwordRefOf(k *kind.Kind, o managed.Object) kind.SecretRef {
	given, _ := o.ForProvider()[k.Fields.Find(k.Declared.Password.Argument).SpecName()].(map[string]any)
	return kind.SecretRefIn(given)
}

// NewPassword makes one up. Its prefix supplies the classes of characters that Azure insists on.
func NewPassword(ref kind.SecretRef) *Password {
	return &Password{SecretRef: ref, Value: "Pw-" + rand.Text()}
}

// Data returns the keys to write to the password's Secret.
func (p *Password) Data() map[string][]byte {
	data := map[string][]byte{p.Key: []byte(p.Value)}
	if p.Replaces != "" {
		data[p.Key+previousSuffix], data[p.Key+requestSuffix] = []byte(p.Replaces), []byte(p.Request)
	}
	return data
}

// Over has the password's Secret read as if it held the password already.
func (p *Password) Over(stored kind.SecretReader) kind.SecretReader {
	return func(ref kind.SecretRef) (map[string][]byte, error) {
		if ref == p.SecretRef {
			return p.Data(), nil
		}
		return stored(ref)
	}
}

// PasswordRequest returns a digest of the object's request for a new password, or "" if it has none.
func PasswordRequest(o managed.Object) string {
	if request := strings.TrimSpace(o.GetAnnotations()[managed.RotatePassword]); request != "" {
		return diff.Digest(request)
	}
	return ""
}

// IsNewToResource reports whether the object is still to create, adopt or take over its resource, or
// has been restored. A request for a new password that it comes with may be of any age, and asks for nothing.
func IsNewToResource(s locate.Subject) bool {
	m := s.Recalled
	return m.Restored || m.ID == "" || (s.Policy.ShouldUpdate() && (m.Inherited || !m.WasInOrder()))
}

// RefusesRotation returns what the manifest alone has against a new password, or nil.
func RefusesRotation(k *kind.Kind, o managed.Object, policy managed.Policy) error {
	declared := k.Declared.Password
	if declared == nil {
		return errors.New("this kind has no generated password")
	}
	ref := passwordRefOf(k, o)
	switch connection, _ := o.ConnectionSecret(); {
	case !policy.ShouldUpdate():
		return errors.New("spec.managementPolicies does not allow updates")
	case o.ForProvider()[k.Fields.Find(declared.Switch).SpecName()] != true:
		return fmt.Errorf("%s is not true, so the password is your own: change it in its Secret", k.ManifestPath(declared.Switch))
	case ref.Name == "":
		return fmt.Errorf("%s is not set", k.ManifestPath(declared.Argument))
	case connection == o.Secret(ref.Namespace, ref.Name):
		return errors.New("the password is read from the connection Secret, which would show the new one before Azure has it")
	}
	return nil
}

// NextPassword makes up the password that answers the request of an object that RefusesRotation has
// passed. It returns nil if the Secret has that password already.
func NextPassword(s locate.Subject, secrets kind.SecretReader) (*Password, error) {
	ref, request := passwordRefOf(s.Kind, s.Object), PasswordRequest(s.Object)
	data, err := secrets(ref)
	switch {
	case err != nil || string(data[ref.Key+requestSuffix]) == request:
		return nil, err
	case !generated.Match(data[ref.Key]):
		return nil, RotationRefused(fmt.Errorf("this provider did not generate the one in Secret %q: change it there", s.Object.Secret(ref.Namespace, ref.Name)))
	}
	next := NewPassword(ref)
	next.Replaces, next.Request = string(data[ref.Key]), request
	return next, nil
}

// RotationRefused is the failure of a request for a new password that can't be honoured.
func RotationRefused(cause error) error {
	return failure.New(failure.InvalidSpec, "%v. Nothing was changed; to withdraw the request, remove the annotation %s", cause, managed.RotatePassword)
}
