package graph

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const keys = "keyCredentials"

// prepareKeys completes new credentials from their certificates. A read withholds
// the key, so a credential that is sent back without one stays as it was.
func prepareKeys(w *write) *arm.Error {
	for _, key := range w.body.Objects(keys) {
		if old := item(w.old, keys, "keyId", key.Text("keyId")); old != nil && (key.Text("key") == "" || key.Text("key") == old.Text("key")) {
			key["key"] = nil
			key.Fill(old)
			continue
		}
		data, err := base64.StdEncoding.DecodeString(key.Text("key"))
		if err != nil || len(data) == 0 {
			return badRequest("A new key credential needs a key in Base64.")
		}
		if key.Text("type") != "Symmetric" {
			if block, _ := pem.Decode(data); block != nil {
				data = block.Bytes
			}
			certificate, err := x509.ParseCertificate(data)
			if err != nil {
				return arm.Errorf(http.StatusBadRequest, "KeyCredentialsInvalidValue", "The key is not a valid certificate: %v.", err)
			}
			key.Fill(describe(certificate))
		}
		key.Default("keyId", uuid.NewString())
		inUTC(key)
	}
	return nil
}

// describe returns what a key credential takes from its certificate.
func describe(certificate *x509.Certificate) arm.Object {
	thumbprint := sha1.Sum(certificate.Raw)
	return arm.Object{
		"customKeyIdentifier": base64.StdEncoding.EncodeToString(thumbprint[:]), "displayName": certificate.Subject.String(),
		"startDateTime": certificate.NotBefore.UTC().Format(time.RFC3339), "endDateTime": certificate.NotAfter.UTC().Format(time.RFC3339),
	}
}

// addTokenSigningCertificate adds three credentials: the private key, the public key, and the private key's password.
func addTokenSigningCertificate(c *call, o *object) (*arm.Reply, *arm.Error) {
	input, refusal := c.input()
	if refusal != nil {
		return nil, refusal
	}
	input.Default("displayName", "CN=Microsoft Azure Federated SSO Certificate")
	input.Default("endDateTime", time.Now().AddDate(3, 0, 0).Format(time.RFC3339))
	input.Set("startDateTime", now())
	name, isCommonName := strings.CutPrefix(input.Text("displayName"), "CN=")
	if !isCommonName {
		return nil, badRequest("The displayName must start with 'CN='.")
	}
	if refusal := checkPeriod(input); refusal != nil {
		return nil, refusal
	}
	certificate, err := selfSigned(name, timeOf(input, "endDateTime"))
	if err != nil {
		return nil, badRequest("Cannot make the certificate: %v.", err)
	}
	private := arm.Object{"keyId": uuid.NewString(), "type": "AsymmetricX509Cert", "usage": "Sign", "key": nil}
	public := arm.Object{"keyId": uuid.NewString(), "type": "AsymmetricX509Cert", "usage": "Verify", "key": base64.StdEncoding.EncodeToString(certificate.Raw)}
	password := arm.Object{"keyId": private["keyId"], "hint": nil, "secretText": nil}
	for _, credential := range []arm.Object{private, public, password} {
		credential.Fill(describe(certificate))
	}
	o.body.Set(keys, append(o.body.Objects(keys), private, public))
	o.body.Set(passwords, append(o.body.Objects(passwords), password))
	public["thumbprint"] = fmt.Sprintf("%X", sha1.Sum(certificate.Raw))
	return arm.OK(public), nil
}

func selfSigned(name string, end time.Time) (*x509.Certificate, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotBefore: time.Now(), NotAfter: end}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	return x509.ParseCertificate(der)
}
