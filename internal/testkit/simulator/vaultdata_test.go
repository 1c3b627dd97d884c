package simulator_test

import (
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"path"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func certificatePolicy(issuer, form string) string {
	return `{"policy":{"issuer":{"name":"` + issuer + `"},"key_props":{"kty":"EC","crv":"P-256"},"secret_props":{"contentType":"` + form + `"},
		"x509_props":{"subject":"CN=www.example.com","sans":{"dns_names":["example.com"]},"validity_months":3}}}`
}

func startVault(t *testing.T) (c *client, uri string) {
	t.Helper()
	c = start(t, simulator.Options{})
	return c, c.get(c.put(c.group+vaultPath, located)).Text("properties.vaultUri")
}

func TestCertificateHasItsSecretAndKey(t *testing.T) {
	c, vault := startVault(t)
	c.want(202, "", "POST", vault+"certificates/tls/create", certificatePolicy("Self", "application/x-pem-file"))
	equal(t, "the operation", c.get(vault+"certificates/tls/pending").Text("status"), "completed")
	certificate := c.get(vault + "certificates/tls")
	equal(t, "the key's version", path.Base(c.get(vault+"keys/tls").Text("key.kid")), path.Base(certificate.Text("id")))
	value := []byte(c.get(certificate.Text("sid")).Text("value"))
	pair, err := tls.X509KeyPair(value, value)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "the secret's certificate", base64.StdEncoding.EncodeToString(pair.Leaf.Raw), certificate.Text("cer"))
	equal(t, "its names", pair.Leaf.Subject.CommonName+" "+pair.Leaf.DNSNames[0], "www.example.com example.com")
	c.want(403, "Forbidden", "PUT", vault+"secrets/tls", `{"value":"other"}`)
	c.want(403, "Forbidden", "DELETE", vault+"keys/tls", "")

	c.want(200, "", "DELETE", vault+"certificates/tls", "")
	c.want(404, "SecretNotFound", "GET", vault+"secrets/tls", "")
	c.want(409, "Conflict", "POST", vault+"certificates/tls/create", `{}`)
	c.want(200, "", "POST", vault+"deletedcertificates/tls/recover", "")
	equal(t, "the recovered secret", c.get(vault+"secrets/tls").Text("value"), string(value))

	c.want(200, "", "DELETE", vault+"certificates/tls", "")
	c.want(204, "", "DELETE", vault+"deletedcertificates/tls", "")
	c.want(200, "", "PUT", vault+"secrets/tls", `{"value":"other"}`)
	c.want(409, "Conflict", "POST", vault+"certificates/tls/create", certificatePolicy("Self", "application/x-pem-file"))
}

func TestImportedCertificateGivesItsPolicy(t *testing.T) {
	c, vault := startVault(t)
	for name, form := range map[string]string{"pem": "application/x-pem-file", "pfx": "application/x-pkcs12"} {
		c.want(202, "", "POST", vault+"certificates/"+name+"/create", certificatePolicy("Self", form))
		request, err := json.Marshal(arm.Object{"value": c.get(vault + "secrets/" + name).Text("value")})
		if err != nil {
			t.Fatal(err)
		}
		imported := c.want(200, "", "POST", vault+"certificates/copy-"+name+"/import", string(request)).body
		equal(t, "the thumbprint", imported.Text("x5t"), c.get(vault+"certificates/"+name).Text("x5t"))
		equal(t, "the subject", imported.Text("policy.x509_props.subject"), "CN=www.example.com")
		equal(t, "the months", imported.Number("policy.x509_props.validity_months"), 3)
		equal(t, "the curve", imported.Text("policy.key_props.crv"), "P-256")
		equal(t, "the form", imported.Text("policy.secret_props.contentType"), form)
	}
	c.want(400, "BadParameter", "POST", vault+"certificates/bad/import", `{"value":"ZXhhbXBsZQ=="}`)
}

func TestCertificateIssuers(t *testing.T) {
	c, vault := startVault(t)
	c.want(400, "BadParameter", "POST", vault+"certificates/tls/create", certificatePolicy("ca", "application/x-pkcs12"))
	c.want(200, "", "PUT", vault+"certificates/issuers/ca", `{"provider":"DigiCert","credentials":{"account_id":"me","pwd":"hidden"}}`)
	equal(t, "the password", c.get(vault+"certificates/issuers/ca").Text("credentials.pwd"), "")
	c.want(202, "", "POST", vault+"certificates/tls/create", certificatePolicy("ca", "application/x-pkcs12"))

	c.want(202, "", "POST", vault+"certificates/manual/create", certificatePolicy("Unknown", "application/x-pkcs12"))
	equal(t, "the operation that awaits a signature", c.get(vault+"certificates/manual/pending").Text("status"), "inProgress")
	c.want(403, "Forbidden", "GET", vault+"secrets/manual", "")
}

func TestSASDefinitionsGoWithTheirAccount(t *testing.T) {
	c, vault := startVault(t)
	c.want(404, "StorageAccountNotFound", "PUT", vault+"storage/logs/sas/read", `{}`)
	c.want(200, "", "PUT", vault+"storage/logs", `{}`)
	c.want(200, "", "PUT", vault+"storage/logs/sas/read", `{}`)
	c.want(200, "", "DELETE", vault+"storage/logs", "")
	c.want(404, "SasDefinitionNotFound", "GET", vault+"storage/logs/sas/read", "")
}
