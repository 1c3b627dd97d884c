package credentials

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/configuration"
)

// The variables in which a pipeline offers its federated token.
const (
	envTokenFile = "AZURE_FEDERATED_TOKEN_FILE" //nolint:gosec // A variable's name.
	envToken     = "AZURE_FEDERATED_TOKEN"      //nolint:gosec // A variable's name.
	envGitHubURL = "ACTIONS_ID_TOKEN_REQUEST_URL"
	envGitHubKey = "ACTIONS_ID_TOKEN_REQUEST_TOKEN"
)

// InPipeline reports whether this process has a client ID and a federated token to sign in with.
func InPipeline() bool { return os.Getenv("AZURE_CLIENT_ID") != "" && offersToken() }

func offersToken() bool {
	return cmp.Or(os.Getenv(envTokenFile), os.Getenv(envToken), os.Getenv(envGitHubURL)) != ""
}

// FromPipeline signs in with the federated token of the pipeline that runs this process,
// in place of the source that spec names. The spec's tenant and subscription go first.
func FromPipeline(ctx context.Context, spec providerconfig.Spec, audience Audience, base http.RoundTripper) (*Identity, error) {
	if !offersToken() {
		return nil, fmt.Errorf("there is no federated token: set %s or %s, or give a job of GitHub Actions the permission id-token: write", envTokenFile, envToken)
	}
	ids := idReader{audience: audience}
	p := principal{
		clientID:       ids.required("AZURE_CLIENT_ID", os.Getenv("AZURE_CLIENT_ID")),
		tenantID:       ids.required("AZURE_TENANT_ID", spec.TenantID, os.Getenv("AZURE_TENANT_ID")),
		subscriptionID: ids.subscription(callersSubscription, spec.SubscriptionID, os.Getenv("AZURE_SUBSCRIPTION_ID")),
		authorityHost:  os.Getenv("AZURE_AUTHORITY_HOST"),
	}
	if ids.err != nil {
		return nil, ids.err
	}
	p.method = new(method(func(ctx context.Context, o azcore.ClientOptions) (azcore.TokenCredential, error) {
		token, err := pipelineToken(ctx, o.Cloud.ActiveDirectoryAuthorityHost, base)
		if err != nil {
			return nil, err
		}
		return federated(p, token, o)
	}))
	return signInAs(ctx, spec, audience, base, p)
}

// FromAzureCLI gets its tokens from the az command, as whoever has logged in to that.
func FromAzureCLI(ctx context.Context, spec providerconfig.Spec, audience Audience, base http.RoundTripper) (*Identity, error) {
	ids := idReader{audience: audience}
	p := principal{
		tenantID:       ids.optional("spec.tenantID", spec.TenantID),
		subscriptionID: ids.subscription(callersSubscription, spec.SubscriptionID, os.Getenv("AZURE_SUBSCRIPTION_ID")),
	}
	if ids.err != nil {
		return nil, ids.err
	}
	// az takes either, and knows a subscription's tenant.
	options := &azidentity.AzureCLICredentialOptions{Subscription: p.subscriptionID}
	if p.subscriptionID == "" {
		options.TenantID = p.tenantID
	}
	p.method = new(method(func(context.Context, azcore.ClientOptions) (azcore.TokenCredential, error) {
		return azidentity.NewAzureCLICredential(options)
	}))
	return signInAs(ctx, spec, audience, base, p)
}

const callersSubscription = "the configuration's spec.subscriptionID, --subscription or AZURE_SUBSCRIPTION_ID"

// signInAs returns the first of some principals that signs in, for no configuration.
func signInAs(ctx context.Context, spec providerconfig.Spec, audience Audience, base http.RoundTripper, principals ...principal) (*Identity, error) {
	p, err := newPool(configuration.Ref{}, &spec, principals, audience, base)
	if err != nil {
		return nil, err
	}
	return p.next(ctx)
}

// pipelineToken is asked at each sign-in, as such a token lasts only minutes.
func pipelineToken(ctx context.Context, loginEndpoint string, base http.RoundTripper) (string, error) {
	if path := os.Getenv(envTokenFile); path != "" {
		return federatedToken(path)
	}
	if token := strings.TrimSpace(os.Getenv(envToken)); token != "" {
		return token, nil
	}
	audience := "api://AzureADTokenExchange"
	if env := cloudAt(loginEndpoint); env != nil {
		audience = exchangeAudience(env)
	}
	token, err := gitHubToken(ctx, audience, base)
	if err != nil {
		return "", fmt.Errorf("cannot get a federated token from GitHub Actions: %w", err)
	}
	return token, nil
}

// gitHubToken follows no redirect, and its errors quote nothing of the request or the reply.
func gitHubToken(ctx context.Context, audience string, base http.RoundTripper) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, os.Getenv(envGitHubURL), nil)
	if err != nil || req.URL.Scheme != "https" {
		return "", errors.New(envGitHubURL + " is not an https URL")
	}
	req.URL.RawQuery = strings.TrimPrefix(req.URL.RawQuery+"&audience="+url.QueryEscape(audience), "&")
	req.Header.Set("Authorization", "Bearer "+os.Getenv(envGitHubKey))
	resp, err := base.RoundTrip(req)
	if err != nil {
		return "", fmt.Errorf("cannot reach %s: %w", req.URL.Host, err)
	}
	defer resp.Body.Close()
	var reply struct {
		Value string `json:"value"`
	}
	if resp.StatusCode != http.StatusOK || json.NewDecoder(io.LimitReader(resp.Body, maxSize)).Decode(&reply) != nil || reply.Value == "" {
		return "", fmt.Errorf("%s answered %d, with no token", req.URL.Host, resp.StatusCode)
	}
	return reply.Value, nil
}
