package credentials

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	azcloud "github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"golang.org/x/oauth2"
)

// An issuer gets a new token for a resource, such as
// https://management.azure.com.
type issuer func(ctx context.Context, resource string) (*oauth2.Token, error)

// A method builds azidentity's credential for one way to sign in.
type method func(context.Context, azcore.ClientOptions) (azcore.TokenCredential, error)

// newIssuer returns an issuer that never answers from one of azidentity's caches.
// They can't drop a token, and that of managed identities is shared by the whole
// process, whatever endpoint a token came from.
func newIssuer(p principal, loginEndpoint string, base http.RoundTripper) (issuer, error) {
	endpoint, err := url.Parse(cmp.Or(p.msiEndpoint, loginEndpoint))
	if err != nil {
		return nil, errors.New("the cloud's sign-in endpoint is not a URL")
	}
	newCredential, err := methodOf(p)
	if err != nil {
		return nil, err
	}
	managed := p.msiEndpoint != ""

	return func(ctx context.Context, resource string) (*oauth2.Token, error) {
		x := &exchange{base: base, endpoint: endpoint, managed: managed}
		credential, err := newCredential(ctx, azcore.ClientOptions{
			Cloud:     azcloud.Configuration{ActiveDirectoryAuthorityHost: loginEndpoint},
			Transport: x,
			// A renewable backs off between attempts, with no caller waiting.
			Retry: policy.RetryOptions{MaxRetries: -1},
		})
		if err != nil {
			return nil, err
		}
		request := policy.TokenRequestOptions{Scopes: []string{resource + "/.default"}}
		if managed {
			// Any other credential starts with an empty cache. This one skips the
			// shared cache for a request with claims, which it does not send.
			request.Claims = "{}"
		}
		token, err := credential.GetToken(ctx, request)
		if err != nil || token.Token == "" {
			return nil, x.explain(err)
		}
		return &oauth2.Token{AccessToken: token.Token, TokenType: "Bearer", Expiry: token.ExpiresOn}, nil
	}, nil
}

// methodOf returns a principal's way to sign in. Instance discovery is off,
// because it would ask the public cloud about every other.
func methodOf(p principal) (method, error) {
	switch {
	case p.method != nil:
		return *p.method, nil
	case p.msiEndpoint != "":
		return func(_ context.Context, o azcore.ClientOptions) (azcore.TokenCredential, error) {
			// These would select the protocol of App Service or the like, whose
			// requests carry a secret of the pod. No option overrides them.
			if err := errors.Join(os.Unsetenv("IDENTITY_ENDPOINT"), os.Unsetenv("MSI_ENDPOINT")); err != nil {
				return nil, err
			}
			options := &azidentity.ManagedIdentityCredentialOptions{ClientOptions: o}
			if p.clientID != "" {
				options.ID = azidentity.ClientID(p.clientID)
			}
			return azidentity.NewManagedIdentityCredential(options)
		}, nil
	case p.tokenFile != "":
		// WorkloadIdentityCredential would read any file, of any size.
		return func(_ context.Context, o azcore.ClientOptions) (azcore.TokenCredential, error) {
			token, err := federatedToken(p.tokenFile)
			if err != nil {
				return nil, err
			}
			return federated(p, token, o)
		}, nil
	case p.account != nil:
		return func(ctx context.Context, o azcore.ClientOptions) (azcore.TokenCredential, error) {
			token, err := p.account.assertion.get(ctx)
			if err != nil {
				return nil, err
			}
			return federated(p, token, o)
		}, nil
	case p.certificate != "":
		chain, key, err := openCertificate(p)
		return func(_ context.Context, o azcore.ClientOptions) (azcore.TokenCredential, error) {
			return azidentity.NewClientCertificateCredential(p.tenantID, p.clientID, chain, key,
				&azidentity.ClientCertificateCredentialOptions{ClientOptions: o, DisableInstanceDiscovery: true})
		}, err
	}
	return func(_ context.Context, o azcore.ClientOptions) (azcore.TokenCredential, error) {
		return azidentity.NewClientSecretCredential(p.tenantID, p.clientID, p.secret,
			&azidentity.ClientSecretCredentialOptions{ClientOptions: o, DisableInstanceDiscovery: true})
	}, nil
}

func federated(p principal, token string, o azcore.ClientOptions) (azcore.TokenCredential, error) {
	return azidentity.NewClientAssertionCredential(p.tenantID, p.clientID, func(context.Context) (string, error) { return token, nil },
		&azidentity.ClientAssertionCredentialOptions{ClientOptions: o, DisableInstanceDiscovery: true})
}

// federatedToken reads a token file, which Kubernetes rotates.
func federatedToken(path string) (string, error) {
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
