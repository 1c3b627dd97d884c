package simulator_test

import (
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func TestActionsThatOnlyReadAreNoWrites(t *testing.T) {
	for action, writes := range map[string]bool{
		"listKeys": false, "getFullUrl": false, "retrieveRegistrationToken": false, "checkNameAvailability": false, "pnsCredentials": false,
		"regenerateKey": true, "beginGetAccess": true, "commit": true, "updateConfigurations": true,
	} {
		equal(t, action, simulator.Call{Method: "POST", Path: "/things/a/" + action}.IsWrite(), writes)
	}
}

func TestIoTHubHidesItsKeys(t *testing.T) {
	c := start(t, simulator.Options{})
	hub := c.put(c.group+"/providers/Microsoft.Devices/IotHubs/hub", located)
	owner := c.want(200, "", "POST", hub+"/IotHubKeys/iothubowner/listkeys", "").body.Text("primaryKey")
	equal(t, "the owner has a key", owner != "", true)

	c.put(hub, `{"location":"westeurope","properties":{"routing":{"endpoints":{"eventHubs":[{"connectionString":"Endpoint=sb://a/;SharedAccessKey=k"}]}}}}`)
	equal(t, "the endpoint", c.get(hub).Objects("properties.routing.endpoints.eventHubs")[0].Text("connectionString"), "Endpoint=sb://a:5671/;SharedAccessKey=****")
	equal(t, "the key after an update", c.want(200, "", "POST", hub+"/listkeys", "").body.Objects("value")[0].Text("primaryKey"), owner)

	c.put(hub, `{"location":"westeurope","properties":{"authorizationPolicies":[{"keyName":"mine"}]}}`)
	equal(t, "policies in the body", len(c.get(hub).Objects("properties.authorizationPolicies")), 0)
	c.want(200, "", "POST", hub+"/IotHubKeys/mine/listkeys", "")
	c.want(404, "KeyNameNotFound", "POST", hub+"/IotHubKeys/iothubowner/listkeys", "")
}

func TestAWebhookURLIsToldOnlyWhenAsked(t *testing.T) {
	c := start(t, simulator.Options{})
	id := c.put(c.group+"/providers/Microsoft.EventGrid/eventSubscriptions/s",
		`{"properties":{"destination":{"endpointType":"WebHook","properties":{"endpointUrl":"https://a.test/in?code=secret"}}}}`)
	equal(t, "a read has the query", strings.Contains(c.do("GET", id, "").text, "secret"), false)
	equal(t, "the full URL", c.want(200, "", "POST", id+"/getFullUrl", "").body.Text("endpointUrl"), "https://a.test/in?code=secret")
	c.put(id, `{"properties":{"destination":{"endpointType":"StorageQueue"}}}`)
	c.want(400, "InvalidRequest", "POST", id+"/getFullUrl", "")
}

func TestAHostPoolsTokenLastsUntilItIsDeleted(t *testing.T) {
	c := start(t, simulator.Options{})
	pool := c.put(c.group+"/providers/Microsoft.DesktopVirtualization/hostPools/pool", located)
	hasToken := func() bool {
		return c.want(200, "", "POST", pool+"/retrieveRegistrationToken", "").body.Text("token") != ""
	}
	equal(t, "at first", hasToken(), false)
	c.want(200, "", "PATCH", pool, `{"properties":{"registrationInfo":{"registrationTokenOperation":"Update"}}}`)
	c.put(pool, located)
	equal(t, "after another write", hasToken(), true)
	c.want(200, "", "PATCH", pool, `{"properties":{"registrationInfo":{"registrationTokenOperation":"Delete"}}}`)
	equal(t, "after its deletion", hasToken(), false)
}

func TestARunningTriggerTakesNoUpdate(t *testing.T) {
	c := start(t, simulator.Options{})
	trigger := c.put(c.put(c.group+"/providers/Microsoft.DataFactory/factories/f", located)+"/triggers/t", `{}`)
	c.want(200, "", "POST", trigger+"/start", "")
	c.want(400, "TriggerEnabledCannotUpdate", "PUT", trigger, `{}`)
	c.want(200, "", "POST", trigger+"/stop", "")
	c.want(200, "", "PUT", trigger, `{}`)
}

func TestALogTablesRetentionFollowsItsWorkspace(t *testing.T) {
	c := start(t, simulator.Options{})
	workspace := c.put(c.group+"/providers/Microsoft.OperationalInsights/workspaces/logs", located)
	c.want(404, "ResourceNotFound", "GET", workspace+"/tables/mine_CL", "")
	equal(t, "at first", c.get(workspace+"/tables/Alert").Number("properties.retentionInDays"), 30)
	table := c.get(c.put(workspace+"/tables/Alert", `{"properties":{"retentionInDays":60,"totalRetentionInDays":-1}}`)).Object("properties")
	equal(t, "in total", table.Number("totalRetentionInDays"), 60)
	equal(t, "its own is a default", table.Bool("retentionInDaysAsDefault"), false)
	equal(t, "the total is a default", table.Bool("totalRetentionInDaysAsDefault"), true)
}

func TestANetworkManagerDeploysByRegion(t *testing.T) {
	c := start(t, simulator.Options{})
	manager := c.put(c.group+"/providers/Microsoft.Network/networkManagers/m", located)
	c.want(202, "", "POST", manager+"/commit", `{"targetLocations":["West Europe","eastus"],"commitType":"Connectivity","configurationIds":["/a"]}`)
	for filter, want := range map[string]int{`{}`: 2, `{"regions":["westeurope"]}`: 1, `{"deploymentTypes":["Routing"]}`: 0} {
		equal(t, filter, len(c.want(200, "", "POST", manager+"/listDeploymentStatus", filter).body.Objects("value")), want)
	}
}
