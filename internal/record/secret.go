package record

import (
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
func SecretDigest(o metav1.Object, path, value string) string {
	// Key fails only on a length that it does not allow.
	key, _ := pbkdf2.Key(sha256.New, value, []byte(Annotation+owner(o)+"/"+path), digestRounds, sha256.Size)
	return base64.RawURLEncoding.EncodeToString(key[:digestBytes])
}
