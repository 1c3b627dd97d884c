package record

import (
	"cmp"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	digestRounds = 20_000
	digestBytes  = 4
	// inDoubt stands for the digest of a value that may be the old or the new one.
	inDoubt = "?"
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

// SecretsWhileSending returns the digests for as long as an update to others may or
// may not have reached Azure. No value matches one that it changes, not even the old.
func (r Record) SecretsWhileSending(next map[string]string) map[string]string {
	digests := maps.Clone(r.Secrets)
	for path, digest := range digests {
		if next[path] != "" && next[path] != digest {
			digests[path] = inDoubt
		}
	}
	return digests
}
