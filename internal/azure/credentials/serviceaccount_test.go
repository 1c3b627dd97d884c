package credentials

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/go-azure-sdk/sdk/environments"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const (
	clusterIssuer  = "https://cluster.invalid"
	publicAudience = "api://AzureADTokenExchange"
)

var (
	errNoGrant = &apierrors.StatusError{ErrStatus: metav1.Status{
		Status: metav1.StatusFailure, Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden,
		Message: `serviceaccounts "azure" is forbidden: User "u" cannot create resource "serviceaccounts/token" in API group ""`,
	}}
	errNoAccount = apierrors.NewNotFound(corev1.Resource("serviceaccounts"), "azure")
	unavailable  = apierrors.NewServiceUnavailable("etcd is down")
	terminating  = &apierrors.StatusError{ErrStatus: metav1.Status{
		Status: metav1.StatusFailure, Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden,
		Details: &metav1.StatusDetails{Causes: []metav1.StatusCause{{Type: corev1.NamespaceTerminatingCause}}},
	}}
)

// An apiServer is a transport that answers the requests of ServiceAccounts.
type apiServer struct {
	user string
	// These refuse a TokenRequest, the dry run of a Secret, and a SelfSubjectReview.
	token, probe, review *apierrors.StatusError
	tokenRequests        int
}

func (s *apiServer) accounts(t *testing.T) *ServiceAccounts {
	t.Helper()
	accounts, err := NewServiceAccounts(&rest.Config{Host: clusterIssuer, Transport: s, QPS: -1, ContentConfig: rest.ContentConfig{ContentType: "application/json"}})
	must(t, err)
	return accounts
}

func (s *apiServer) RoundTrip(req *http.Request) (*http.Response, error) {
	refusal, body := s.probe, "{}"
	switch path := strings.Split(req.URL.Path, "/"); path[len(path)-1] {
	case "selfsubjectreviews":
		refusal, body = s.review, fmt.Sprintf(`{"status": {"userInfo": {"username": %q}}}`, s.user)
	case "token":
		s.tokenRequests++
		var asked authenticationv1.TokenRequest
		if err := json.NewDecoder(req.Body).Decode(&asked); err != nil {
			return nil, err
		}
		claims := fmt.Appendf(nil, `{"iss": %q, "sub": "system:serviceaccount:%s:%s", "aud": %s, "exp": %d}`,
			clusterIssuer, path[4], path[6], toJSON(asked.Spec.Audiences), time.Now().Unix()+*asked.Spec.ExpirationSeconds)
		refusal, body = s.token, fmt.Sprintf(`{"status": {"token": "e30.%s.c2ln"}}`, base64.RawURLEncoding.EncodeToString(claims))
	}
	status := http.StatusCreated
	if refusal != nil {
		reply := refusal.ErrStatus
		reply.APIVersion, reply.Kind = "v1", "Status"
		status, body = int(reply.Code), toJSON(reply)
	}
	return &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(body))}, nil
}

func trusts(namespace, audience string) []simulator.FederatedCredential {
	return []simulator.FederatedCredential{{Issuer: clusterIssuer, Subject: "system:serviceaccount:" + namespace + ":azure", Audience: audience}}
}

func asAccount(c simulator.Credentials, namespace string) providerconfig.Spec {
	return providerconfig.Spec{ClientID: c.ClientID, TenantID: c.TenantID, SubscriptionID: c.SubscriptionID, Credentials: providerconfig.Credentials{
		Source: providerconfig.SourceServiceAccount, ServiceAccountRef: &providerconfig.ServiceAccountReference{Namespace: namespace, Name: "azure"},
	}}
}

