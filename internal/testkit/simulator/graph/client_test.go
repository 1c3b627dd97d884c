package graph

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	home   = "7e4a0000-0000-4000-8000-000000000001"
	absent = "ab5e0000-0000-4000-8000-000000000001"
)

// A client calls Graph as a principal of the home tenant. In its paths and bodies, {name} stands for what it has remembered.
type client struct {
	*Service
	t      *testing.T
	caller arm.Caller
	names  map[string]string
}

// start returns a client whose directory has an {app} with its {appId} and principal {sp}, a {user} and a {group}.
func start(t *testing.T) *client {
	c := &client{
		Service: New(home, 0), t: t, names: map[string]string{"absent": absent},
		caller: arm.Caller{TenantID: home, ClientID: "c11e0000-0000-4000-8000-000000000001", ObjectID: "0b1e0000-0000-4000-8000-000000000001"},
	}
	c.names["appId"] = c.create("app", "/applications", `{"displayName":"it's","identifierUris":["api://one"],"appRoles":[{"id":"{absent}"}]}`).Text("appId")
	c.create("sp", "/servicePrincipals", `{"appId":"{appId}"}`)
	c.create("user", "/users", user("ann@example.com", "Pass-word"))
	c.create("group", "/groups", group(`"owners@odata.bind":["`+objectURL+`{user}"],"members@odata.bind":["`+objectURL+`{sp}"]`))
	return c
}

const objectURL = "https://graph.test/v1.0/directoryObjects/"

func ref(name string) string { return `{"@odata.id":"` + objectURL + `{` + name + `}"}` }

func user(name, password string) string {
	return fmt.Sprintf(`{"accountEnabled":true,"displayName":"Ann","mailNickname":"ann","userPrincipalName":%q,"passwordProfile":{"password":%q}}`, name, password)
}

func group(more string) string {
	return `{"displayName":"Team","mailEnabled":false,"mailNickname":"team","securityEnabled":true,` + more + `}`
}

func (c *client) expand(text string) string {
	for name, value := range c.names {
		text = strings.ReplaceAll(text, "{"+name+"}", value)
	}
	return text
}

// try returns the status, with the code of a refusal, and the body. A path is in /v1.0 unless it starts with /beta.
func (c *client) try(method, target, body string) (string, arm.Object) {
	path, rawQuery, _ := strings.Cut(c.expand(target), "?")
	query, _ := url.ParseQuery(rawQuery)
	if !strings.HasPrefix(path, "/beta") {
		path = "/v1.0" + path
	}
	reply, err := c.Serve(Request{Method: method, Host: "graph.test", Path: path, Query: query, Body: []byte(c.expand(body)), Caller: c.caller})
	if err != nil {
		return fmt.Sprint(err.Status, " ", err.Code), arm.Object{"message": err.Message}
	}
	var result arm.Object
	_ = json.Unmarshal(reply.Body, &result) // Not every reply is JSON.
	return fmt.Sprint(reply.Status), result
}

func (c *client) want(outcome, method, target, body string) arm.Object {
	c.t.Helper()
	got, result := c.try(method, target, body)
	if got != outcome {
		c.t.Fatalf("%s %s: got %s %v, want %s", method, target, got, result, outcome)
	}
	return result
}

func (c *client) create(name, path, body string) arm.Object {
	c.t.Helper()
	created := c.want("201", "POST", path, body)
	c.names[name] = created.Text("id")
	return created
}

func (c *client) get(target string) arm.Object {
	c.t.Helper()
	return c.want("200", "GET", target, "")
}

// lists checks the IDs in a list, which spaces separate.
func (c *client) lists(target, want string) {
	c.t.Helper()
	var ids []string
	for _, o := range c.get(target).Objects("value") {
		ids = append(ids, o.Text("id"))
	}
	c.equal(target, strings.Join(ids, " "), want)
}

func (c *client) equal(what string, got any, want string) {
	c.t.Helper()
	if fmt.Sprint(got) != c.expand(want) {
		c.t.Errorf("%s: got %v, want %s", what, got, c.expand(want))
	}
}
