package providers

import (
	"crypto/sha1"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/vaultdata"
)

func webCertificates() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.Web/certificates", Stateless: true, Merge: true, Create: ok,
		Secret: []string{"properties.pfxBlob", "properties.password"}, Prepare: prepareWebCertificate,
	}}}
}

func thumbprint(der []byte) string { return fmt.Sprintf("%X", sha1.Sum(der)) }

func prepareWebCertificate(w *arm.Write) *arm.Error {
	properties := w.Body.Object("properties")
	if w.Old != nil && properties.Text("pfxBlob") == "" {
		return nil
	}
	certificate, err := webCertificate(w.Store, properties)
	if err != nil {
		return badRequest("BadRequest", "The certificate cannot be read: %v.", err)
	}
	hosts := certificate.DNSNames
	if len(hosts) == 0 {
		hosts = []string{certificate.Subject.CommonName}
	}
	properties.Set("hostNames", hosts)
	properties["subjectName"], properties["issuer"], properties["thumbprint"] = certificate.Subject.CommonName, certificate.Issuer.CommonName, thumbprint(certificate.Raw)
	properties["issueDate"], properties["expirationDate"] = certificate.NotBefore.UTC().Format(time.RFC3339), certificate.NotAfter.UTC().Format(time.RFC3339)
	return nil
}

// webCertificate takes a certificate from the request or from a vault, or has one issued for a host name.
func webCertificate(s *arm.Store, properties arm.Object) (*x509.Certificate, error) {
	if host := properties.Text("canonicalName"); host != "" {
		return vaultdata.SelfSigned(host)
	}
	if vault := s.Get(arm.ParseID(properties.Text("keyVaultId"))); vault != nil {
		return vaultdata.CertificateIn(vault, properties.Text("keyVaultSecretName"))
	}
	return vaultdata.ParseCertificate(properties.Text("pfxBlob"), properties.Text("password"))
}

func preparePublicCertificate(w *arm.Write) *arm.Error {
	der, err := base64.StdEncoding.DecodeString(w.Body.Text("properties.blob"))
	if err == nil {
		_, err = x509.ParseCertificate(der)
	}
	if err != nil {
		return badRequest("BadRequest", "The certificate cannot be read: %v.", err)
	}
	w.Body.Set("properties.thumbprint", thumbprint(der))
	return nil
}
