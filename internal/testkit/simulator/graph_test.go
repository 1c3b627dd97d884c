package simulator_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const graphRoot = "https://graph.simulator.test/v1.0"

// inGraph signs in for the Graph at a host.
func (c *client) inGraph(host string, creds simulator.Credentials) *client {
	c.t.Helper()
	r := c.login(creds.TenantID, url.Values{"client_id": {creds.ClientID}, "client_secret": {creds.ClientSecret}, "scope": {"https://" + host + "/.default"}})
	return &client{Simulator: c.Simulator, t: c.t, token: r.body.Text("access_token"), group: c.group}
}

func startGraph(t *testing.T) *client {
	c := start(t, simulator.Options{})
	return c.inGraph("graph.simulator.test", c.Credentials())
}

func TestGraphWantsItsOwnToken(t *testing.T) {
	c := start(t, simulator.Options{})
	r := c.want(401, "InvalidAuthenticationToken", "GET", graphRoot+"/users", "")
	equal(t, "request ID", r.body.Text("error.innerError.request-id"), c.Calls()[0].RequestID)
	equal(t, "its header", r.header.Get("request-id"), c.Calls()[0].RequestID)
	public := c.inGraph("graph.microsoft.com", c.Credentials())
	public.get("https://graph.microsoft.com/beta/users")
	public.want(401, "InvalidAuthenticationToken", "GET", graphRoot+"/users", "")
	public.want(401, "InvalidAuthenticationToken", "GET", graphRoot+"/users", "", "Authorization", "")
}

func TestEachTenantHasItsDirectory(t *testing.T) {
	c := startGraph(t)
	objectID := uuid.NewString()
	creds := c.AddPrincipal(simulator.Principal{TenantID: uuid.NewString(), ObjectID: objectID})
	principal, _ := c.Get("/servicePrincipals/" + objectID)
	equal(t, "the principal's appId", arm.Object(principal).Text("appId"), creds.ClientID)
	other := c.inGraph("graph.simulator.test", creds)
	id := c.put("/"+creds.TenantID+"/applications/"+uuid.NewString(), `{"displayName":"a"}`)
	for _, path := range []string{"/directoryObjects/" + objectID, strings.TrimPrefix(id, "/"+creds.TenantID)} {
		other.get(graphRoot + path)
		c.want(404, "Request_ResourceNotFound", "GET", graphRoot+path, "")
	}
}

func TestGraphFaultsAndCalls(t *testing.T) {
	c := startGraph(t)
	c.Inject(simulator.Fault{Host: "graph", Writes: true, Status: 403, Times: 1})
	c.get(graphRoot + "/applications")
	r := c.want(403, "Authorization_RequestDenied", "POST", graphRoot+"/applications", `{"displayName":"a"}`)
	call := c.Calls()[1]
	equal(t, "request ID", r.body.Text("error.innerError.request-id"), call.RequestID)
	equal(t, "call", call.String(), "POST /v1.0/applications 403")
	equal(t, "a write by the principal", call.IsWrite() && call.Principal == c.Credentials().ClientID, true)

	c.Inject(simulator.Fault{Status: 503, Code: "Busy", Times: 1})
	c.want(503, "Busy", "GET", graphRoot+"/applications", "")
	c.Inject(simulator.Fault{IgnoreProperty: "notes", Times: 1})
	equal(t, "an ignored property", c.want(201, "", "POST", graphRoot+"/applications", `{"displayName":"a","notes":"n"}`).body.Text("notes"), "")
}

func TestAHeldGraphWrite(t *testing.T) {
	for after, whileHeld := range map[bool]int{false: 0, true: 1} {
		c := startGraph(t)
		count := func() int {
			list, _ := c.Get("/applications")
			return len(arm.Object(list).Objects("value"))
		}
		release, status := c.Inject(simulator.Fault{Path: "/applications", Hold: true, After: after}), make(chan int)
		go func() {
			r, _ := c.try("POST", graphRoot+"/applications", `{"displayName":"a"}`)
			status <- r.status
		}()
		eventually(t, "the write is held", func() bool { return len(c.Calls()) == 1 && count() == whileHeld })
		release()
		equal(t, "status", <-status, 201)
		equal(t, "applications", count(), 1)
	}
}

func TestTheOutsiderInGraph(t *testing.T) {
	c := startGraph(t)
	created, err := c.Post("/applications", "", arm.Object{"displayName": "a"})
	equal(t, "error of Post", err, nil)
	id := c.put("/applications/"+arm.Object(created).Text("id"), `{"notes":"put"}`)
	equal(t, "error of Mutate", c.Mutate(id, func(body map[string]any) { body["tags"] = []string{"drift"} }), nil)
	equal(t, "IDs", strings.Join(c.IDs(), " "), c.group+" "+id)
	equal(t, "calls", len(c.Calls()), 0)
	read := c.get(graphRoot + id)
	equal(t, "properties", read.Text("displayName")+" "+read.Text("notes")+" "+read.Texts("tags")[0], "a put drift")
	equal(t, "a refused Put", c.Put("/applications/"+uuid.NewString(), nil) != nil, true)
	equal(t, "the first Delete", c.Delete(id), true)
	equal(t, "the second Delete", c.Delete(id), false)
	equal(t, "a refused Mutate", c.Mutate(id, func(map[string]any) {}) != nil, true)
}

func TestARoleAssignmentKnowsItsPrincipalsType(t *testing.T) {
	c := start(t, simulator.Options{})
	team := uuid.NewString()
	c.put("/groups/"+team, `{"displayName":"a","mailEnabled":false,"mailNickname":"a","securityEnabled":true}`)
	r := c.want(201, "", "PUT", c.group+"/providers/Microsoft.Authorization/roleAssignments/"+uuid.NewString(),
		`{"properties":{"principalId":"`+team+`","roleDefinitionId":"/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7"}}`)
	equal(t, "principalType", r.body.Text("properties.principalType"), "Group")
}
