package mangle

import (
	"encoding/json"
	"net/http"
	"reflect"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func mangled(t *testing.T, method, body string) (got arm.Object) {
	t.Helper()
	if err := json.Unmarshal(Reply(&arm.Request{Method: method}, arm.OK(arm.JSON(body))), &got); err != nil {
		t.Fatal(err)
	}
	return got
}

func TestReply(t *testing.T) {
	const given = `{"id": "/subscriptions/s/resourceGroups/shop/providers/Microsoft.Farm/barnDoors/Front", "location": "eastus2",
		"tags": {"password": "kept", "ownerId": "/subscriptions/s"}, "identity": {"userAssignedIdentities": {"/subscriptions/s": {}}},
		"properties": {"provisioningState": "Succeeded", "adminPassword": "hidden", "secret": true, "subnetIds": ["/providers/A.B/a/x", "/providers/A.B/a/y"],
			"dnsServers": ["1", "2"], "rules": [{"priority": 1}, {"priority": 2}], "steps": [{"name": "a"}, {"name": "b"}], "ipRules": ["a"]}}`
	got := mangled(t, http.MethodGet, given)
	for path, want := range arm.JSON(`{
		"id": "/Subscriptions/s/resourcegroups/SHOP/Providers/microsoft.farm/barndoors/front", "location": "East Us 2", "zones": [],
		"tags": {"password": "kept", "ownerId": "/subscriptions/s"}, "identity.userAssignedIdentities": {"/Subscriptions/s": {}},
		"properties.adminPassword": null, "properties.secret": true, "properties.subnetIds": ["/Providers/a.b/A/y", "/Providers/a.b/A/x"],
		"properties.dnsServers": ["1", "2"], "properties.rules": [{"priority": 2}, {"priority": 1}], "properties.steps": [{"name": "a"}, {"name": "b"}],
		"properties.ipRules": ["a"], "properties.privateEndpointConnections": [], "properties.unknownToClients": [{"enabled": true}]}`) {
		if !reflect.DeepEqual(got.Get(path), want) {
			t.Errorf("%s is %v, want %v", path, got.Get(path), want)
		}
	}
	if page := mangled(t, http.MethodGet, `{"value": [{"id": "other"}, `+given+`]}`); !reflect.DeepEqual(page.Objects("value")[0], got) {
		t.Errorf("a page is %v, want its last resource first, and mangled as it is alone", page)
	}
	if action := mangled(t, http.MethodPost, given); !reflect.DeepEqual(action, arm.JSON(given)) {
		t.Errorf("the reply to an action is %v, want it as it was", action)
	}
}
