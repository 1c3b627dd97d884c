package xpazure

import "testing"

func TestAPlanAppliesAConfigurationsRules(t *testing.T) {
	s := newSite(t)
	planWith := func(status int, rules string) outcome {
		s.apply(object("", "ClusterProviderConfig", "$NAME", "{"+rules+", metadataHost: '"+box.Azure.Host()+
			"', credentials: {source: Secret, secretRef: {namespace: $NAME, name: azure, key: json}}}"))
		return s.xpazure(status, documents(group, storage("location: westeurope")), "plan", "-n", s.name, "-f", "-")
	}
	planWith(2, "allowedScopes: [$GROUP], defaultTags: {env: prod}, dryRun: true").has(`+ tags.env = "prod"`, "has spec.dryRun", "Plan: 2 to create")
	planWith(1, "allowedScopes: [$GROUP-other]").has("NotAllowed", s.expand("$GROUP is outside spec.allowedScopes"))
	planWith(1, "allowedNamespaces: [platform]").has("NotAllowed", "is not in spec.allowedNamespaces", "2 failed")
}
