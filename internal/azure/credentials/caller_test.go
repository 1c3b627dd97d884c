package credentials

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// byHost sends the requests for one host to a handler.
type byHost struct {
	host    string
	handler http.HandlerFunc
	next    http.RoundTripper
}

func (b byHost) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Host != b.host {
		return b.next.RoundTrip(req)
	}
	reply := httptest.NewRecorder()
	b.handler(reply, req)
	return reply.Result(), nil
}

func TestAPipelineSignsInWithItsToken(t *testing.T) {
	f := newFixture(t, Options{})
	c := f.azure.AddPrincipal(simulator.Principal{FederatedToken: "minted"})
	var audience string
	base := byHost{host: "actions.test", next: f.base, handler: func(w http.ResponseWriter, r *http.Request) {
		if audience = r.URL.Query().Get("audience"); r.Header.Get("Authorization") != "Bearer runner-key" || r.URL.Query().Get("api-version") != "2.0" {
			http.Error(w, r.Header.Get("Authorization"), http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, `{"value": "minted"}`)
	}}
	const url = "https://actions.test/token?api-version=2.0"
	for reason, tc := range map[string]struct {
		env                    map[string]string
		cloud, audience, fault string
	}{
		"a file":                     {env: map[string]string{envTokenFile: f.file("minted\r\n")}},
		"a variable":                 {env: map[string]string{envToken: "minted\n"}},
		"GitHub Actions":             {env: map[string]string{envGitHubURL: url, envGitHubKey: "runner-key"}, audience: "api://AzureADTokenExchange"},
		"for the cloud's audience":   {env: map[string]string{envGitHubURL: url, envGitHubKey: "runner-key"}, cloud: "china", audience: "api://AzureADTokenExchangeChina"},
		"a refusal quotes no key":    {env: map[string]string{envGitHubURL: url, envGitHubKey: "wrong-key"}, fault: "actions.test answered 401"},
		"no key goes out in clear":   {env: map[string]string{envGitHubURL: "http://actions.test", envGitHubKey: "runner-key"}, fault: "not an https URL"},
		"a job without a permission": {fault: "id-token: write"},
		"no client":                  {env: map[string]string{envToken: "minted", "AZURE_CLIENT_ID": ""}, fault: "AZURE_CLIENT_ID must be set"},
	} {
		t.Run(reason, func(t *testing.T) {
			for _, env := range []map[string]string{{
				"AZURE_CLIENT_ID": c.ClientID, "AZURE_TENANT_ID": c.TenantID, "AZURE_SUBSCRIPTION_ID": "the-spec-goes-first", "AZURE_AUTHORITY_HOST": "",
				envTokenFile: "", envToken: "", envGitHubURL: "",
			}, tc.env} {
				for name, value := range env {
					t.Setenv(name, value)
				}
			}
			audience = ""
			id, err := FromPipeline(t.Context(), providerconfig.Spec{ClientID: "the-providers", SubscriptionID: c.SubscriptionID, Environment: tc.cloud}, ResourceManager, base)
			if tc.fault != "" {
				if wantError(t, err, tc.fault); strings.Contains(fmt.Sprint(err), "-key") {
					t.Errorf("the error has the key: %v", err)
				}
				return
			}
			if must(t, err); id.ClientID != c.ClientID || id.SubscriptionID != c.SubscriptionID || audience != tc.audience || !InPipeline() {
				t.Errorf("signed in as %s in %s, for the audience %q", id, id.SubscriptionID, audience)
			}
		})
	}
}
