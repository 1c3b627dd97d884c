// Package entra simulates Microsoft Entra ID: principals, the token endpoint,
// the managed identity endpoint, and who may use which subscription.
package entra

import (
	"cmp"
	"crypto/x509"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A Principal is an application or managed identity, and the ways it can sign in.
type Principal struct {
	TenantID, ClientID, ObjectID string
	// Subscriptions are those it has rights in. They belong to its tenant.
	Subscriptions []string
	// OtherTenants are those in which a multitenant application also has a service
	// principal, each with the subscriptions that it has rights in.
	OtherTenants map[string][]string

	Secret string
	// Certificate verifies client assertions.
	Certificate *x509.Certificate
	// FederatedToken is the one OIDC token that is accepted for it.
	FederatedToken string
	// FederatedCredentials accept OIDC tokens by their claims.
	FederatedCredentials []FederatedCredential
	// ManagedIdentity makes the managed identity endpoint serve it by client ID.
	ManagedIdentity bool
	// SystemAssigned makes that endpoint serve it when no client ID is given.
	SystemAssigned bool
}

// A Directory holds the principals of all tenants. It is safe for concurrent use.
type Directory struct {
	strict        bool
	tokenLifetime time.Duration
	home          string

	mu             sync.RWMutex
	principals     map[string]Principal
	tenantOf       map[string]string
	systemAssigned string
}

// NewDirectory returns an empty directory. Unless it is strict, it accepts
// unknown clients and subscriptions; unknown managed identities belong to the
// home tenant. Tokens last an hour if tokenLifetime is zero.
func NewDirectory(home string, strict bool, tokenLifetime time.Duration) *Directory {
	return &Directory{
		home: home, strict: strict, tokenLifetime: cmp.Or(tokenLifetime, time.Hour),
		principals: map[string]Principal{}, tenantOf: map[string]string{},
	}
}

// Add stores a principal, in place of any with the same client ID.
func (d *Directory) Add(p Principal) {
	d.mu.Lock()
	defer d.mu.Unlock()
	p.ObjectID = cmp.Or(p.ObjectID, ObjectID(p.ClientID))
	d.principals[strings.ToLower(p.ClientID)] = p
	d.place(p.TenantID, p.Subscriptions)
	for tenant, subscriptions := range p.OtherTenants {
		d.place(tenant, subscriptions)
	}
	if p.SystemAssigned {
		d.systemAssigned = p.ClientID
	}
}

// place gives a tenant those of some subscriptions that have none.
func (d *Directory) place(tenant string, subscriptions []string) {
	for _, subscription := range subscriptions {
		key := strings.ToLower(subscription)
		d.tenantOf[key] = cmp.Or(d.tenantOf[key], tenant)
	}
}

// ObjectID is the object ID of a principal that was given none.
func ObjectID(clientID string) string {
	return uuid.NewSHA1(uuid.NameSpaceOID, []byte(strings.ToLower(clientID))).String()
}

// TenantOf returns the tenant of a subscription, or the home tenant for an unknown one.
func (d *Directory) TenantOf(subscription string) string {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return cmp.Or(d.tenantOf[strings.ToLower(subscription)], d.home)
}

// Authorize refuses a caller who has no rights in the subscription of id.
func (d *Directory) Authorize(caller arm.Caller, method string, id arm.ID) *arm.Error {
	d.mu.RLock()
	defer d.mu.RUnlock()
	tenant, known := d.tenantOf[strings.ToLower(id.Subscription)]
	p, registered := d.principals[strings.ToLower(caller.ClientID)]
	p, _ = p.in(caller.TenantID)
	switch {
	case id.Subscription == "" || !known && !d.strict:
		return nil
	case !known:
		return arm.Errorf(http.StatusNotFound, "SubscriptionNotFound", "The subscription '%s' could not be found.", id.Subscription)
	case !strings.EqualFold(tenant, caller.TenantID):
		return arm.Errorf(http.StatusUnauthorized, "InvalidAuthenticationTokenTenant",
			"The access token is from the wrong issuer '%s'. It must match the tenant '%s' associated with this subscription.", issuer(caller.TenantID), issuer(tenant))
	case registered && !slices.ContainsFunc(p.Subscriptions, func(s string) bool { return strings.EqualFold(s, id.Subscription) }):
		return Forbidden(caller, method, id)
	}
	return nil
}

// Forbidden is Resource Manager's refusal of a caller who lacks a permission.
func Forbidden(caller arm.Caller, method string, id arm.ID) *arm.Error {
	action := strings.Replace(id.Type, arm.ResourceGroupType, "Microsoft.Resources/subscriptions/resourcegroups", 1) + "/" + arm.Verb(method)
	return arm.Errorf(http.StatusForbidden, "AuthorizationFailed",
		"The client '%s' with object id '%s' does not have authorization to perform action '%s' over scope '%s' or the scope is invalid. If access was recently granted, please refresh your credentials.",
		caller.ClientID, caller.ObjectID, action, id)
}
