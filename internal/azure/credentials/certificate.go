package credentials

import (
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"software.sslmate.com/src/go-pkcs12"
)

// openCertificate returns the content of a principal's PKCS#12 file. azidentity's
// own parser can't read those that OpenSSL 3 writes by default.
func openCertificate(p principal) ([]*x509.Certificate, *rsa.PrivateKey, error) {
	archive, err := base64.StdEncoding.DecodeString(strings.TrimSpace(p.certificate))
	if err != nil {
		return nil, nil, errors.New("clientCertificate must be a PKCS#12 (.pfx) file in base64")
	}
	anyKey, certificate, others, err := pkcs12.DecodeChain(archive, p.password)
	if errors.Is(err, pkcs12.ErrIncorrectPassword) {
		return nil, nil, errors.New("clientCertificatePassword does not open clientCertificate")
	}
	if err != nil {
		return nil, nil, fmt.Errorf("clientCertificate is not a PKCS#12 (.pfx) file with a key: %w", err)
	}
	key, ok := anyKey.(*rsa.PrivateKey)
	if !ok {
		return nil, nil, errors.New("clientCertificate must have an RSA key")
	}
	return append(others, certificate), key, nil
}
