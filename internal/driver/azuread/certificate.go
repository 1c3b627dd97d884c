package azuread

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"os"
	"time"
)

// selfSigned returns a server's settings for some hosts, and a temporary file with its certificate. The key stays in memory.
func selfSigned(hosts ...string) (_ *tls.Config, path string, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, "", err
	}
	template := &x509.Certificate{DNSNames: hosts, NotBefore: time.Now().AddDate(0, 0, -1), NotAfter: time.Now().AddDate(100, 0, 0)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, "", err
	}
	file, err := os.CreateTemp("", "azuread-*.pem")
	if err != nil {
		return nil, "", err
	}
	if err := errors.Join(pem.Encode(file, &pem.Block{Type: "CERTIFICATE", Bytes: certificate}), file.Close()); err != nil {
		return nil, "", errors.Join(err, os.Remove(file.Name()))
	}
	return &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		// There is a handshake for each request, and it never leaves the pod.
		CurvePreferences: []tls.CurveID{tls.X25519}, SessionTicketsDisabled: true, MinVersion: tls.VersionTLS13,
	}, file.Name(), nil
}
