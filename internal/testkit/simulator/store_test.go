package simulator_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func TestGenericLife(t *testing.T) {
	c := start(t, simulator.Options{})
	id := c.group + "/providers/Example.Things/widgets/One"
	c.want(404, "ParentResourceNotFound", "PUT", id+"/parts/a", `{}`)
	c.want(201, "", "PUT", id, `{"location":"North Europe","tags":{"a":"1"},"properties":{"size":1,"shape":"round"}}`)
	c.want(201, "", "PUT", id+"/parts/a", `{}`)
	c.want(200, "", "PATCH", id, `{"tags":{"b":"2"},"properties":{"size":2}}`)
	c.want(409, "InvalidResourceLocation", "PUT", id, `{"location":"westus2"}`)
	c.want(400, "InvalidRequestContent", "PUT", id, `{"location"`)

	got := c.get(strings.ToUpper(id))
	equal(t, "the ID keeps its first spelling", got.Text("id"), id)
	equal(t, "location", got.Text("location"), "northeurope")
	equal(t, "a patch keeps other properties", got.Text("properties.shape"), "round")
	equal(t, "a patch replaces all tags", len(got.Object("tags")), 1)

	deletion := c.want(202, "", "DELETE", c.group, "")
	c.want(409, "ResourceGroupBeingDeleted", "PUT", id, `{}`)
	c.want(202, "", "GET", deletion.header.Get("Location"), "")
	c.want(200, "", "GET", deletion.header.Get("Location"), "")
	c.want(404, "ResourceGroupNotFound", "GET", id, "")
	equal(t, "resources left", len(c.IDs()), 0)
}

func TestPagingSkipsNothingWhileResourcesGo(t *testing.T) {
	c := start(t, simulator.Options{PageSize: 2})
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		c.put(c.group+"/providers/Example.Things/widgets/"+name, `{}`)
	}
	c.put(c.group+"/providers/Example.Things/widgets/a/parts/nested", `{}`)
	var names string
	for next := c.group + "/resources"; next != ""; {
		page := c.get(next)
		for _, r := range page.Objects("value") {
			names += r.Text("name")
			c.Delete(r.Text("id"))
		}
		next = page.Text("nextLink")
	}
	equal(t, "names listed", names, "abcde")
}

func TestLocks(t *testing.T) {
	for _, tc := range []struct {
		reason, level, scope, method, target string
		status                               int
	}{
		{"a group's lock is inherited", "CanNotDelete", "", "DELETE", accountPath, 409},
		{"a lock inside a group protects the group", "CanNotDelete", accountPath, "DELETE", "", 409},
		{"CanNotDelete allows writes", "CanNotDelete", "", "PATCH", accountPath, 200},
		{"ReadOnly stops writes", "ReadOnly", "", "PATCH", accountPath, 409},
		{"ReadOnly stops listing keys", "ReadOnly", accountPath, "POST", accountPath + "/listKeys", 409},
		{"ReadOnly allows reads", "ReadOnly", "", "GET", accountPath, 200},
		{"a lock can be removed", "ReadOnly", "", "DELETE", "/providers/Microsoft.Authorization/locks/l", 200},
		{"a longer name is another scope", "ReadOnly", accountPath, "DELETE", accountPath + "2", 204},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			c := start(t, simulator.Options{})
			c.put(c.group+accountPath, account)
			c.put(c.group+tc.scope+"/providers/Microsoft.Authorization/locks/l", `{"properties":{"level":"`+tc.level+`"}}`)
			c.want(tc.status, map[int]string{409: "ScopeLocked"}[tc.status], tc.method, c.group+tc.target, "")
		})
	}
}