func TestAServiceAccountSignsIn(t *testing.T) {
	for reason, tc := range map[string]struct {
		ref                                   configuration.Ref
		audience                              Audience
		named, cloud, namespace, wantAudience string
	}{
		"a tenant needs no flag":            {ref: tenant, namespace: "team", wantAudience: publicAudience},
		"and stays in its namespace":        {ref: tenant, named: "platform", namespace: "team", wantAudience: publicAudience},
		"the cluster's names the namespace": {ref: shared, named: "platform", namespace: "platform", wantAudience: publicAudience},
		"in either API group":               {ref: owner, named: "platform", namespace: "platform", wantAudience: publicAudience},
		"to Graph too":                      {ref: tenant, audience: Graph, namespace: "team", wantAudience: publicAudience},
		"the US government's audience":      {ref: tenant, cloud: "usgovernment", namespace: "team", wantAudience: "api://AzureADTokenExchangeUSGov"},
		"China's audience":                  {ref: tenant, cloud: "china", namespace: "team", wantAudience: "api://AzureADTokenExchangeChina"},
	} {
		t.Run(reason, func(t *testing.T) {
			t.Setenv("AZURE_AUTHORITY_HOST", "https://login.chinacloudapi.cn/")
			f, cluster := newFixture(t, Options{Audience: tc.audience}), &apiServer{}
			f.accounts = cluster.accounts(t)
			c := f.azure.AddPrincipal(simulator.Principal{FederatedCredentials: trusts(tc.namespace, tc.wantAudience)})
			spec := asAccount(c, tc.named)
			spec.Environment = tc.cloud
			first := f.signIn(tc.ref, spec)
			if again := f.signIn(tc.ref, spec); first.ClientID != c.ClientID || again != first || cluster.tokenRequests != 1 {
				t.Errorf("signed in as %s and %s, by %d token requests", first, again, cluster.tokenRequests)
			}
		})
	}
}

func TestAFaultyConfigurationAsksForNoAccountsToken(t *testing.T) {
	for name, value := range map[string]string{"AZURE_CLIENT_ID": "pod", "AZURE_TENANT_ID": "pod", "AZURE_SUBSCRIPTION_ID": "pod"} {
		t.Setenv(name, value)
	}
	type spec = providerconfig.Spec
	for want, tc := range map[string]struct {
		ref     configuration.Ref
		options Options
		edit    func(*spec, *fixture)
	}{
		"needs spec.credentials.serviceAccountRef":           {ref: tenant, edit: func(s *spec, _ *fixture) { s.Credentials.ServiceAccountRef = nil }},
		"needs spec.credentials.serviceAccountRef.namespace": {ref: shared, edit: func(*spec, *fixture) {}},
		"is not the name of a namespace":                     {ref: shared, edit: func(s *spec, _ *fixture) { s.Credentials.ServiceAccountRef.Namespace = "A b" }},
		"is not the name of a ServiceAccount":                {ref: tenant, edit: func(s *spec, _ *fixture) { s.Credentials.ServiceAccountRef.Name = "other/azure" }},
		"spec.clientID must be set":                          {ref: tenant, edit: func(s *spec, _ *fixture) { s.ClientID = "" }},
		"spec.tenantID must be set":                          {ref: tenant, edit: func(s *spec, _ *fixture) { s.TenantID = "" }},
		"spec.subscriptionID must be set":                    {ref: tenant, edit: func(s *spec, _ *fixture) { s.SubscriptionID = "" }},
		"this command only reads the cluster":                {ref: tenant, options: Options{OutsidePod: true}, edit: func(*spec, *fixture) {}},
		"must give a document":                               {ref: tenant, options: Options{Audience: Elsewhere}, edit: func(*spec, *fixture) {}},
		"would choose where the token is sent": {
			ref: tenant, options: Options{AllowTenantEndpoints: true, AllowTenantPodIdentity: true}, edit: func(s *spec, f *fixture) { s.MetadataHost = f.azure.Host() },
		},
	} {
		t.Run(want, func(t *testing.T) {
			f, cluster := newFixture(t, tc.options), &apiServer{}
			f.accounts = cluster.accounts(t)
			s := asAccount(f.azure.Credentials(), "")
			tc.edit(&s, f)
			_, err := f.try(tc.ref, s)
			if wantError(t, err, want); cluster.tokenRequests > 0 || f.azure.Counts().Connections > 0 {
				t.Errorf("it took %d token requests, and %d connections to Azure", cluster.tokenRequests, f.azure.Counts().Connections)
			}
		})
	}
}

