package simulator_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A client is a signed-in user of a simulator that has one resource group.
type client struct {
	*simulator.Simulator
	t            testing.TB
	token, group string
}

type reply struct {
	status int
	header http.Header
	body   arm.Object
	text   string
}

func start(t testing.TB, o simulator.Options) *client {
	t.Helper()
	o.Dir = t.TempDir()
	sim, err := simulator.Start(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sim.Close)
	c := (&client{Simulator: sim, t: t}).as(sim.Credentials())
	c.put(c.group, `{"location":"West Europe"}`)
	return c
}

// as signs in as another principal.
func (c *client) as(creds simulator.Credentials) *client {
	c.t.Helper()
	r := c.login(creds.TenantID, url.Values{"client_id": {creds.ClientID}, "client_secret": {creds.ClientSecret}})
	if r.status != http.StatusOK {
		c.t.Fatalf("cannot sign in: %s", r.text)
	}
	return &client{Simulator: c.Simulator, t: c.t, token: r.body.Text("access_token"), group: "/subscriptions/" + creds.SubscriptionID + "/resourceGroups/Prod"}
}

func (c *client) login(tenant string, form url.Values) reply {
	c.t.Helper()
	form.Set("grant_type", "client_credentials")
	return c.do(http.MethodPost, "/"+tenant+"/oauth2/v2.0/token", form.Encode())
}

// try sends a request to a URL or a Resource Manager path. Headers come in pairs.
func (c *client) try(method, target, body string, headers ...string) (reply, error) {
	if strings.HasPrefix(target, "/") {
		path, query, _ := strings.Cut(target, "?")
		target = "https://" + c.Host() + path + "?api-version=2024-01-01&" + query
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, target, strings.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := c.HTTPClient().Do(request)
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	r := reply{status: response.StatusCode, header: response.Header, text: string(data)}
	_ = json.Unmarshal(data, &r.body) // Not every reply is JSON.
	return r, err
}

func (c *client) do(method, target, body string, headers ...string) reply {
	c.t.Helper()
	r, err := c.try(method, target, body, headers...)
	if err != nil {
		c.t.Fatal(err)
	}
	return r
}

// want sends a request and checks its status and, in a refusal, its code.
func (c *client) want(status int, code, method, target, body string, headers ...string) reply {
	c.t.Helper()
	r := c.do(method, target, body, headers...)
	got := r.body.Text("error.code")
	if got == "" {
		got = r.header.Get("x-ms-error-code")
	}
	if r.status != status || got != code {
		c.t.Fatalf("%s %s: got %d %s, want %d %s", method, target, r.status, r.text, status, code)
	}
	return r
}

func (c *client) get(target string) arm.Object {
	c.t.Helper()
	return c.want(http.StatusOK, "", http.MethodGet, target, "").body
}

// put stores a resource as an outsider, and returns its ID.
func (c *client) put(id, body string) string {
	c.t.Helper()
	if err := c.Put(id, arm.JSON(body)); err != nil {
		c.t.Fatal(err)
	}
	return id
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

const (
	accountPath = "/providers/Microsoft.Storage/storageAccounts/logs"
	account     = `{"location":"westeurope","sku":{"name":"Standard_LRS"}}`
	clusterPath = "/providers/Microsoft.ContainerService/managedClusters/aks"
	cluster     = `{"location":"westeurope","identity":{"type":"SystemAssigned"},"properties":{"agentPoolProfiles":[{"name":"system","mode":"System"}]}}`
)

// state is a resource's provisioningState, or "" if it doesn't exist.
func (c *client) state(id string) string {
	body, _ := c.Get(id)
	return arm.Object(body).Text("properties.provisioningState")
}

// finish polls a long operation to its end, and returns its status.
func (c *client) finish(r reply) arm.Object {
	c.t.Helper()
	c.get(r.header.Get("Azure-AsyncOperation"))
	return c.do(http.MethodGet, r.header.Get("Azure-AsyncOperation"), "").body
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