func TestRegistration(t *testing.T) {
	c := start(t, simulator.Options{Unregistered: []string{"microsoft.storage"}})
	provider := "/subscriptions/" + c.Credentials().SubscriptionID + "/providers/Microsoft.Storage"
	c.want(409, "MissingSubscriptionRegistration", "PUT", c.group+accountPath, account)
	equal(t, "state", c.get(provider).Text("registrationState"), "NotRegistered")
	c.want(200, "", "POST", provider+"/register", "")
	equal(t, "state", c.get(provider).Text("registrationState"), "Registered")
	c.want(202, "", "PUT", c.group+accountPath, account)
	c.want(200, "", "POST", provider+"/unregister", "")
	equal(t, "state", c.get(provider).Text("registrationState"), "Unregistered")
}

func TestOperationFinishesUnpolled(t *testing.T) {
	c := start(t, simulator.Options{OperationTime: time.Millisecond})
	c.want(202, "", "PUT", c.group+accountPath, account)
	eventually(t, "the account is provisioned", func() bool { return c.state(c.group+accountPath) == "Succeeded" })
}

func TestOutsiderAndCallLog(t *testing.T) {
	c := start(t, simulator.Options{})
	id := c.put(c.group+accountPath, account)
	if err := c.Mutate(strings.ToUpper(id), func(body map[string]any) { body["tags"] = map[string]string{"by": "hand"} }); err != nil {
		t.Fatal(err)
	}
	copied, _ := c.Get(id)
	clear(copied)
	equal(t, "a mutation of nothing fails", c.Mutate(id+"x", func(map[string]any) {}) != nil, true)
	equal(t, "IDs", strings.Join(c.IDs(), " "), c.group+" "+id)
	equal(t, "calls by the outsider", len(c.Calls()), 0)

	equal(t, "tag", c.get(id).Text("tags.by"), "hand")
	c.want(200, "", "POST", id+"/listKeys", "")
	r := c.want(200, "", "PATCH", id, `{"tags":{}}`)
	last := c.Calls()[2]
	equal(t, "call", last.String()+last.Body+last.Principal, "PATCH "+id+` 200{"tags":{}}`+c.Credentials().ClientID)
	equal(t, "request ID", r.header.Get("x-ms-request-id"), last.RequestID)
	equal(t, "counts", c.Counts(), simulator.Counts{Calls: 3, Writes: 1, TokenRequests: 1, Connections: 1})

	for o, want := range map[*simulator.Options]int{{CountsOnly: true}: 0, {MaxCalls: 1}: 1} {
		c := start(t, *o)
		c.get(c.group)
		c.get(c.group)
		equal(t, "calls kept", len(c.Calls()), want)
		equal(t, "calls counted", c.Counts().Calls, 2)
	}
}

func TestLimits(t *testing.T) {
	const remaining = "x-ms-ratelimit-remaining-subscription-reads"
	unlimited := start(t, simulator.Options{})
	equal(t, "header without limits", unlimited.do("GET", unlimited.group, "").header.Get(remaining), "")

	// On this clock nothing refills while the test runs.
	c := start(t, simulator.Options{Limits: true, TimeScale: 1e-5})
	id := c.put(c.group+accountPath, account)
	equal(t, "first read", c.do("GET", id, "").header.Get(remaining), "249")
	for range 249 {
		c.get(id)
	}
	equal(t, "Retry-After is set", c.want(429, "SubscriptionRequestsThrottled", "GET", id, "").header.Get("Retry-After") != "", true)
	c.want(200, "", "PATCH", id, `{}`)

	for _, reads := range []int{250, 250, 50} {
		c = c.as(c.AddPrincipal(simulator.Principal{}))
		for range reads {
			c.get(id)
		}
	}
	c.want(429, "TooManyRequests", "GET", id, "")
	c.get(c.group)
	equal(t, "throttled", c.Counts().Throttled, 2)
}

func BenchmarkAccountRead(b *testing.B) {
	c := start(b, simulator.Options{CountsOnly: true})
	for i := range 3000 {
		c.put(fmt.Sprint(c.group, accountPath, i), account)
	}
	for b.Loop() {
		c.get(c.group + accountPath + "7")
	}
}
