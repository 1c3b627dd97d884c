package providers

import (
	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func search() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.Search/searchServices",
		Defaults: arm.JSON(`{"tags": {}, "properties": {"replicaCount": 1, "partitionCount": 1, "status": "running", "hostingMode": "default",
			"publicNetworkAccess": "Enabled", "disableLocalAuth": false, "networkRuleSet": {"ipRules": [], "bypass": "None"}}}`),
		Actions: map[string]arm.Action{
			"POST listAdminKeys": keys(`{"primaryKey": "{primary}", "secondaryKey": "{secondary}"}`),
			"POST listQueryKeys": func(_ *arm.Request, r *arm.Resource) *arm.Reply {
				r.Hidden.Default("query", randomKey(32))
				return arm.OK(arm.Object{"value": []arm.Object{{"name": nil, "key": r.Hidden.Text("query")}}})
			},
		},
	}, {
		Name: "Microsoft.Search/searchServices/sharedPrivateLinkResources", Create: accepted, Update: accepted, Delete: asyncDelete,
		Defaults: arm.JSON(`{"properties": {"status": "Pending"}}`),
	}}}
}
