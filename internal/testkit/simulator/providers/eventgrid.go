package providers

import (
	"net/http"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const webhookURLPath = "properties.destination.properties.endpointUrl"

// Event Grid answers every write with 201.
var eventGridWrite = arm.Answer{Status: http.StatusCreated, Poll: arm.AsyncOperation}

func eventGrid() arm.Provider {
	return arm.Provider{Types: []arm.Type{
		eventGridPublisher("topics"), eventGridPublisher("domains"),
		eventSubscription("eventSubscriptions"), eventSubscription("systemTopics/eventSubscriptions"),
	}}
}

func eventGridPublisher(name string) arm.Type {
	return arm.Type{
		Name: "Microsoft.EventGrid/" + name, Create: eventGridWrite, Update: eventGridWrite, Delete: asyncDelete,
		Defaults: arm.JSON(`{"properties": {"inputSchema": "EventGridSchema", "publicNetworkAccess": "Enabled"}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			w.Keep("properties.endpoint", "https://"+strings.ToLower(w.ID.Name)+".eventgrid.simulator.test/api/events")
			w.Keep("properties.metricResourceId", uuid.NewString())
			return nil
		},
		Actions: map[string]arm.Action{"POST listKeys": keys(`{"key1": "{primary}", "key2": "{secondary}"}`)},
	}
}

// eventSubscription shows a webhook's URL without its query, and the whole of it only when asked.
func eventSubscription(name string) arm.Type {
	return arm.Type{
		Name: "Microsoft.EventGrid/" + name, Create: eventGridWrite, Update: eventGridWrite, Delete: asyncDelete, Secret: []string{webhookURLPath},
		Defaults: arm.JSON(`{"properties": {"eventDeliverySchema": "EventGridSchema", "filter": {"subjectBeginsWith": "", "subjectEndsWith": ""},
			"retryPolicy": {"maxDeliveryAttempts": 30, "eventTimeToLiveInMinutes": 1440}}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			if base, _, _ := strings.Cut(w.Body.Text(webhookURLPath), "?"); base != "" {
				w.Body.Set("properties.destination.properties.endpointBaseUrl", base)
			}
			return nil
		},
		Actions: map[string]arm.Action{"POST getFullUrl": func(_ *arm.Request, r *arm.Resource) *arm.Reply {
			if r.Body.Text("properties.destination.endpointType") != "WebHook" {
				return badRequest("InvalidRequest", "The destination of the event subscription is not a webhook.").Reply()
			}
			return arm.OK(arm.Object{"endpointUrl": r.Hidden.Text(webhookURLPath)})
		}},
	}
}
