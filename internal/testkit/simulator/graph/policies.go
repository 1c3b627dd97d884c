package graph

import (
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	claimsMappingPolicies = "policies/claimsMappingPolicies"

	// extensionsAppID stands for the application that holds a tenant's custom attributes.
	extensionsAppID = "e87e0000000040008000000000000001"
)

func policyRows() []*collection {
	return []*collection{{
		path: claimsMappingPolicies, kind: "claimsMappingPolicy", inDirectory: true,
		required: []string{"definition", "displayName"},
		defaults: withNulls(`{"isOrganizationDefault": false}`, "deletedDateTime"),
	}, {
		path: "policies/authenticationStrengthPolicies", kind: "authenticationStrengthPolicy", created: "createdDateTime", modified: "modifiedDateTime",
		required: []string{"displayName", "allowedCombinations"}, readOnly: []string{"policyType"}, immutable: []string{"allowedCombinations"},
		defaults: arm.JSON(`{"policyType": "custom", "requirementsSatisfied": "mfa", "description": "", "combinationConfigurations": []}`),
		actions:  map[string]action{"POST updateAllowedCombinations": updateAllowedCombinations},
	}, {
		path: "identity/conditionalAccess/namedLocations", kind: "namedLocation", abstract: true, created: "createdDateTime", modified: "modifiedDateTime",
		required: []string{"displayName"},
		prepare:  prepareNamedLocation,
	}, {
		path: "identity/conditionalAccess/policies", kind: "conditionalAccessPolicy", created: "createdDateTime", modified: "modifiedDateTime",
		required: []string{"displayName", "state", "conditions"},
		defaults: withNulls(`{"conditions": {
			"clientAppTypes": ["all"], "servicePrincipalRiskLevels": [], "signInRiskLevels": [], "userRiskLevels": [],
			"applications": {"includeApplications": [], "excludeApplications": [], "includeUserActions": []},
			"users": {"includeUsers": [], "excludeUsers": [], "includeGroups": [], "excludeGroups": [], "includeRoles": [], "excludeRoles": []}
		}}`, "conditions.clientApplications conditions.devices conditions.locations conditions.platforms grantControls modifiedDateTime sessionControls"),
	}, {
		path: "identity/userFlowAttributes", kind: "identityUserFlowAttribute",
		newID: func(input arm.Object) string {
			return "extension_" + extensionsAppID + "_" + strings.ReplaceAll(input.Text("displayName"), " ", "")
		},
		required: []string{"displayName", "dataType"}, immutable: []string{"displayName", "dataType"}, readOnly: []string{"userFlowAttributeType"},
		defaults: withNulls(`{"userFlowAttributeType": "custom"}`, "description"),
	}}
}

func updateAllowedCombinations(c *call, o *object) (*arm.Reply, *arm.Error) {
	input, err := c.input()
	if err != nil {
		return nil, err
	}
	previous, current := o.body.Texts("allowedCombinations"), input.Texts("allowedCombinations")
	if len(current) == 0 {
		return nil, badRequest("A policy needs at least one allowed combination.")
	}
	o.body.Set("allowedCombinations", current)
	return arm.OK(arm.Object{"previousCombinations": previous, "currentCombinations": current, "conditionalAccessReferences": []any{}}), nil
}

func prepareNamedLocation(w *write) *arm.Error {
	switch typeOf(w.body) {
	case typePrefix + "ipNamedLocation":
		w.body.Fill(arm.JSON(`{"isTrusted": false, "ipRanges": []}`))
	case typePrefix + "countryNamedLocation":
		w.body.Fill(arm.JSON(`{"countriesAndRegions": [], "countryLookupMethod": "clientIpAddress", "includeUnknownCountriesAndRegions": false}`))
	default:
		return badRequest("A named location's @odata.type must be ipNamedLocation or countryNamedLocation.")
	}
	return nil
}
