package simulator

import (
	"cmp"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/entra"
)

// Credentials marshal to the JSON of a provider's credentials Secret.
type Credentials struct {
	ClientID       string `json:"clientId"`
	ClientSecret   string `json:"clientSecret,omitempty"`
	TenantID       string `json:"tenantId"`
	SubscriptionID string `json:"subscriptionId"`
}

// A Principal is an application or managed identity, and the ways it can sign in.
type Principal = entra.Principal

// A FederatedCredential trusts the tokens that another issuer gives one subject for one audience.
type FederatedCredential = entra.FederatedCredential

var defaultCredentials = Credentials{
	ClientID:       "c11e0000-0000-4000-8000-000000000001",
	ClientSecret:   "simulated-client-secret",
	TenantID:       "7e4a0000-0000-4000-8000-000000000001",
	SubscriptionID: "50b50000-0000-4000-8000-000000000001",
}

// Credentials returns those of the default principal, which are the same in every run.
func (s *Simulator) Credentials() Credentials { return defaultCredentials }

// AddPrincipal adds a principal, or replaces the one with its client ID, and
// returns its credentials for its first subscription. Graph has it as a service principal.
//
// An empty ClientID is generated, and so is the Secret of a principal with no
// other way to sign in. An empty TenantID is the default tenant. Nil
// Subscriptions are the default subscription in that tenant, and a new one in
// any other; an empty list grants none.
func (s *Simulator) AddPrincipal(p Principal) Credentials {
	p.ClientID = cmp.Or(p.ClientID, uuid.NewString())
	p.TenantID = cmp.Or(p.TenantID, defaultCredentials.TenantID)
	if p.Certificate == nil && p.FederatedToken == "" && len(p.FederatedCredentials) == 0 && !p.ManagedIdentity && !p.SystemAssigned {
		p.Secret = cmp.Or(p.Secret, uuid.NewString())
	}
	subscription := defaultCredentials.SubscriptionID
	switch {
	case len(p.Subscriptions) > 0:
		subscription = p.Subscriptions[0]
	case p.TenantID != defaultCredentials.TenantID:
		subscription = uuid.NewSHA1(uuid.NameSpaceURL, []byte(p.TenantID)).String()
	}
	if p.Subscriptions == nil {
		p.Subscriptions = []string{subscription}
	}
	p.ObjectID = cmp.Or(p.ObjectID, entra.ObjectID(p.ClientID))
	s.directory.Add(p)
	s.graph.Register(arm.Caller{TenantID: p.TenantID, ClientID: p.ClientID, ObjectID: p.ObjectID})
	return Credentials{ClientID: p.ClientID, ClientSecret: p.Secret, TenantID: p.TenantID, SubscriptionID: subscription}
}
