package entra

import (
	"net/http"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// AuxiliaryHeader holds a request's tokens of other tenants than its own.
const AuxiliaryHeader = "x-ms-authorization-auxiliary"

const maxAuxiliaryTokens = 3

// links are the properties whose resource a caller needs a permission on, beside the one that it writes.
var links = []struct{ resourceType, property, action string }{
	{"Microsoft.Network/virtualNetworks/virtualNetworkPeerings", "properties.remoteVirtualNetwork.id", "Microsoft.Network/virtualNetworks/peer/action"},
	{"Microsoft.Network/privateDnsZones/virtualNetworkLinks", "properties.virtualNetwork.id", "Microsoft.Network/virtualNetworks/join/action"},
}

// AuthorizeLinks refuses a request that links to a subscription in which neither its
// caller nor a token of its AuxiliaryHeader has rights. Every such token must be valid.
func (d *Directory) AuthorizeLinks(q *arm.Request, auxiliary string) *arm.Error {
	callers := []arm.Caller{q.Caller}
	for token := range strings.FieldsFuncSeq(auxiliary, func(r rune) bool { return r == ',' }) {
		caller, err := Authenticate(strings.TrimSpace(token))
		if err != nil {
			return err
		}
		callers = append(callers, caller)
	}
	if len(callers)-1 > maxAuxiliaryTokens {
		return arm.Errorf(http.StatusUnauthorized, "AuthenticationFailed", "Authentication failed. The '%s' header holds more than %d tokens.", AuxiliaryHeader, maxAuxiliaryTokens)
	}
	for _, link := range links {
		if !q.ID.Is(link.resourceType) {
			continue
		}
		if err := d.authorizeLink(q, callers, arm.ParseID(q.Input.Text(link.property)), link.action); err != nil {
			return err
		}
	}
	return nil
}

func (d *Directory) authorizeLink(q *arm.Request, callers []arm.Caller, linked arm.ID, action string) *arm.Error {
	if slices.ContainsFunc(callers, func(c arm.Caller) bool { return d.Authorize(c, q.Method, linked) == nil }) {
		return nil
	}
	tenant := d.TenantOf(linked.Subscription)
	if slices.ContainsFunc(callers, func(c arm.Caller) bool { return strings.EqualFold(c.TenantID, tenant) }) {
		return arm.Errorf(http.StatusForbidden, "LinkedAuthorizationFailed",
			"The client '%s' with object id '%s' has permission to perform action '%s/write' on scope '%s'; however, it does not have permission to perform action(s) '%s' on the linked scope(s) '%s' or the linked scope(s) are invalid.",
			q.Caller.ClientID, q.Caller.ObjectID, q.ID.Type, q.ID, action, linked)
	}
	return arm.Errorf(http.StatusForbidden, "LinkedAuthorizationFailed",
		"The client has permission to perform action '%s' on scope '%s', however the current tenant '%s' is not authorized to access linked subscription '%s'.",
		action, q.ID, q.Caller.TenantID, linked.Subscription)
}

// in returns the application's service principal in a tenant, if it has one there.
func (p Principal) in(tenant string) (Principal, bool) {
	if strings.EqualFold(p.TenantID, tenant) {
		return p, true
	}
	for other, subscriptions := range p.OtherTenants {
		if strings.EqualFold(other, tenant) {
			p.TenantID, p.ObjectID, p.Subscriptions = other, ObjectID(other+"/"+p.ClientID), subscriptions
			return p, true
		}
	}
	return p, false
}