func TestARefusedTokenGetsANextStep(t *testing.T) {
	const rule = `"rules":[{"verbs":["create"],"apiGroups":[""],"resources":["serviceaccounts/token"],"resourceNames":["azure"]}]`
	policy := apierrors.NewForbidden(corev1.Resource("serviceaccounts"), "azure", errors.New("a policy denies it"))
	for reason, tc := range map[string]struct {
		cluster apiServer
		want    []string
		lacks   string
	}{
		"the Role and its binding": {
			apiServer{token: errNoGrant, user: "system:serviceaccount:system:provider"},
			[]string{rule, `"name":"azure-sign-in:azure:provider","namespace":"team"`, `[{"kind":"ServiceAccount","name":"provider","namespace":"system"}]`}, "upgrade",
		},
		"an account that an upgrade replaces": {apiServer{token: errNoGrant, user: "system:serviceaccount:system:provider-0123456789ab"}, []string{rule, "docs/tenants.md"}, "User"},
		"a user that is no ServiceAccount": {
			apiServer{token: errNoGrant, user: "idp/me"}, []string{`"name":"azure-sign-in:azure:idp-2Fme"`, `"kind":"User"`, `"name":"idp/me"`}, "upgrade",
		},
		"a cluster that does not tell the user": {apiServer{token: errNoGrant, review: errNoAccount}, []string{`User "u"`, rule}, "RoleBinding"},
		"no Role helps against a policy":        {apiServer{token: policy}, []string{"a policy denies it"}, "Role"},
		"a missing account":                     {apiServer{token: errNoAccount}, []string{`"team/azure": it does not exist`}, "Role"},
		"a namespace that is going":             {apiServer{token: errNoGrant, probe: terminating}, []string{"is being deleted", "on-delete: Keep"}, "Role"},
	} {
		t.Run(reason, func(t *testing.T) {
			_, err := tc.cluster.accounts(t).token(t.Context(), types.NamespacedName{Namespace: "team", Name: "azure"}, publicAudience)
			for _, part := range tc.want {
				wantError(t, err, part)
			}
			if !errors.Is(err, ErrServiceAccount) || strings.Contains(err.Error(), tc.lacks) {
				t.Errorf("the error is no refusal, or says %q: %v", tc.lacks, err)
			}
		})
	}
}

func TestOnlyAWithdrawalEndsTheUseOfEntrasToken(t *testing.T) {
	for reason, tc := range map[string]struct {
		token, probe *apierrors.StatusError
		ends         bool
	}{
		"a revoked grant":                 {token: errNoGrant, ends: true},
		"a deleted account":               {token: errNoAccount, ends: true},
		"a deleted namespace":             {token: errNoGrant, probe: terminating},
		"an API server that is down":      {token: unavailable},
		"a refusal whose cause is unsure": {token: errNoGrant, probe: unavailable},
	} {
		t.Run(reason, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cluster := &apiServer{}
				accounts := cluster.accounts(t)
				id := &Identity{Environment: *environments.AzurePublic(), issuer: (&slowIssuer{}).issue}
				p := &pool{
					account: newServiceAccount(func(ctx context.Context) (string, error) {
						return accounts.token(ctx, types.NamespacedName{Namespace: "team", Name: "azure"}, publicAudience)
					}),
					members: []*renewable[*Identity]{newRenewable(func(context.Context) (lease[*Identity], error) {
						return lease[*Identity]{value: id, renewAt: never, expiry: never}, nil
					})},
				}
				for range 12 {
					must(t, p.check(t.Context()))
					time.Sleep(time.Minute)
				}
				if cluster.tokenRequests != 3 {
					t.Errorf("12 minutes took %d token requests, want one in every 5", cluster.tokenRequests)
				}

				cluster.token, cluster.probe = tc.token, tc.probe
				time.Sleep(assertionLife)
				for range 100 {
					if err := p.check(t.Context()); (err != nil) != tc.ends {
						t.Fatalf("got the error %v, want one: %t", err, tc.ends)
					}
					time.Sleep(time.Second)
				}
				cluster.token, cluster.probe = nil, nil
				time.Sleep(grantBackoff)
				must(t, p.check(t.Context()))
			})
		})
	}
}
