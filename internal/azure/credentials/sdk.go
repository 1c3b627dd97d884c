package credentials

import (
	"net/url"
	"strings"

	"github.com/hashicorp/go-azure-sdk/sdk/auth"
)

// SDKCredentials returns the identity for the parts of azurerm that sign in by
// themselves. Only the identity's own method is enabled. A federated token is
// the file's content of now, so call this for each operation.
func (id *Identity) SDKCredentials() (auth.Credentials, error) {
	p := id.principal
	c := auth.Credentials{Environment: id.Environment, TenantID: p.tenantID, ClientID: p.clientID}
	var err error
	switch {
	case p.msiEndpoint != "":
		c.EnableAuthenticatingUsingManagedIdentity = true
		c.CustomManagedIdentityEndpoint, c.CustomManagedIdentityAPIVersion = splitAPIVersion(p.msiEndpoint)
	case p.tokenFile != "":
		c.EnableAuthenticationUsingOIDC = true
		c.OIDCAssertionToken, err = federatedToken(p.tokenFile)()
	case p.certificate != "":
		c.EnableAuthenticatingUsingClientCertificate, c.ClientCertificatePassword = true, p.password
		c.ClientCertificateData, err = p.archive()
	default:
		c.EnableAuthenticatingUsingClientSecret, c.ClientSecret = true, p.secret
	}
	return c, err
}

// splitAPIVersion takes the query off an endpoint, to which the SDK appends its
// own.
func splitAPIVersion(endpoint string) (bare, version string) {
	bare, rawQuery, _ := strings.Cut(endpoint, "?")
	query, _ := url.ParseQuery(rawQuery) // What does not parse names no version.
	return bare, query.Get("api-version")
}
