package vaultdata

import (
	"crypto/x509"
	"fmt"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// These serve the resource providers that take certificates.

// CertificateIn returns the certificate that the newest version of a vault's secret holds, with its key.
func CertificateIn(vault *arm.Resource, secret string) (*x509.Certificate, error) {
	var it *item
	if held, _ := vault.Data.(*contents); held != nil {
		it = held.items[strings.ToLower(secrets+"/"+secret)]
	}
	if it == nil || it.deleted {
		return nil, fmt.Errorf("the vault %s has no secret %s", vault.ID.Name, secret)
	}
	return ParseCertificate(it.latest().Text("value"), "")
}

// ParseCertificate returns the certificate of a PEM or PKCS#12 bundle, which must hold its key too.
func ParseCertificate(value, password string) (*x509.Certificate, error) {
	b, err := decode(value, password)
	if err != nil {
		return nil, err
	}
	return b.certificate, nil
}

// SelfSigned returns a new certificate for a host name, valid for six months.
func SelfSigned(host string) (*x509.Certificate, error) {
	b, err := issue(arm.Object{
		"key_props":  arm.Object{"kty": "EC"},
		"x509_props": arm.Object{"subject": "CN=" + host, "validity_months": 6},
	}.Clone())
	if err != nil {
		return nil, err
	}
	return b.certificate, nil
}
