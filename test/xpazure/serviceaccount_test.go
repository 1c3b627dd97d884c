package xpazure

import (
	"fmt"
	"strings"
	"testing"
)

func TestAServiceAccountNeedsCredentials(t *testing.T) {
	s := newSite(t)
	s.put("$GROUP", "location: westeurope")
	s.apply(object("", "ProviderConfig", "team", fmt.Sprintf(
		"{credentials: {source: ServiceAccount, serviceAccountRef: {name: azure}}, clientID: team, tenantID: %s, subscriptionID: %s, auxiliaryTenantIDs: [partner]}",
		s.credentials.TenantID, s.credentials.SubscriptionID)))
	manifest := strings.Replace(group, "$CONFIG", "providerConfigRef: {kind: ProviderConfig, name: team}", 1)
	s.xpazure(1, manifest, "plan", "-n", s.name, "-f", "-").has("only reads the cluster", "pass --credentials")
	s.xpazure(0, manifest, "plan", "-n", s.name, "-f", "-", "--credentials", "azure.json").has("the object adopts it")
}
