package credentials

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-azure-sdk/sdk/claims"
	"golang.org/x/oauth2"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

var twoOthers = map[string][]string{"b": {}, "c": {}}

// A recorder is a transport that sends nothing, and keeps the last auxiliary header.
type recorder struct {
	answering

	header string
}

func (r *recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	r.header = req.Header.Get(auxiliaryHeader)
	return r.answering.RoundTrip(req)
}

// headerFor returns the auxiliary header that a request gets, which is answered with a status.
func headerFor(t *testing.T, id *Identity, target string, status int) string {
	t.Helper()
	next, req := &recorder{answering: answering(status)}, httptest.NewRequestWithContext(t.Context(), http.MethodPut, target, nil)
	resp, err := id.Transport(next).RoundTrip(req)
	must(t, err)
	must(t, resp.Body.Close())
	if req.Header.Get(auxiliaryHeader) != "" {
		t.Error("the caller's request has the header, which a redirect would take along")
	}
	return next.header
}

func tenantsIn(t *testing.T, header string) (tenants []string) {
	t.Helper()
	for token := range strings.SplitSeq(header, ", ") {
		who, err := claims.ParseClaims(&oauth2.Token{AccessToken: strings.TrimPrefix(token, "Bearer ")})
		must(t, err)
		tenants = append(tenants, who.TenantId)
	}
	return tenants
}

func TestEveryApplicationSignsInToAuxiliaryTenants(t *testing.T) {
	f := newFixture(t, Options{})
	f.accounts = (&apiServer{}).accounts(t)
	c := f.azure.AddPrincipal(simulator.Principal{Secret: "s", FederatedToken: "projected", FederatedCredentials: trusts("team", publicAudience), OtherTenants: twoOthers})
	for name, spec := range map[string]providerconfig.Spec{
		"Secret":         f.secret("a", toJSON(c)),
		"Filesystem":     fromFile(f.file(toJSON(c))),
		"OIDCTokenFile":  f.pod(providerconfig.SourceOIDCTokenFile, c, f.file("projected")),
		"ServiceAccount": asAccount(c, "team"),
	} {
		for _, listed := range [][]string{{"b", "c"}, {"B", "b", "c"}, {"b", c.TenantID, "c"}} {
			spec.AuxiliaryTenantIDs = listed
			if got := tenantsIn(t, headerFor(t, f.signIn(owner, spec), "https://management.azure.com/x", http.StatusOK)); !slices.Equal(got, []string{"b", "c"}) {
				t.Errorf("%s with %q has tokens of %q", name, listed, got)
			}
		}
	}
}

func TestAuxiliaryTokensGoOnlyToResourceManager(t *testing.T) {
	f := newFixture(t, Options{})
	spec := f.secret("a", toJSON(f.azure.AddPrincipal(simulator.Principal{OtherTenants: twoOthers})))
	spec.AuxiliaryTenantIDs = []string{"b"}
	id := f.signIn(owner, spec)
	signIns := f.azure.Counts().TokenRequests
	for target, want := range map[string]bool{
		"https://management.azure.com/x":         true,
		"https://Management.Azure.com:443/x":     true,
		"http://management.azure.com/x":          false,
		"https://management.azure.com:8443/x":    false,
		"https://management.azure.com.invalid/x": false,
		"https://vault.vault.azure.net/x":        false,
		"https://graph.microsoft.com/x":          false,
	} {
		if got := headerFor(t, id, target, http.StatusOK) != ""; got != want {
			t.Errorf("%s gets the header: %t", target, got)
		}
	}
	if more := f.azure.Counts().TokenRequests - signIns; more > 0 {
		t.Errorf("the requests took %d sign-ins", more)
	}
	if refused := headerFor(t, id, "https://management.azure.com/x", http.StatusUnauthorized); headerFor(t, id, "https://management.azure.com/x", http.StatusOK) == refused {
		t.Error("a token that got a 401 is sent again")
	}
}

func TestAuxiliaryTenantsThatCannotBeHad(t *testing.T) {
	f := newFixture(t, Options{})
	f.azure.AddPrincipal(simulator.Principal{TenantID: "stranger"})
	c := f.azure.AddPrincipal(simulator.Principal{Secret: "s", ManagedIdentity: true, OtherTenants: twoOthers})
	secret := f.secret("a", toJSON(c))
	for _, tc := range []struct {
		spec    providerconfig.Spec
		tenants []string
		want    string
		asked   bool
	}{
		{f.pod(providerconfig.SourceUserAssignedManagedIdentity, c, ""), []string{"b"}, "a managed identity exists in one tenant only", false},
		{f.pod(providerconfig.SourceSystemAssignedManagedIdentity, c, ""), []string{"b"}, "a managed identity exists in one tenant only", false},
		{secret, []string{"b", "c", "d", "e"}, "more than the 3 tenants", false},
		{secret, []string{"b", "c/d"}, "spec.auxiliaryTenantIDs[1] is not a valid ID", false},
		{secret, []string{"b", "stranger"}, "tenant stranger of spec.auxiliaryTenantIDs: cannot sign in: AADSTS700016", true},
		{secret, []string{"stranger"}, "must be a multitenant application", true},
	} {
		tc.spec.AuxiliaryTenantIDs = tc.tenants
		_, err := f.try(owner, tc.spec)
		if wantError(t, err, tc.want); errors.Is(err, ErrSignIn) != tc.asked {
			t.Errorf("%v is a failed sign-in: %t", err, !tc.asked)
		}
	}
}

func TestGraphTakesNoAuxiliaryTenant(t *testing.T) {
	f := newFixture(t, Options{Audience: Graph})
	spec := f.secret("a", toJSON(f.azure.Credentials()))
	spec.AuxiliaryTenantIDs = []string{"unknown"}
	if f.signIn(owner, spec); f.azure.Counts().TokenRequests != 1 {
		t.Errorf("it signed in %d times", f.azure.Counts().TokenRequests)
	}
}
