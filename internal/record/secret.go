package record

import (
	"cmp"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	digestRounds = 20_000
	digestBytes  = 4
)

// SecretDigest tells whether a sensitive value has changed. Whoever can read
// the object sees it, so it is salted, slow, and too short to confirm a guess
// among many.
func (r Record) SecretDigest(o metav1.Object, path, value string) string {
	// Key fails only on a length that it does not allow.
	key, _ := pbkdf2.Key(sha256.New, value, []byte(Annotation+r.SaltOf(o)+"/"+path), digestRounds, sha256.Size)
	return base64.RawURLEncoding.EncodeToString(key[:digestBytes])
}

// SaltOf returns what salts the digests in an object's record.
func (r Record) SaltOf(o metav1.Object) string { return cmp.Or(r.Salt, nameOf(o)) }
