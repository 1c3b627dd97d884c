package simulator_test

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func TestFederatedCredentials(t *testing.T) {
	c := start(t, simulator.Options{})
	app := c.AddPrincipal(simulator.Principal{FederatedCredentials: []simulator.FederatedCredential{
		{Issuer: "https://a", Subject: "one", Audience: "exchange"}, {Issuer: "https://b", Subject: "two", Audience: "exchange"},
	}})
	for reason, tc := range map[string]struct {
		issuer, subject, audience string
		life                      time.Duration
		want                      string
	}{
		"all three match":              {"https://a", "one", `["exchange"]`, time.Hour, ""},
		"the audience may be a text":   {"https://b", "two", `"exchange"`, time.Hour, ""},
		"an issuer is matched exactly": {"https://a/", "one", `"exchange"`, time.Hour, "AADSTS700211"},
		"and so is a subject":          {"https://a", "One", `"exchange"`, time.Hour, "AADSTS700213"},
		"another credential's subject": {"https://a", "two", `"exchange"`, time.Hour, "AADSTS700213"},
		"another audience":             {"https://a", "one", `["cluster"]`, time.Hour, "AADSTS700212"},
		"an expired token":             {"https://a", "one", `"exchange"`, -time.Hour, "AADSTS700024"},
	} {
		claims := fmt.Appendf(nil, `{"iss":%q,"sub":%q,"aud":%s,"exp":%d}`, tc.issuer, tc.subject, tc.audience, time.Now().Add(tc.life).Unix())
		r := c.login(app.TenantID, url.Values{"client_id": {app.ClientID}, "client_assertion": {"e30." + base64.RawURLEncoding.EncodeToString(claims) + "."}})
		code, _, _ := strings.Cut(r.body.Text("error_description"), ":")
		equal(t, reason, code, tc.want)
		equal(t, reason+": got a token", r.body.Text("access_token") != "", tc.want == "")
	}
}

func TestALinkToAnotherTenantNeedsItsToken(t *testing.T) {
	const header, network = "x-ms-authorization-auxiliary", "/providers/Microsoft.Network/virtualNetworks/net"
	c := start(t, simulator.Options{Strict: true})
	app := c.AddPrincipal(simulator.Principal{OtherTenants: map[string][]string{"other": {"theirs"}}})
	c = c.as(app)
	app.TenantID, app.SubscriptionID = "other", "theirs"
	there, powerless := c.as(app), c.as(c.AddPrincipal(simulator.Principal{TenantID: "other", Subscriptions: []string{}}))
	there.want(401, "InvalidAuthenticationTokenTenant", "GET", c.group, "")
	remote := c.put(c.put(there.group, `{"location":"westeurope"}`)+network, `{"location":"westeurope","properties":{"addressSpace":{"addressPrefixes":["10.1.0.0/16"]}}}`)
	there.get(remote)

	own := c.put(c.group+network, `{"location":"westeurope","properties":{"addressSpace":{"addressPrefixes":["10.0.0.0/16"]}}}`)
	zone := c.put(c.group+"/providers/Microsoft.Network/privateDnsZones/example.internal", `{"location":"global"}`)
	for id, property := range map[string]string{own + "/virtualNetworkPeerings/link": "remoteVirtualNetwork", zone + "/virtualNetworkLinks/link": "virtualNetwork"} {
		body := fmt.Sprintf(`{"location":"global","properties":{%q:{"id":%q}}}`, property, remote)
		for auxiliary, want := range map[string]string{"": "is not authorized to access linked subscription 'theirs'", "Bearer " + powerless.token: "on the linked scope(s)"} {
			refusal := c.want(403, "LinkedAuthorizationFailed", "PUT", id, body, header, auxiliary).text
			equal(t, refusal+" says "+want, strings.Contains(refusal, want), true)
		}
		c.want(401, "InvalidAuthenticationToken", "PUT", id, body, header, "Bearer "+there.token+", Bearer nonsense")
		c.want(401, "AuthenticationFailed", "PUT", id, body, header, strings.Repeat("Bearer "+there.token+", ", 3)+"Bearer "+there.token)
		equal(t, "with a token, the status is a success", c.do("PUT", id, body, header, "Bearer "+powerless.token+", Bearer "+there.token).status/100, 2)
	}
}
