package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

const (
	ordering  = "Microsoft.MarketplaceOrdering"
	termsType = ordering + "/offerTypes/publishers/offers/plans/agreements"
)

// marketplaceOrdering has terms for any plan, which start as not accepted.
func marketplaceOrdering() arm.Provider {
	return arm.Provider{
		Types: []arm.Type{{Name: termsType, Implicit: true, Stateless: true, Create: ok}},
		Routes: map[string]arm.Handler{
			"GET " + termsType + "/*": func(q *arm.Request) *arm.Reply {
				if q.Store.Get(q.ID) != nil {
					return nil
				}
				return unacceptedTerms(q.ID)
			},
			"POST " + ordering + "/agreements/offers/plans/cancel": func(q *arm.Request) *arm.Reply {
				plan := q.ID.Parent()
				terms := q.ID.SubscriptionID().Child("providers/" + ordering + "/offerTypes/virtualMachine/publishers/" + plan.Top().Name +
					"/offers/" + plan.Parent().Name + "/plans/" + plan.Name + "/agreements/current")
				q.Store.Remove(terms)
				return unacceptedTerms(terms)
			},
		},
	}
}

func unacceptedTerms(id arm.ID) *arm.Reply {
	plan := id.Parent()
	return arm.OK(arm.Object{"id": id.String(), "name": plan.Name, "type": ordering + "/offertypes", "properties": arm.Object{
		"publisher": plan.Parent().Parent().Name, "product": plan.Parent().Name, "plan": plan.Name, "accepted": false,
		"licenseTextLink": "https://marketplace.simulator.test/license", "privacyPolicyLink": "https://marketplace.simulator.test/privacy",
	}})
}
