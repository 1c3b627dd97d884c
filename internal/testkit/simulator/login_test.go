package simulator_test

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func TestLogin(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	assertion := func(issuer string, life time.Duration) string {
		encode := base64.RawURLEncoding.EncodeToString
		message := encode([]byte(`{"alg":"RS256"}`)) + "." + encode(fmt.Appendf(nil, `{"iss":%q,"exp":%d}`, issuer, time.Now().Add(life).Unix()))
		digest := sha256.Sum256([]byte(message))
		signature, err := rsa.SignPKCS1v15(rand.Reader, key, crypto.SHA256, digest[:])
		if err != nil {
			t.Fatal(err)
		}
		return message + "." + encode(signature)
	}
	for _, tc := range []struct {
		reason                            string
		strict                            bool
		tenant, client, secret, assertion string
		want                              string
	}{
		{reason: "the right secret", strict: true, client: "app", secret: "right"},
		{reason: "a wrong secret is refused even by a lenient simulator", client: "app", secret: "wrong", want: "AADSTS7000215"},
		{reason: "no secret", client: "app", want: "AADSTS7000216"},
		{reason: "a lenient simulator accepts any client", client: "stranger", secret: "any"},
		{reason: "a strict one doesn't", strict: true, client: "stranger", secret: "any", want: "AADSTS700016"},
		{reason: "nor an unknown tenant", strict: true, tenant: "nowhere", client: "app", secret: "right", want: "AADSTS90002"},
		{reason: "a client is not found in another tenant", tenant: "nowhere", client: "app", secret: "right", want: "AADSTS700016"},
		{reason: "the federated token", client: "app", assertion: "token"},
		{reason: "another federated token", client: "app", assertion: "stale", want: "AADSTS70021"},
		{reason: "a signed assertion", client: "app", assertion: assertion("app", time.Hour)},
		{reason: "an expired assertion", client: "app", assertion: assertion("app", -time.Hour), want: "AADSTS700024"},
		{reason: "an unregistered certificate", client: "plain", assertion: assertion("plain", time.Hour), want: "AADSTS700027"},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			c := start(t, simulator.Options{Strict: tc.strict})
			c.AddPrincipal(simulator.Principal{ClientID: "app", Secret: "right", FederatedToken: "token", Certificate: &x509.Certificate{PublicKey: key.Public()}})
			c.AddPrincipal(simulator.Principal{ClientID: "plain"})
			if tc.tenant == "" {
				tc.tenant = c.Credentials().TenantID
			}
			r := c.login(tc.tenant, url.Values{"client_id": {tc.client}, "client_secret": {tc.secret}, "client_assertion": {tc.assertion}})
			code, _, _ := strings.Cut(r.body.Text("error_description"), ":")
			equal(t, "error", code, tc.want)
			equal(t, "got a token", r.body.Text("access_token") != "", tc.want == "")
		})
	}
}

func TestOpenIDDiscovery(t *testing.T) {
	const document = "/v2.0/.well-known/openid-configuration"
	c := start(t, simulator.Options{Strict: true})
	authority := "https://login.microsoftonline.us/" + c.Credentials().TenantID
	found := c.get(authority + document)
	equal(t, "issuer", found.Text("issuer"), authority+"/v2.0")
	equal(t, "token endpoint", found.Text("token_endpoint"), authority+"/oauth2/v2.0/token")
	equal(t, "error", c.want(400, "", "GET", "/nowhere"+document, "").body.Text("error"), "invalid_tenant")
}

func TestSubscriptionsAreApart(t *testing.T) {
	c := start(t, simulator.Options{Strict: true})
	foreigner := c.as(c.AddPrincipal(simulator.Principal{TenantID: "other"}))
	foreigner.want(404, "ResourceGroupNotFound", "GET", foreigner.group, "")
	foreigner.want(401, "InvalidAuthenticationTokenTenant", "GET", c.group, "")
	c.as(c.AddPrincipal(simulator.Principal{Subscriptions: []string{"second"}})).want(403, "AuthorizationFailed", "GET", c.group, "")
	c.want(404, "SubscriptionNotFound", "GET", "/subscriptions/unknown", "")
	c.want(401, "InvalidAuthenticationToken", "GET", c.group, "", "Authorization", "Bearer nonsense")

	expired := start(t, simulator.Options{TokenLifetime: -time.Minute})
	expired.want(401, "ExpiredAuthenticationToken", "GET", expired.group, "")
}

func TestManagedIdentity(t *testing.T) {
	c := start(t, simulator.Options{Strict: true})
	c.want(400, "", "GET", c.MSIEndpoint(), "", "Metadata", "true")
	system := c.AddPrincipal(simulator.Principal{SystemAssigned: true})
	user := c.AddPrincipal(simulator.Principal{ManagedIdentity: true})
	c.want(400, "", "GET", c.MSIEndpoint(), "")
	for query, want := range map[string]string{"": system.ClientID, "?client_id=" + user.ClientID: user.ClientID} {
		c.token = c.want(200, "", "GET", c.MSIEndpoint()+query, "", "Metadata", "true").body.Text("access_token")
		c.ResetCalls()
		c.get(c.group)
		equal(t, "principal", c.Calls()[0].Principal, want)
	}
}

func TestProxy(t *testing.T) {
	c := start(t, simulator.Options{})
	for host, suffix := range map[string]string{
		"management.azure.com": "core.windows.net", "management.usgovcloudapi.net": "core.usgovcloudapi.net", "management.chinacloudapi.cn": "core.chinacloudapi.cn",
	} {
		// A name is unique only within its cloud.
		id := c.put(c.group+host, `{"location":"westeurope"}`) + accountPath
		target := "https://" + host + id + "?api-version=2024-01-01"
		c.want(202, "", "PUT", target, account)
		equal(t, "endpoint", c.get(target).Text("properties.primaryEndpoints.blob"), "https://logs.blob."+suffix+"/")
	}
	if _, err := c.try("GET", "https://elsewhere.test/", ""); err == nil || !strings.Contains(err.Error(), "Forbidden") {
		t.Errorf("an unknown host gave %v, want the proxy's refusal", err)
	}
}
