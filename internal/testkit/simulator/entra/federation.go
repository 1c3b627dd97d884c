package entra

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A FederatedCredential trusts the tokens that another issuer gives one subject for one audience.
type FederatedCredential struct{ Issuer, Subject, Audience string }

// audiences is a JWT's aud, which is one text or a list.
type audiences []string

func (a *audiences) UnmarshalJSON(data []byte) error {
	*a = make(audiences, 1)
	if json.Unmarshal(data, &(*a)[0]) == nil {
		return nil
	}
	return json.Unmarshal(data, (*[]string)(a))
}

// An assertion holds the claims of a client assertion.
type assertion struct {
	Issuer    string    `json:"iss"`
	Subject   string    `json:"sub"`
	Audiences audiences `json:"aud"`
	Expires   int64     `json:"exp"`
}

// checkFederated compares the claims exactly, letter case included. It does not
// check the signature, for which it would have to ask the issuer for its keys.
func (p Principal) checkFederated(a assertion) *arm.Reply {
	left := slices.Clone(p.FederatedCredentials)
	for _, claim := range []struct {
		name, presented string
		code            int
		differs         func(FederatedCredential) bool
	}{
		{"issuer", a.Issuer, 700211, func(c FederatedCredential) bool { return c.Issuer != a.Issuer }},
		{"subject", a.Subject, 700213, func(c FederatedCredential) bool { return c.Subject != a.Subject }},
		{"audience", strings.Join(a.Audiences, ","), 700212, func(c FederatedCredential) bool { return !slices.Equal(a.Audiences, audiences{c.Audience}) }},
	} {
		if left = slices.DeleteFunc(left, claim.differs); len(left) == 0 {
			return refuse(http.StatusUnauthorized, "invalid_client", claim.code,
				"No matching federated identity record found for presented assertion %s '%s'. Check your federated identity credential Subject, Audience and Issuer against the presented assertion.",
				claim.name, claim.presented)
		}
	}
	return a.checkTime()
}

func (a assertion) checkTime() *arm.Reply {
	if time.Now().Unix() > a.Expires {
		return refuse(http.StatusUnauthorized, "invalid_client", 700024, "Client assertion is not within its valid time range.")
	}
	return nil
}
