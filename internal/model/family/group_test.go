package family

import (
	"testing"
)

func TestGroupsComeApartAndTogether(t *testing.T) {
	for group, want := range map[string]struct {
		service, domain, member string
		namespaced              bool
	}{
		"azure.upbound.io":            {"", Domain, Root, false},
		"azure.m.upbound.io":          {"", Domain, Root, true},
		"storage.azure.m.upbound.io":  {"storage", Domain, "storage", true},
		"azuread.upbound.io":          {"", EntraDomain, Entra, false},
		"groups.azuread.m.upbound.io": {"groups", EntraDomain, Entra, true},
		"azuread.azure.upbound.io":    {"azuread", Domain, "", false},
		"a.b.azure.upbound.io":        {"a.b", Domain, "", false},
		"dynamodb.aws.m.upbound.io":   {"dynamodb", "aws.upbound.io", "", true},
		"m.azure.upbound.io":          {"m", Domain, "m", false},
		"apps":                        {"", "apps", "", false},
	} {
		service, domain, namespaced := Split(group)
		member, _, ok := ParseGroup(group)
		if service != want.service || domain != want.domain || namespaced != want.namespaced || member != want.member || ok != (want.member != "") {
			t.Errorf("%s: got the service %q in %q (namespaced: %t) of the member %q, want %+v", group, service, domain, namespaced, member, want)
		}
		if service != "" {
			domain = service + "." + domain
		}
		if again := InScope(domain, namespaced); again != group {
			t.Errorf("%s comes together as %s", group, again)
		}
	}
}
