package entra

import (
	"net/http"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// Discover answers at /{tenant}/v2.0/.well-known/openid-configuration of a host.
// Of Entra's document it has the issuer and the endpoints.
func (d *Directory) Discover(host, tenant string) *arm.Reply {
	d.mu.RLock()
	defer d.mu.RUnlock()
	if d.strict && !d.hasTenant(tenant) {
		return unknownTenant("invalid_tenant", tenant)
	}
	authority := "https://" + host + "/" + tenant
	return arm.OK(arm.Object{
		"issuer":                 authority + "/v2.0",
		"authorization_endpoint": authority + "/oauth2/v2.0/authorize",
		"token_endpoint":         authority + "/oauth2/v2.0/token",
	})
}

func unknownTenant(kind, tenant string) *arm.Reply {
	return refuse(http.StatusBadRequest, kind, 90002, "Tenant '%s' not found. Check to make sure you have the correct tenant ID and are signing into the correct cloud.", tenant)
}
