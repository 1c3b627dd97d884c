package mangle

import (
	"regexp"
	"slices"
)

var (
	// setsOfTexts and setsOfObjects name the lists whose order means nothing.
	setsOfTexts   = regexp.MustCompile(`(?i)(zones|ids|scopes|ranges|rights|actions|permissions|protocols|methods|origins|headers|types|fqdns|ports|emails|days)$|^(keys|secrets|certificates|(source|destination)Address(es|Prefixes))$`)
	setsOfObjects = regexp.MustCompile(`(?i)(records|receivers|accessPolicies|ipRules|virtualNetworkRules|serviceEndpoints|capabilities)$`)
	// firstIsPrimary names the lists of resources in which the first is special.
	firstIsPrimary = regexp.MustCompile(`(?i)(ipConfigurations|networkInterfaces|publicIPAddresses|agentPoolProfiles)$`)
)

// isSet reports whether a list's order means nothing: by its name, or as its items are resources, or have ranks of their own.
func isSet(property string, list []any) bool {
	every := func(holds func(item map[string]any) bool) bool {
		return !slices.ContainsFunc(list, func(v any) bool {
			item, _ := v.(map[string]any)
			return !holds(item)
		})
	}
	if every(func(item map[string]any) bool { return item == nil }) {
		return setsOfTexts.MatchString(property)
	}
	return setsOfObjects.MatchString(property) || every(func(item map[string]any) bool { return item["priority"] != nil }) ||
		(!firstIsPrimary.MatchString(property) && every(func(item map[string]any) bool { return item["id"] != nil }))
}
