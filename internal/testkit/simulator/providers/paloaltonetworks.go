package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func paloAltoNetworks() arm.Provider {
	return arm.Provider{Routes: map[string]arm.Handler{
		// Tenants are made at Palo Alto Networks, not in Azure. Each subscription has one.
		"POST PaloAltoNetworks.Cloudngfw/listCloudManagerTenants": func(*arm.Request) *arm.Reply {
			return arm.OK(arm.Object{"value": []string{"example"}})
		},
	}, Types: []arm.Type{{
		Name:    "PaloAltoNetworks.Cloudngfw/localRulestacks",
		Actions: map[string]arm.Action{"POST commit": func(q *arm.Request, _ *arm.Resource) *arm.Reply { return q.Accepted(accepted.Poll, nil) }},
	}, {
		Name: "PaloAltoNetworks.Cloudngfw/localRulestacks/localRules", Defaults: arm.JSON(`{"properties": {"protocol": "application-default"}}`),
	}}}
}
