package providers

import (
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const apiManagementType = "Microsoft.ApiManagement/service"

// apiManagementSettings are the properties of what every service has from its start.
var apiManagementSettings = map[string]string{
	"portalsettings/signin":     `{"enabled": false}`,
	"portalsettings/signup":     `{"enabled": true, "termsOfService": {"enabled": false, "consentRequired": false}}`,
	"portalsettings/delegation": `{"subscriptions": {"enabled": false}, "userRegistration": {"enabled": false}}`,
	"tenant/access":             `{"id": "access", "principalId": "integration", "enabled": false}`,
}

var apiManagementNotifications = strings.Fields(`AccountClosedPublisher BCC NewApplicationNotificationMessage NewIssuePublisherNotificationMessage
	PurchasePublisherNotificationMessage QuotaLimitApproachingPublisherNotificationMessage RequestPublisherNotificationMessage`)

func apiManagement() arm.Provider {
	const validationKey = "properties.validationKey"
	return arm.Provider{Types: []arm.Type{{
		Name: apiManagementType, Create: async, Update: ok, Delete: asyncDelete,
		Defaults: arm.JSON(`{"properties": {"virtualNetworkType": "None", "publicNetworkAccess": "Enabled", "disableGateway": false,
			"notificationSenderEmail": "apimgmt-noreply@mail.windowsazure.com", "apiVersionConstraint": {}}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			w.Keep("properties.gatewayUrl", "https://"+strings.ToLower(w.ID.Name)+".api.simulator.test")
			return nil
		},
		Stored: func(w *arm.Write) {
			for path, properties := range apiManagementSettings {
				if id := w.ID.Child(path); w.Store.Get(id) == nil {
					w.Store.Save(id, arm.JSON(`{"properties": `+properties+`}`))
				}
			}
			for _, name := range apiManagementNotifications {
				w.Store.Save(w.ID.Child("notifications/"+name), arm.Object{})
			}
		},
	}, {
		Name: apiManagementType + "/notifications", Implicit: true, Stateless: true,
	}, {
		Name: apiManagementType + "/portalsettings", Implicit: true, Stateless: true, Secret: []string{validationKey},
		Actions: map[string]arm.Action{"POST listSecrets": func(_ *arm.Request, r *arm.Resource) *arm.Reply {
			return arm.OK(arm.Object{"validationKey": r.Hidden.Text(validationKey)})
		}},
	}, {
		Name: apiManagementType + "/tenant", Implicit: true, Stateless: true,
		Actions: map[string]arm.Action{"POST listSecrets": func(_ *arm.Request, r *arm.Resource) *arm.Reply {
			secrets := r.Body.Object("properties").Clone()
			secrets.Fill(keyPair(r))
			return arm.OK(secrets)
		}},
	}, {
		Name: apiManagementType + "/notifications/recipientEmails", Stateless: true,
		Prepare: func(w *arm.Write) *arm.Error {
			w.Body.Set("properties.email", w.ID.Name)
			return nil
		},
	}, {
		Name: apiManagementType + "/subscriptions", Stateless: true, Secret: []string{"properties.primaryKey", "properties.secondaryKey"},
		Actions: map[string]arm.Action{"POST listSecrets": func(_ *arm.Request, r *arm.Resource) *arm.Reply { return arm.OK(keyPair(r)) }},
	}}}
}

// keyPair returns the two keys that a resource was given, or else makes them up.
func keyPair(r *arm.Resource) arm.Object {
	r.Hidden.Default("properties.primaryKey", randomKey(24))
	r.Hidden.Default("properties.secondaryKey", randomKey(24))
	return r.Hidden.Object("properties")
}
