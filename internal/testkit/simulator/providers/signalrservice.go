package providers

import (
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func signalR() arm.Provider {
	return arm.Provider{Types: slices.Concat(realTimeService("SignalR", "signalr.simulator.test"), realTimeService("WebPubSub", "webpubsub.simulator.test"))}
}

// realTimeService returns the types of SignalR or of Web PubSub, which differ in little but their names.
func realTimeService(kind, domain string) []arm.Type {
	const acl = "properties.networkACLs"
	name := "Microsoft.SignalRService/" + kind
	connection := "Endpoint=https://{name}." + domain + ";AccessKey="
	return []arm.Type{{
		Name: name, Create: async, Update: async, Patch: accepted, Delete: asyncDelete, Whole: []string{acl},
		Defaults: arm.JSON(`{"kind": "` + kind + `", "sku": {"capacity": 1}, "properties": {"publicPort": 443, "serverPort": 443, "version": "1.0",
			"privateEndpointConnections": [], "sharedPrivateLinkResources": [], "tls": {"clientCertEnabled": false}, "publicNetworkAccess": "Enabled",
			"disableLocalAuth": false, "disableAadAuth": false, "regionEndpointEnabled": "Enabled", "resourceStopped": "false"}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			tier, size, _ := strings.Cut(w.Body.Text("sku.name"), "_")
			w.Body.Set("sku.tier", tier)
			w.Body.Set("sku.size", size)
			w.Keep("properties.hostName", strings.ToLower(w.ID.Name)+"."+domain)
			w.Keep("properties.externalIP", publicAddress())
			w.Body.Default(acl, arm.JSON(`{"defaultAction": "Deny", "privateEndpoints": [],
				"publicNetwork": {"allow": ["ServerConnection", "ClientConnection", "RESTAPI", "Trace"]}}`))
			return nil
		},
		Actions: map[string]arm.Action{"POST listKeys": keys(`{"primaryKey": "{primary}", "secondaryKey": "{secondary}",
			"primaryConnectionString": "` + connection + `{primary};Version=1.0;", "secondaryConnectionString": "` + connection + `{secondary};Version=1.0;"}`)},
	}, {
		Name: name + "/customDomains", Update: created,
	}, {
		Name: name + "/sharedPrivateLinkResources", Defaults: arm.JSON(`{"properties": {"status": "Pending"}}`),
	}}
}
