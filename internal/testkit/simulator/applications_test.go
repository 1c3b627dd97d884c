package simulator_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const inWestEurope = `{"location":"westeurope"}`

func TestAnAPIsCurrentRevisionHasTwoNames(t *testing.T) {
	c := start(t, simulator.Options{})
	service := c.put(c.group+"/providers/Microsoft.ApiManagement/service/s", inWestEurope)
	api := service + "/apis/shop"
	c.put(api+";rev=3", `{"properties":{"path":"old"}}`)
	c.put(api+";rev=4", `{"properties":{"path":"new"}}`)
	equal(t, "the current revision", c.get(api).Text("properties.apiRevision"), "3")
	equal(t, "the APIs listed", len(c.get(service+"/apis").Objects("value")), 2)

	c.want(http.StatusCreated, "", http.MethodPut, api+";rev=3/tags/t", "")
	c.get(api + "/tags/t")
	c.want(http.StatusNotFound, "ResourceNotFound", http.MethodGet, api+";rev=4/tags/t", "")

	c.want(http.StatusOK, "", http.MethodDelete, api+";rev=3", "")
	c.want(http.StatusNotFound, "ResourceNotFound", http.MethodGet, api, "")
}

func TestASpringAppServesTheDeploymentsLastNamed(t *testing.T) {
	c := start(t, simulator.Options{})
	app := c.put(c.put(c.group+"/providers/Microsoft.AppPlatform/Spring/s", inWestEurope)+"/apps/a", `{}`)
	blue, green := c.put(app+"/deployments/blue", `{}`), c.put(app+"/deployments/green", `{}`)
	for _, name := range []string{"blue", "green"} {
		c.want(http.StatusOK, "", http.MethodPost, app+"/setActiveDeployments", `{"activeDeploymentNames":["`+name+`"]}`)
	}
	c.put(green, `{}`)
	equal(t, "blue is active", c.get(blue).Bool("properties.active"), false)
	equal(t, "green is active", c.get(green).Bool("properties.active"), true)
}

func TestJobSchedulesAreFilteredByBothEnds(t *testing.T) {
	c := start(t, simulator.Options{})
	links := c.put(c.group+"/providers/Microsoft.Automation/automationAccounts/a", inWestEurope) + "/jobSchedules"
	c.put(links+"/1", `{"properties":{"runbook":{"name":"r"},"schedule":{"name":"daily"}}}`)
	c.put(links+"/2", `{"properties":{"runbook":{"name":"r"},"schedule":{"name":"weekly"}}}`)
	for filter, want := range map[string]int{
		"": 2, "properties/runbook/name eq 'r'": 2, "properties/runbook/name eq 'other'": 0,
		"properties/schedule/name eq 'daily' and properties/runbook/name eq 'r'": 1,
	} {
		equal(t, filter, len(c.get(links+"?$filter="+url.QueryEscape(filter)).Objects("value")), want)
	}
}

func TestATokensPasswordIsToldOnce(t *testing.T) {
	c := start(t, simulator.Options{})
	registry := c.put(c.group+"/providers/Microsoft.ContainerRegistry/registries/r", inWestEurope)
	token := c.put(registry+"/tokens/t", `{}`)
	c.want(http.StatusOK, "", http.MethodPost, registry+"/generateCredentials", `{"tokenId":"`+token+`","name":"password1"}`)
	told := c.do(http.MethodPost, registry+"/generateCredentials", `{"tokenId":"`+token+`","name":"password2"}`).body.Objects("passwords")
	stored := c.get(token).Objects("properties.credentials.passwords")
	if len(told) != 2 || len(stored) != 2 {
		t.Fatalf("it told %v and keeps %v", told, stored)
	}
	equal(t, "the new password is told", told[1].Text("value") != "", true)
	equal(t, "the values shown otherwise", told[0].Text("value")+stored[0].Text("value")+stored[1].Text("value"), "")
}

func TestEachLinkedCacheListsItsGroup(t *testing.T) {
	c := start(t, simulator.Options{})
	database := func(cache string) string {
		return c.put(c.put(c.group+"/providers/Microsoft.Cache/redisEnterprise/"+cache, inWestEurope)+"/databases/default", `{}`)
	}
	a, b := database("a"), database("b")
	members := func(id string) int { return len(c.get(id).Objects("properties.geoReplication.linkedDatabases")) }
	c.want(http.StatusAccepted, "", http.MethodPost, b+"/forceLinkToReplicationGroup", `{"geoReplication":{"linkedDatabases":[{"id":"`+a+`"},{"id":"`+b+`"}]}}`)
	equal(t, "the members once linked", [2]int{members(a), members(b)}, [2]int{2, 2})
	c.want(http.StatusAccepted, "", http.MethodPost, a+"/forceUnlink", `{"ids":["`+b+`"]}`)
	equal(t, "the members once unlinked", [2]int{members(a), members(b)}, [2]int{1, 1})
}
