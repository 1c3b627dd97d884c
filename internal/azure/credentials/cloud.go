package credentials

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/hashicorp/go-azure-sdk/sdk/environments"

	"github.com/providerazure/provider-azure/apis/providerconfig"
)

// A cloud returns the endpoints of an Azure cloud.
type cloud func(context.Context) (*environments.Environment, error)

// cloudOf checks the spec's choice of cloud without a request. With no choice
// made, a pod's authority host selects the cloud.
func cloudOf(spec *providerconfig.Spec, authorityHost string) (cloud, error) {
	if host := spec.MetadataHost; host != "" {
		if u, err := url.Parse("https://" + host); err != nil || u.Host != host {
			return nil, fmt.Errorf("spec.metadataHost must be a host or host:port, not %q", host)
		}
		return func(ctx context.Context) (*environments.Environment, error) { return customCloud(ctx, host) }, nil
	}

	env, err := environments.FromName(cmp.Or(spec.Environment, "public"))
	if err != nil {
		return nil, fmt.Errorf("spec.environment must be public, usgovernment or china, not %q", spec.Environment)
	}
	if spec.Environment == "" && authorityHost != "" {
		if env = cloudAt(authorityHost); env == nil {
			return nil, errors.New("the pod's AZURE_AUTHORITY_HOST names no known cloud: set spec.environment or spec.metadataHost")
		}
	}
	return func(context.Context) (*environments.Environment, error) { return env, nil }, nil
}

// cloudAt returns the cloud that signs in at an authority host, or nil.
func cloudAt(authorityHost string) *environments.Environment {
	endpoint := "https://" + strings.TrimPrefix(strings.ToLower(strings.TrimSuffix(authorityHost, "/")), "https://")
	for _, env := range []*environments.Environment{environments.AzurePublic(), environments.AzureUSGovernment(), environments.AzureChina()} {
		if endpoint == env.Authorization.LoginEndpoint {
			return env
		}
	}
	return nil
}

func customCloud(ctx context.Context, host string) (*environments.Environment, error) {
	env, err := environments.FromEndpoint(ctx, "https://"+host)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: spec.metadataHost does not describe its cloud: %w", ErrSignIn, err)
	case env.IsAzureStack():
		return nil, errors.New("spec.metadataHost describes Azure Stack, which azurerm does not support")
	case !strings.HasPrefix(env.Authorization.LoginEndpoint, "https://"):
		return nil, errors.New("spec.metadataHost describes a cloud whose sign-in endpoint is not https")
	}
	return env, nil
}
