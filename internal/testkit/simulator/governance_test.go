package simulator_test

import (
	"net/url"
	"testing"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func TestSubscriptionOutlivesItsAlias(t *testing.T) {
	c := start(t, simulator.Options{})
	const alias = "/providers/Microsoft.Subscription/aliases/pay"
	c.want(400, "InvalidAliasRequest", "PUT", alias, `{"properties":{"displayName":"Pay"}}`)
	c.want(200, "", "PUT", alias, `{"properties":{"displayName":"Pay","billingScope":"/providers/Microsoft.Billing/billingAccounts/1/enrollmentAccounts/2"}}`)
	subscription := "/subscriptions/" + c.get(alias).Text("properties.subscriptionId")
	equal(t, "the name", c.get(subscription).Text("displayName"), "Pay")

	c.want(200, "", "POST", subscription+"/providers/Microsoft.Subscription/rename", `{"subscriptionName":"Payments"}`)
	c.want(200, "", "PUT", subscription+"/providers/Microsoft.Resources/tags/default", `{"properties":{"tags":{"team":"pay"}}}`)
	c.want(200, "", "DELETE", alias, "")
	body := c.get(subscription)
	equal(t, "what is left", body.Text("displayName")+" "+body.Text("tags.team")+" "+body.Text("state"), "Payments pay Enabled")
	c.want(200, "", "POST", subscription+"/providers/Microsoft.Subscription/cancel", "")
	equal(t, "the cancelled one", c.get(subscription).Text("state"), "Warned")
}

func TestPrivilegedAssignmentsObeyTheirPolicy(t *testing.T) {
	c := start(t, simulator.Options{})
	const reader = "/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7"
	in, principal := c.group+"/providers/Microsoft.Authorization/", uuid.NewString()
	request := func(status int, code, action, expiration string) {
		t.Helper()
		c.want(status, code, "PUT", in+"roleEligibilityScheduleRequests/"+uuid.NewString(), `{"properties":{"requestType":"`+action+`",
			"principalId":"`+principal+`","roleDefinitionId":"`+reader+`","scheduleInfo":{"startDateTime":"2030-01-01T00:00:00Z","expiration":`+expiration+`}}}`)
	}
	request(400, "RoleAssignmentRequestPolicyValidationFailed", "AdminAssign", `{"type":"NoExpiration"}`)
	request(400, "RoleAssignmentRequestPolicyValidationFailed", "AdminAssign", `{"duration":"P366D"}`)
	request(201, "", "AdminAssign", `{"duration":"P30D"}`)
	request(400, "RoleAssignmentExists", "AdminAssign", `{"duration":"P30D"}`)
	equal(t, "the end", c.get(in + "roleEligibilitySchedules").Objects("value")[0].Text("properties.endDateTime"), "2030-01-31T00:00:00Z")
	equal(t, "active assignments", len(c.get(in+"roleAssignmentSchedules").Objects("value")), 0)
	request(201, "", "AdminRemove", `{}`)
	request(400, "RoleAssignmentDoesNotExist", "AdminRemove", `{}`)

	policies := c.get(in + "roleManagementPolicies?$filter=" + url.QueryEscape("roleDefinitionId eq '"+reader+"'")).Objects("value")
	equal(t, "the role's policies", len(policies), 1)
	updated := c.want(200, "", "PATCH", policies[0].Text("id"), `{"properties":{"rules":[{"id":"Expiration_Admin_Eligibility","isExpirationRequired":false}]}}`)
	equal(t, "the rules after an update of one", len(updated.body.Objects("properties.rules")), 17)
	request(201, "", "AdminAssign", `{"type":"NoExpiration"}`)
}

func TestSubscriptionIsInOneManagementGroup(t *testing.T) {
	c := start(t, simulator.Options{})
	const groups = "/providers/Microsoft.Management/managementGroups/"
	for _, name := range []string{"first", "second"} {
		c.put(c.put(groups+name, `{}`)+"/subscriptions/"+c.Credentials().SubscriptionID, `{}`)
	}
	equal(t, "the first group's children", len(c.get(groups+"first?$expand=children").Objects("properties.children")), 0)
	equal(t, "the second group's children", len(c.get(groups+"second?$expand=children").Objects("properties.children")), 1)
}

func TestPreviewFeaturesAndMarketplaceTerms(t *testing.T) {
	c := start(t, simulator.Options{})
	in := "/subscriptions/" + c.Credentials().SubscriptionID + "/providers/"
	feature := in + "Microsoft.Features/providers/Microsoft.Compute/features/EncryptionAtHost"
	equal(t, "a new subscription's feature", c.get(feature).Text("properties.state"), "NotRegistered")
	c.want(200, "", "POST", feature+"/register", "")
	equal(t, "the registered feature", c.get(feature).Text("properties.state"), "Registered")
	c.want(404, "FeatureNotFound", "POST", feature+"Too/register", "")

	terms := in + "Microsoft.MarketplaceOrdering/offerTypes/virtualMachine/publishers/p/offers/o/plans/free/agreements/current"
	c.want(200, "", "PUT", terms, `{"properties":{"accepted":true}}`)
	equal(t, "the signed terms", c.get(terms).Bool("properties.accepted"), true)
	c.want(200, "", "POST", in+"Microsoft.MarketplaceOrdering/agreements/p/offers/o/plans/free/cancel", "")
	equal(t, "the cancelled terms", c.get(terms).Bool("properties.accepted"), false)
}
