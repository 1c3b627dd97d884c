package credentials

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1" //nolint:gosec // Entra looks a certificate up by its SHA-1 thumbprint.
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v4"
	"software.sslmate.com/src/go-pkcs12"
)

const assertionLife = 10 * time.Minute

// archive returns the principal's certificate and key as a PKCS#12 file.
func (p principal) archive() ([]byte, error) {
	archive, err := base64.StdEncoding.DecodeString(strings.TrimSpace(p.certificate))
	if err != nil {
		return nil, errors.New("clientCertificate must be a PKCS#12 (.pfx) file in base64")
	}
	return archive, nil
}

// certificateAssertion returns a maker of the signed statements by which a
// principal proves to a token endpoint that it holds a certificate's key.
func certificateAssertion(p principal, endpoint string) (func() (string, error), error) {
	archive, err := p.archive()
	if err != nil {
		return nil, err
	}
	key, certificate, _, err := pkcs12.DecodeChain(archive, p.password)
	if errors.Is(err, pkcs12.ErrIncorrectPassword) {
		return nil, errors.New("clientCertificatePassword does not open clientCertificate")
	}
	if err != nil {
		return nil, fmt.Errorf("clientCertificate is not a PKCS#12 (.pfx) file with a key: %w", err)
	}
	if _, ok := key.(*rsa.PrivateKey); !ok {
		return nil, errors.New("clientCertificate must have an RSA key")
	}
	thumbprint := sha1.Sum(certificate.Raw) //nolint:gosec // See the import.

	return func() (string, error) {
		now := time.Now()
		assertion := jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.MapClaims{
			"aud": endpoint,
			"iss": p.clientID,
			"sub": p.clientID,
			"jti": rand.Text(),
			"nbf": now.Unix(),
			"exp": now.Add(assertionLife).Unix(),
		})
		assertion.Header["x5t"] = base64.RawURLEncoding.EncodeToString(thumbprint[:])
		return assertion.SignedString(key)
	}, nil
}
