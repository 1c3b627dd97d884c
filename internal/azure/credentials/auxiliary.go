package credentials

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hashicorp/go-azure-sdk/sdk/environments"

	"github.com/providerazure/provider-azure/apis/providerconfig"
)

const (
	// auxiliaryHeader carries the tokens of the other tenants that a request links to.
	auxiliaryHeader     = "x-ms-authorization-auxiliary"
	maxAuxiliaryTenants = 3
)

// An auxiliary is an identity's sign-in to Resource Manager in another tenant than its own.
type auxiliary struct {
	tenantID string
	tokens   *tokenSource
}

// auxiliaryTenants returns those of a spec, each once. Only Resource Manager has any.
func auxiliaryTenants(spec *providerconfig.Spec, audience Audience) ([]string, error) {
	switch source := spec.Credentials.Source; {
	case audience != ResourceManager || len(spec.AuxiliaryTenantIDs) == 0:
		return nil, nil
	case isManaged(source):
		return nil, fmt.Errorf("spec.auxiliaryTenantIDs cannot be used with the source %s, as a managed identity exists in one tenant only: "+
			"remove the field, or sign in as a multitenant application", source)
	case len(spec.AuxiliaryTenantIDs) > maxAuxiliaryTenants:
		return nil, fmt.Errorf("spec.auxiliaryTenantIDs has more than the %d tenants that Azure takes", maxAuxiliaryTenants)
	}
	var ids idReader
	var tenants []string
	for i, tenant := range spec.AuxiliaryTenantIDs {
		if tenant = ids.required(fmt.Sprintf("spec.auxiliaryTenantIDs[%d]", i), tenant); !slices.Contains(tenants, tenant) {
			tenants = append(tenants, tenant)
		}
	}
	return tenants, ids.err
}

// addAuxiliaries prepares to sign in to other tenants with the identity's own proof. It makes no request.
func (id *Identity) addAuxiliaries(tenants []string, base http.RoundTripper) error {
	for _, tenant := range tenants {
		if tenant == id.principal.tenantID || strings.EqualFold(tenant, id.TenantID) {
			continue
		}
		there := id.principal
		there.tenantID = tenant
		resource, resourceErr := environments.Resource(id.Environment.ResourceManager)
		issue, err := newIssuer(there, id.Environment.Authorization.LoginEndpoint, base)
		if err := errors.Join(resourceErr, err); err != nil {
			return err
		}
		id.auxiliaries = append(id.auxiliaries, auxiliary{tenantID: tenant, tokens: newTokenSource(issue, *resource)})
	}
	return nil
}

// auxiliaryTokens returns one for each auxiliary tenant. It makes no request while they are fresh.
func (id *Identity) auxiliaryTokens(ctx context.Context) ([]string, error) {
	var tokens []string
	for _, other := range id.auxiliaries {
		token, err := other.tokens.Token(ctx, nil)
		if _, refused := errors.AsType[*refusalError](err); refused {
			err = fmt.Errorf("%w. The client must be a multitenant application, not a managed identity, and have a service principal in that tenant", err)
		}
		if err != nil {
			return nil, fmt.Errorf("tenant %s of spec.auxiliaryTenantIDs: %w", other.tenantID, err)
		}
		tokens = append(tokens, token.AccessToken)
	}
	return tokens, nil
}

// withAuxiliaryTokens returns a request for Resource Manager with the header, and the
// tokens in that. It leaves any other request as it is.
func (id *Identity) withAuxiliaryTokens(req *http.Request) (*http.Request, []string, error) {
	if len(id.auxiliaries) == 0 || !id.isResourceManager(req.URL) {
		return req, nil, nil
	}
	tokens, err := id.auxiliaryTokens(req.Context())
	if err != nil {
		return nil, nil, err
	}
	req = req.Clone(req.Context())
	req.Header.Set(auxiliaryHeader, "Bearer "+strings.Join(tokens, ", Bearer "))
	return req, tokens, nil
}

func (id *Identity) isResourceManager(target *url.URL) bool {
	// Azure's links may spell the default port out.
	origin := func(u string) string { return strings.TrimSuffix(strings.TrimSuffix(u, "/"), ":443") }
	endpoint, ok := id.Environment.ResourceManager.Endpoint()
	return ok && target != nil && strings.EqualFold(origin(target.Scheme+"://"+target.Host), origin(*endpoint))
}
