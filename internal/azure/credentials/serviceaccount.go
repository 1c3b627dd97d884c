package credentials

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/go-azure-sdk/sdk/environments"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/configuration"
)

const (
	// assertionLife is the least that Kubernetes gives a token. It is also how long a revoked grant lasts.
	assertionLife = 10 * time.Minute
	// grantBackoff is short, as somebody who has just made a grant is waiting.
	grantBackoff = 10 * time.Second
)

// A serviceAccount is the proof of a principal that trusts one of Kubernetes' ServiceAccounts.
type serviceAccount struct {
	assertion *renewable[string]
}

// newServiceAccount makes no request.
func newServiceAccount(request func(context.Context) (string, error)) *serviceAccount {
	assertion := newRenewable(func(ctx context.Context) (lease[string], error) {
		asked := time.Now()
		token, err := request(ctx)
		return lease[string]{value: token, renewAt: asked.Add(assertionLife / 2), expiry: asked.Add(assertionLife)}, err
	})
	assertion.maxBackoff = grantBackoff
	return &serviceAccount{assertion: assertion}
}

// withdrawn returns Kubernetes' refusal of the account's tokens, if it has refused. Entra's tokens,
// which last up to a day, are then not to be used any more. They are used after any other failure,
// and in a namespace that is being deleted, whose objects have nothing else to delete their resources with.
func (a *serviceAccount) withdrawn(ctx context.Context) error {
	if a == nil {
		return nil
	}
	if _, err := a.assertion.get(ctx); errors.Is(err, ErrServiceAccount) && !errors.Is(err, errNamespaceGoing) {
		return err
	}
	return nil
}

// accountIdentity takes nothing from the pod.
func (r *Resolver) accountIdentity(ref configuration.Ref, spec *providerconfig.Spec) ([]principal, error) {
	key, err := accountKey(ref, spec)
	if err != nil {
		return nil, err
	}
	cloud, err := cloudOf(spec, "")
	if err != nil {
		return nil, err
	}
	ids := idReader{audience: r.options.Audience}
	p := principal{
		clientID:       ids.required("spec.clientID", spec.ClientID),
		tenantID:       ids.required("spec.tenantID", spec.TenantID),
		subscriptionID: ids.subscription("spec.subscriptionID", spec.SubscriptionID),
		account: newServiceAccount(func(ctx context.Context) (string, error) {
			env, err := cloud(ctx)
			if err != nil {
				return "", err
			}
			return r.accounts.token(ctx, key, exchangeAudience(env))
		}),
	}
	return []principal{p}, ids.err
}

// exchangeAudience is whom Entra expects a federated token to be for. No API server takes such a token.
func exchangeAudience(env *environments.Environment) string {
	switch env.Authorization.LoginEndpoint {
	case environments.AzureUSGovernment().Authorization.LoginEndpoint:
		return "api://AzureADTokenExchangeUSGov"
	case environments.AzureChina().Authorization.LoginEndpoint:
		return "api://AzureADTokenExchangeChina"
	}
	return "api://AzureADTokenExchange"
}

func accountKey(ref configuration.Ref, spec *providerconfig.Spec) (types.NamespacedName, error) {
	named := spec.Credentials.ServiceAccountRef
	if named == nil || named.Name == "" {
		return types.NamespacedName{}, errors.New("the source ServiceAccount needs spec.credentials.serviceAccountRef")
	}
	key := types.NamespacedName{Namespace: named.Namespace, Name: named.Name}
	if ref.IsTenant() {
		key.Namespace = ref.Namespace
	}
	switch {
	case key.Namespace == "":
		return key, errors.New("a cluster-scoped configuration needs spec.credentials.serviceAccountRef.namespace")
	case len(validation.IsDNS1123Label(key.Namespace)) > 0:
		return key, fmt.Errorf("spec.credentials.serviceAccountRef.namespace %q is not the name of a namespace", key.Namespace)
	case len(validation.IsDNS1123Subdomain(key.Name)) > 0:
		return key, fmt.Errorf("spec.credentials.serviceAccountRef.name %q is not the name of a ServiceAccount", key.Name)
	}
	return key, nil
}
