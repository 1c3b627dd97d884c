package providers

import (
	"net/http"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func notificationHubs() arm.Provider {
	const (
		hubType    = "Microsoft.NotificationHubs/namespaces/notificationHubs"
		connection = "Endpoint=sb://{top}.servicebus.simulator.test/;SharedAccessKeyName={name};SharedAccessKey="
	)
	var credentials []string
	for _, service := range []string{"adm", "apns", "baidu", "browser", "fcmV1", "gcm", "mpns", "wns", "xiaomi"} {
		credentials = append(credentials, "properties."+service+"Credential")
	}
	return arm.Provider{Types: []arm.Type{{
		Name: hubType, Stateless: true, Secret: credentials,
		Stored: func(w *arm.Write) {
			if w.Method == http.MethodPut {
				w.Store.Get(w.ID).Hidden = pick(w.Input, credentials...)
			}
		},
		Actions: map[string]arm.Action{"POST pnsCredentials": func(_ *arm.Request, hub *arm.Resource) *arm.Reply {
			return arm.OK(arm.Object{"properties": hub.Hidden.Object("properties").Clone()})
		}},
	}, {
		Name: hubType + "/authorizationRules", Stateless: true, Create: ok,
		Actions: map[string]arm.Action{"POST listKeys": keys(`{"keyName": "{name}", "primaryKey": "{primary}", "secondaryKey": "{secondary}",
			"primaryConnectionString": "` + connection + `{primary}", "secondaryConnectionString": "` + connection + `{secondary}"}`)},
	}}}
}
