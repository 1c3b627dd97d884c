package azuread

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// A caller reaches a relay as the plugin does.
type caller struct {
	*testing.T
	*relay
	azure  *simulator.Simulator
	client *http.Client
}

func newCaller(t *testing.T) caller {
	t.Helper()
	azure, access := signedIn(t)
	r, err := startRelay(graph{access})
	must(t, err)
	t.Cleanup(r.close)
	certificate, err := os.ReadFile(r.authority)
	must(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	proxy, err := url.Parse(strings.TrimPrefix(r.env()[0], "HTTPS_PROXY="))
	must(t, err)
	return caller{t, r, azure, &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy), TLSClientConfig: &tls.Config{RootCAs: roots}}}}
}

func (c caller) do(method, target string) (status int, body values.Block) {
	c.Helper()
	if strings.HasPrefix(target, "/") {
		target = "https://" + c.host + "/v1.0" + target
	}
	req, err := http.NewRequestWithContext(c.Context(), method, target, strings.NewReader(`{"displayName": "a"}`))
	must(c.T, err)
	req.Header.Set("Content-Type", "application/json")
	resp, err := c.client.Do(req)
	if err != nil {
		return 0, nil
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	must(c.T, err)
	_ = json.Unmarshal(text, &body) // Not every reply has JSON.
	return resp.StatusCode, body
}

func TestThePluginHoldsNothingThatGraphAccepts(t *testing.T) {
	c := newCaller(t)
	setup, err := configure(c.graph.access)
	must(t, err)
	setup.Close()
	if given := values.Format(setup.Arguments) + strings.Join(setup.Env, " "); strings.Contains(given, c.azure.Credentials().ClientSecret) {
		t.Errorf("it is given %s", given)
	}
	signed, err := c.graph.access.Identity.Token(t.Context())
	must(t, err)
	_, answer := c.do(http.MethodGet, c.tokenURL())
	if token := values.String(answer, "access_token"); !strings.HasSuffix(token, ".unsigned") || !strings.HasPrefix(signed.AccessToken, strings.TrimSuffix(token, "unsigned")) {
		t.Errorf("it gets the token %q", token)
	}
}

func TestTheRelayServesOnlyItsPlugin(t *testing.T) {
	c := newCaller(t)
	if status, _ := c.do(http.MethodGet, "/applications"); status != http.StatusOK || c.azure.Calls()[0].Principal != c.azure.Credentials().ClientID {
		t.Errorf("its plugin gets %d for the calls %v", status, c.azure.Calls())
	}
	c.client.Transport.(*http.Transport).Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: c.address, User: url.UserPassword("plugin", "guess")})
	tunnelled, _ := c.do(http.MethodGet, "/applications")
	if claims, _ := c.do(http.MethodGet, "http://"+c.address+"/guess"); tunnelled != 0 || claims != http.StatusForbidden || len(c.azure.Calls()) != 1 {
		t.Errorf("a guess gets %d and %d, and Graph %d calls", tunnelled, claims, len(c.azure.Calls()))
	}
	if got := c.forward(t.Context(), &http.Request{Method: http.MethodGet, Host: "other.invalid", URL: &url.URL{Path: "/"}}, nil); !strings.Contains(string(got.body), "may not call") {
		t.Errorf("a request for another host gets %d: %s", got.status, got.body)
	}
}

func TestACreateWithNoClearAnswerIsNotRepeated(t *testing.T) {
	c := newCaller(t)
	for _, fault := range []simulator.Fault{{Status: http.StatusBadGateway}, {Drop: true}} {
		fault.Method, fault.After, fault.Times = http.MethodPost, true, 1
		c.azure.Inject(fault)
		if status, body := c.do(http.MethodPost, "/applications"); status != http.StatusNotImplemented || values.String(body, "error.code") != relayed+"AzureUnavailable" {
			t.Errorf("%+v: the plugin gets %d: %v", fault, status, body)
		}
	}
}

func TestOnlyANewObjectIsWaitedFor(t *testing.T) {
	c := newCaller(t)
	_, made := c.do(http.MethodPost, "/applications")
	id := "/applications/" + values.String(made, "id")
	c.azure.Inject(simulator.Fault{Method: http.MethodGet, Status: http.StatusNotFound, Times: 1})
	if status, _ := c.do(http.MethodGet, id); status != http.StatusOK {
		t.Errorf("a new object that a replica lacks gives %d", status)
	}
	c.do(http.MethodDelete, id)
	before := len(c.azure.Calls())
	if status, _ := c.do(http.MethodGet, id); status != http.StatusNotFound || len(c.azure.Calls()) != before+1 {
		t.Errorf("a deleted one gives %d after %d reads", status, len(c.azure.Calls())-before)
	}
}

func TestARefusalBringsANewToken(t *testing.T) {
	c := newCaller(t)
	c.azure.Inject(simulator.Fault{Status: http.StatusForbidden, Times: 1})
	c.do(http.MethodGet, "/applications")
	if c.do(http.MethodGet, "/applications"); c.azure.Counts().TokenRequests != 2 {
		t.Errorf("%d sign-ins, want a second for the permission that may have been granted since", c.azure.Counts().TokenRequests)
	}
}
