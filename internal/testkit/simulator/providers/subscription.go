package providers

import (
	"cmp"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// subscriptionRecordType holds what can be changed of a subscription, which itself needs no creating.
const subscriptionRecordType = "Microsoft.Subscription/subscriptions"

// subscriptions serves aliases. Any billing scope exists, and a subscription outlives its alias.
func subscriptions() arm.Provider {
	setState := func(state string) arm.Handler {
		return func(q *arm.Request) *arm.Reply { return changeSubscription(q, "state", state) }
	}
	return arm.Provider{
		Types: []arm.Type{{Name: subscriptionRecordType, Implicit: true}, {
			Name: "Microsoft.Subscription/aliases", Create: ok,
			Missing: missing("NotFound", "The alias '{name}' was not found."),
			Prepare: prepareAlias,
			Stored: func(w *arm.Write) {
				if w.Old == nil && w.Input.Text("properties.subscriptionId") == "" {
					setInSubscription(w.Store, w.Body.Text("properties.subscriptionId"), "displayName", w.Input.Text("properties.displayName"))
				}
			},
		}},
		Routes: map[string]arm.Handler{
			"POST Microsoft.Subscription/cancel": setState("Warned"),
			"POST Microsoft.Subscription/enable": setState("Enabled"),
			"POST Microsoft.Subscription/rename": func(q *arm.Request) *arm.Reply {
				return changeSubscription(q, "displayName", q.Input.Text("subscriptionName"))
			},
			"PUT Microsoft.Resources/tags/*": tagSubscription,
		},
	}
}

func prepareAlias(w *arm.Write) *arm.Error {
	given := w.Input.Object("properties")
	if w.Old == nil && given.Text("subscriptionId") == "" && (given.Text("billingScope") == "" || given.Text("displayName") == "") {
		return badRequest("InvalidAliasRequest", "An alias needs a subscription ID, or a billing scope and a display name.")
	}
	w.Body.Set("properties", pick(w.Body.Object("properties"), "provisioningState"))
	w.Keep("properties.subscriptionId", cmp.Or(given.Text("subscriptionId"), uuid.NewString()))
	return nil
}

func subscriptionRecordID(subscription string) arm.ID {
	return arm.ParseID("/providers/" + subscriptionRecordType + "/" + strings.ToLower(subscription))
}

// subscriptionRecord returns a subscription's name, state and tags.
func subscriptionRecord(s *arm.Store, subscription string) arm.Object {
	if r := s.Get(subscriptionRecordID(subscription)); r != nil {
		return r.Body
	}
	return arm.Object{"displayName": "Simulated", "state": "Enabled"}
}

func setInSubscription[T string | arm.Object](s *arm.Store, subscription, field string, value T) {
	record := subscriptionRecord(s, subscription)
	record.Set(field, value)
	s.Save(subscriptionRecordID(subscription), record)
}

func changeSubscription(q *arm.Request, field, value string) *arm.Reply {
	setInSubscription(q.Store, q.ID.Subscription, field, value)
	return arm.OK(arm.Object{"subscriptionId": q.ID.Subscription})
}

// tagSubscription replaces a subscription's tags. Those of other scopes are left to the store.
func tagSubscription(q *arm.Request) *arm.Reply {
	if !q.ID.Parent().Is(arm.SubscriptionType) {
		return nil
	}
	tags := q.Input.Object("properties.tags").Clone()
	setInSubscription(q.Store, q.ID.Subscription, "tags", tags)
	return q.Done(arm.Object{"id": q.ID.String(), "name": q.ID.Name, "type": q.ID.Type, "properties": arm.Object{"tags": tags}})
}
