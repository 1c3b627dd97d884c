package credentials

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
)

// An issuer gets a new token for a resource, such as
// https://management.azure.com.
type issuer func(ctx context.Context, resource string) (*oauth2.Token, error)

// A tokenSource is an auth.Authorizer for one resource.
type tokenSource struct {
	token *renewable[*oauth2.Token]
}

func newTokenSource(issue issuer, resource string) *tokenSource {
	return &tokenSource{token: newRenewable(func(ctx context.Context) (lease[*oauth2.Token], error) {
		token, err := issue(ctx, resource)
		if err != nil {
			return lease[*oauth2.Token]{}, fmt.Errorf("%w: %w", ErrSignIn, err)
		}
		return lease[*oauth2.Token]{value: token, renewAt: time.Now().Add(time.Until(token.Expiry) / 2), expiry: token.Expiry}, nil
	})}
}

// Token returns a token that has not expired.
func (s *tokenSource) Token(ctx context.Context, _ *http.Request) (*oauth2.Token, error) {
	return s.token.get(ctx)
}

// AuxiliaryTokens returns none: an identity belongs to one tenant.
func (*tokenSource) AuxiliaryTokens(context.Context, *http.Request) ([]*oauth2.Token, error) {
	return nil, nil
}

func newIssuer(p principal, loginEndpoint string, client *http.Client) (issuer, error) {
	if p.msiEndpoint != "" {
		return managedIssuer(p, client), nil
	}
	endpoint := strings.TrimSuffix(loginEndpoint, "/") + "/" + p.tenantID + "/oauth2/v2.0/token"
	switch {
	case p.tokenFile != "":
		return entraIssuer(endpoint, p.clientID, "client_assertion", federatedToken(p.tokenFile), client), nil
	case p.certificate != "":
		sign, err := certificateAssertion(p, endpoint)
		return entraIssuer(endpoint, p.clientID, "client_assertion", sign, client), err
	}
	return entraIssuer(endpoint, p.clientID, "client_secret", func() (string, error) { return p.secret, nil }, client), nil
}

// entraIssuer uses the client credentials grant, with a proof that is made
// anew for each request and sent in the given form field.
func entraIssuer(endpoint, clientID, field string, prove func() (string, error), client *http.Client) issuer {
	return func(ctx context.Context, resource string) (*oauth2.Token, error) {
		proof, err := prove()
		if err != nil {
			return nil, err
		}
		form := url.Values{"grant_type": {"client_credentials"}, "client_id": {clientID}, "scope": {resource + "/.default"}, field: {proof}}
		if field == "client_assertion" {
			form.Set("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer")
		}
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, strings.NewReader(form.Encode()))
		if err != nil {
			return nil, err
		}
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		return requestToken(client, req, proof)
	}
}

// federatedToken reads the file each time, because Kubernetes rotates it.
func federatedToken(path string) func() (string, error) {
	return func() (string, error) {
		data, err := readFile(path)
		if err != nil {
			return "", fmt.Errorf("cannot read the federated token: %w", err)
		}
		token := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
		if token == "" {
			return "", fmt.Errorf("the federated token file %s is empty", path)
		}
		return token, nil
	}
}

// managedIssuer speaks the protocol of Azure's instance metadata service.
func managedIssuer(p principal, client *http.Client) issuer {
	return func(ctx context.Context, resource string) (*oauth2.Token, error) {
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, p.msiEndpoint, nil)
		if err != nil {
			return nil, err
		}
		query := req.URL.Query()
		query.Set("resource", resource)
		if !query.Has("api-version") {
			query.Set("api-version", "2018-02-01")
		}
		if p.clientID != "" {
			query.Set("client_id", p.clientID)
		}
		req.URL.RawQuery = query.Encode()
		req.Header.Set("Metadata", "true")
		return requestToken(client, req, "")
	}
}

// requestToken sends a token request. No error holds the proof that it carries.
func requestToken(client *http.Client, req *http.Request, proof string) (*oauth2.Token, error) {
	resp, err := client.Do(req)
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %w", req.URL.Host, errors.Unwrap(err))
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxSize))
	if err != nil {
		return nil, fmt.Errorf("cannot read the reply of %s: %w", req.URL.Host, err)
	}
	if resp.StatusCode != http.StatusOK {
		return nil, newRefusal(req.URL.Host, resp.StatusCode, body, proof)
	}

	var reply struct {
		AccessToken string `json:"access_token"`
		// The metadata service quotes this number.
		ExpiresIn json.Number `json:"expires_in"`
	}
	if json.Unmarshal(body, &reply) != nil || reply.AccessToken == "" {
		return nil, fmt.Errorf("the reply of %s holds no token", req.URL.Host)
	}
	seconds, err := reply.ExpiresIn.Int64()
	if err != nil {
		return nil, fmt.Errorf("the reply of %s does not say when its token expires", req.URL.Host)
	}
	return &oauth2.Token{AccessToken: reply.AccessToken, TokenType: "Bearer", Expiry: time.Now().Add(time.Duration(seconds) * time.Second)}, nil
}
