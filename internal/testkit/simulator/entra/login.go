package entra

import (
	"cmp"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// Login answers the client credentials grant at /{tenant}/oauth2/v2.0/token.
func (d *Directory) Login(tenant string, form url.Values) *arm.Reply {
	d.mu.RLock()
	defer d.mu.RUnlock()
	clientID, secret, assertion := form.Get("client_id"), form.Get("client_secret"), form.Get("client_assertion")
	p, known := d.principals[strings.ToLower(clientID)]
	p, inTenant := p.in(tenant)
	switch {
	case form.Get("grant_type") != "client_credentials":
		return refuse(http.StatusBadRequest, "unsupported_grant_type", 70003, "The app requested an unsupported grant type '%s'.", form.Get("grant_type"))
	case clientID == "":
		return refuse(http.StatusBadRequest, "invalid_request", 900144, "The request body must contain the following parameter: 'client_id'.")
	case secret == "" && assertion == "":
		return refuse(http.StatusUnauthorized, "invalid_client", 7000216, "'client_assertion', 'client_secret' or 'request' is required for the 'client_credentials' grant type.")
	case !known && !d.strict:
		p = Principal{TenantID: tenant, ClientID: clientID, ObjectID: ObjectID(clientID)}
	case d.strict && !d.hasTenant(tenant):
		return unknownTenant("invalid_request", tenant)
	case !known || !inTenant:
		return refuse(http.StatusBadRequest, "unauthorized_client", 700016, "Application with identifier '%s' was not found in the directory '%s'.", clientID, tenant)
	case secret != "" && secret != p.Secret:
		return refuse(http.StatusUnauthorized, "invalid_client", 7000215,
			"Invalid client secret provided. Ensure the secret being sent in the request is the client secret value, not the client secret ID, for a secret added to app '%s'.", clientID)
	case secret == "":
		if refusal := p.checkAssertion(assertion); refusal != nil {
			return refusal
		}
	}
	life := int(d.tokenLifetime.Seconds())
	return arm.OK(arm.Object{
		"token_type": "Bearer", "expires_in": life, "ext_expires_in": life,
		"access_token": d.issue(p, audience(form.Get("scope"))),
	})
}

// audience returns the resource in a list of scopes, which may also have those
// of OpenID Connect.
func audience(scopes string) string {
	for scope := range strings.FieldsSeq(scopes) {
		if resource, ok := strings.CutSuffix(scope, "/.default"); ok {
			return resource
		}
	}
	return scopes
}

func (d *Directory) hasTenant(tenant string) bool {
	for _, p := range d.principals {
		if _, ok := p.in(tenant); ok {
			return true
		}
	}
	return false
}

// checkAssertion accepts the federated token, a JWT that a federated credential trusts, or one that the client issued and signed itself.
func (p Principal) checkAssertion(jwt string) *arm.Reply {
	if jwt == p.FederatedToken {
		return nil
	}
	var a assertion
	if !decodeClaims(jwt, &a) {
		return refuse(http.StatusUnauthorized, "invalid_client", 70021, "No matching federated identity record found for presented assertion.")
	}
	if !strings.EqualFold(a.Issuer, p.ClientID) {
		return p.checkFederated(a)
	}
	dot := strings.LastIndex(jwt, ".")
	signature, err := base64.RawURLEncoding.DecodeString(jwt[dot+1:])
	if err != nil || !p.signed([]byte(jwt[:dot]), signature) {
		return refuse(http.StatusUnauthorized, "invalid_client", 700027, "The certificate used to sign the client assertion is not registered on application '%s'.", p.ClientID)
	}
	return a.checkTime()
}

func (p Principal) signed(message, signature []byte) bool {
	for _, algorithm := range []x509.SignatureAlgorithm{x509.SHA256WithRSA, x509.SHA256WithRSAPSS} {
		if p.Certificate != nil && p.Certificate.CheckSignature(algorithm, message, signature) == nil {
			return true
		}
	}
	return false
}

func refuse(status int, kind string, code int, format string, args ...any) *arm.Reply {
	trace, correlation, now := uuid.NewString(), uuid.NewString(), time.Now().UTC().Format("2006-01-02 15:04:05Z")
	return arm.Respond(status, arm.Object{
		"error": kind, "error_codes": []int{code}, "timestamp": now, "trace_id": trace, "correlation_id": correlation,
		"error_description": fmt.Sprintf("AADSTS%d: %s Trace ID: %s Correlation ID: %s Timestamp: %s", code, fmt.Sprintf(format, args...), trace, correlation, now),
	})
}

// ManagedIdentity answers a token request to the instance metadata service.
func (d *Directory) ManagedIdentity(header http.Header, query url.Values) *arm.Reply {
	d.mu.RLock()
	defer d.mu.RUnlock()
	if header.Get("Metadata") != "true" {
		return arm.Respond(http.StatusBadRequest, arm.Object{"error": "invalid_request", "error_description": "Required metadata header not specified"})
	}
	clientID := cmp.Or(query.Get("client_id"), d.systemAssigned, ObjectID("system-assigned"))
	p, known := d.principals[strings.ToLower(clientID)]
	if !known && !d.strict {
		p = Principal{TenantID: d.home, ClientID: clientID, ObjectID: ObjectID(clientID), ManagedIdentity: true}
	}
	if !p.ManagedIdentity && !p.SystemAssigned {
		return arm.Respond(http.StatusBadRequest, arm.Object{"error": "invalid_request", "error_description": "Identity not found"})
	}
	return arm.OK(arm.Object{
		"token_type": "Bearer", "client_id": p.ClientID, "resource": query.Get("resource"), "access_token": d.issue(p, query.Get("resource")),
		"expires_in": strconv.Itoa(int(d.tokenLifetime.Seconds())), "expires_on": strconv.FormatInt(time.Now().Add(d.tokenLifetime).Unix(), 10),
	})
}
