package vaultdata

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// The forms in which a certificate's secret holds it.
const (
	asPKCS12 = "application/x-pkcs12"
	asPEM    = "application/x-pem-file"
)

// keyUsages are in the order of their bits in X.509.
var keyUsages = strings.Fields("digitalSignature nonRepudiation keyEncipherment dataEncipherment keyAgreement keyCertSign cRLSign encipherOnly decipherOnly")

// A bundle is a certificate with its private key.
type bundle struct {
	certificate *x509.Certificate
	key         crypto.Signer
	// form is that in which it was imported.
	form string
}

// issue makes a self-signed certificate with the key, common name, alternative names and validity of a policy.
func issue(policy arm.Object) (*bundle, error) {
	key, err := newKey(policy.Object("key_props"))
	if err != nil {
		return nil, fmt.Errorf("its key is refused, as %w", err)
	}
	wanted, now := policy.Object("x509_props"), time.Now()
	_, name, _ := strings.Cut(wanted.Text("subject"), "CN=")
	name, _, _ = strings.Cut(name, ",")
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, DNSNames: wanted.Texts("sans.dns_names"), EmailAddresses: wanted.Texts("sans.emails"),
		NotBefore: now.Add(-10 * time.Minute), NotAfter: now.AddDate(0, int(wanted.Number("validity_months")), 0),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	certificate, err := x509.ParseCertificate(der)
	return &bundle{certificate: certificate, key: key}, err
}

// decode reads PEM, or else PEM or PKCS#12 in base64.
func decode(value, password string) (*bundle, error) {
	data, err := base64.StdEncoding.DecodeString(value)
	if err != nil {
		data = []byte(value)
	}
	b := &bundle{form: asPKCS12}
	var key crypto.PrivateKey
	if block, _ := pem.Decode(data); block != nil {
		var pair tls.Certificate
		pair, err = tls.X509KeyPair(data, data)
		b.form, b.certificate, key = asPEM, pair.Leaf, pair.PrivateKey
	} else {
		key, b.certificate, _, err = pkcs12.DecodeChain(data, password)
	}
	if err != nil {
		return nil, err
	}
	if b.key, _ = key.(crypto.Signer); b.key == nil {
		return nil, errors.New("its key cannot sign")
	}
	return b, nil
}

// describeIn puts into a policy what an imported certificate says of itself.
func (b *bundle) describeIn(policy arm.Object) {
	usages := []string{}
	for bit, usage := range keyUsages {
		if b.certificate.KeyUsage&(1<<bit) != 0 {
			usages = append(usages, usage)
		}
	}
	const hoursInMonth = 24 * 365.25 / 12
	policy.Set("x509_props.subject", b.certificate.Subject.String())
	policy.Set("x509_props.key_usage", usages)
	policy.Set("x509_props.validity_months", math.Round(b.certificate.NotAfter.Sub(b.certificate.NotBefore).Hours()/hoursInMonth))
	policy.Set("secret_props.contentType", b.form)
	key := policy.Object("key_props")
	_, hsm, _ := strings.Cut(key.Text("kty"), "-")
	switch public := b.key.Public().(type) {
	case *rsa.PublicKey:
		key.Set("kty", strings.TrimSuffix("RSA-"+hsm, "-"))
		key.Set("key_size", public.N.BitLen())
	case *ecdsa.PublicKey:
		key.Set("kty", strings.TrimSuffix("EC-"+hsm, "-"))
		key.Set("key_size", public.Params().BitSize)
		key.Set("crv", public.Params().Name)
	}
}

// encode gives the value of the certificate's secret.
func (b *bundle) encode(form string, withKey bool) (string, error) {
	var data []byte
	var err error
	switch {
	case form == asPEM:
		if withKey {
			data, err = x509.MarshalPKCS8PrivateKey(b.key)
			data = pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: data})
		}
		return string(data) + string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: b.certificate.Raw})), err
	case form != asPKCS12:
		err = fmt.Errorf("its content type %q is neither %s nor %s", form, asPKCS12, asPEM)
	case withKey:
		data, err = pkcs12.Modern.Encode(b.key, b.certificate, nil, "")
	default:
		data, err = pkcs12.Modern.EncodeTrustStore([]*x509.Certificate{b.certificate}, "")
	}
	return base64.StdEncoding.EncodeToString(data), err
}
