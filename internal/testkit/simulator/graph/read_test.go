package graph

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestFilter(t *testing.T) {
	c := start(t)
	c.create("other", "/applications", `{"displayName":"a and b"}`)
	for filter, want := range map[string]string{
		"displayName eq 'IT''S'":                                   "{app}",
		"displayname eq 'a and b'":                                 "{other}",
		"displayName eq 'it''s' and appId eq '{absent}'":           "",
		"appId eq {appId} and notes eq null":                       "{app}",
		"identifierUris/any(v:v eq 'api://one')":                   "{app}",
		"appRoles/any(r: r/isEnabled eq true)":                     "{app}",
		"(startswith(displayName,'a ') or id eq '{app}')":          "{app} {other}",
		"id eq '{app}' or id ne '{app}' and displayName eq 'none'": "{app}",
	} {
		c.lists("/applications?$filter="+filter, want)
	}
	for _, filter := range []string{"displayName", "displayName eq it", "displayName eq 'it's'", "displayName gt 'a'", "(id eq 'a'", "tags/any("} {
		c.want("400 Request_UnsupportedQuery", "GET", "/applications?$filter="+filter, "")
	}
}

func TestSelect(t *testing.T) {
	c := start(t)
	for target, want := range map[string]bool{
		"/users/{user} accountEnabled":                                      false,
		"/beta/users/{user} accountEnabled":                                 true,
		"/users/{user}?$select=accountenabled accountEnabled":               true,
		"/users/{user}?$select=accountEnabled displayName":                  false,
		"/beta/groups/{group} hideFromAddressLists":                         false,
		"/groups/{group}?$select=hideFromAddressLists hideFromAddressLists": true,
		"/groups/{group} writebackConfiguration":                            false,
		"/directoryObjects/{group} @odata.type":                             true,
	} {
		path, property, _ := strings.Cut(target, " ")
		if got := slices.Collect(maps.Keys(c.get(path))); slices.Contains(got, property) != want {
			t.Errorf("%s has %v; want %s among them: %t", path, got, property, want)
		}
	}
}

func TestADeleteBetweenPagesSkipsNothing(t *testing.T) {
	c := start(t)
	c.create("b", "/applications", `{"displayName":"b"}`)
	c.create("c", "/applications", `{"displayName":"c"}`)
	next, _ := c.get("/applications?$top=2")["@odata.nextLink"].(string)
	next = strings.TrimPrefix(next, "https://graph.test/v1.0")
	c.want("204", "DELETE", "/applications/{app}", "")
	c.lists(next, "{c}")
	c.equal("the last page's link", c.get(next)["@odata.nextLink"], "<nil>")
}

func TestLag(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := start(t)
		reads := func(want ...string) {
			t.Helper()
			for _, outcome := range want {
				c.want(outcome, "GET", "/applications/{new}", "")
			}
		}
		c.SetLag(Lag{Missing: time.Minute, Flapping: time.Minute})
		c.names["newAppId"] = c.create("new", "/applications", `{"displayName":"b","identifierUris":["api://new"]}`).Text("appId")
		reads(missing, missing)
		c.lists("/applications", "{app}")
		c.want(missing, "PATCH", "/applications/{new}", `{}`)
		c.want(bad, "POST", "/servicePrincipals", `{"appId":"{newAppId}"}`)
		c.want(bad, "POST", "/applications", `{"displayName":"c","identifierUris":["api://new"]}`)
		if _, err := c.Do("GET", c.expand("/applications/{new}"), nil); err != nil {
			t.Errorf("the outsider has no lag, but got %v", err)
		}
		time.Sleep(time.Minute)
		reads("200", missing, "200", missing)
		time.Sleep(time.Minute)
		reads("200", "200")

		c.SetLag(Lag{Missing: time.Hour})
		reads("200")
		c.create("new", "/applications", `{"displayName":"c"}`)
		reads(missing)
		c.SetLag(Lag{})
		reads("200", "200")
	})
}
