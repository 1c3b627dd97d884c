package credentials

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/providerazure/provider-azure/apis/providerconfig"
)

// metadataService returns the spec of a managed identity whose endpoint is a
// handler.
func (f *fixture) metadataService(serve http.HandlerFunc) providerconfig.Spec {
	server := httptest.NewServer(serve)
	f.t.Cleanup(server.Close)
	spec := f.pod(providerconfig.SourceUserAssignedManagedIdentity, f.azure.Credentials(), "")
	spec.MSIEndpoint = server.URL
	return spec
}

// grant answers as the metadata service does with a token from its cache:
// expires_in counts from when the token was issued.
func grant(objectID string, expiry time.Time) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		payload := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"oid": %q}`, objectID))
		fmt.Fprintf(w, `{"access_token": "e30.%s.", "expires_in": "86400", "expires_on": "%d"}`, payload, expiry.Unix())
	}
}

func TestManagedIdentityTokenEndsAtExpiresOn(t *testing.T) {
	f := newFixture(t, Options{})
	expiry := time.Now().Add(10 * time.Minute).Truncate(time.Second)
	token, err := f.signIn(owner, f.metadataService(grant("node", expiry))).Token(t.Context())
	must(t, err)
	if !token.Expiry.Equal(expiry) {
		t.Errorf("the token is kept until %s, but expires at %s", token.Expiry, expiry)
	}
}

func TestManagedIdentitiesOfOneClientIDShareNoToken(t *testing.T) {
	f := newFixture(t, Options{AllowTenantPodIdentity: true, AllowTenantEndpoints: true})
	expiry := time.Now().Add(time.Hour)
	first := f.signIn(owner, f.metadataService(grant("owner", expiry)))
	second := f.signIn(tenant, f.metadataService(grant("tenant", expiry)))
	if first.ObjectID != "owner" || second.ObjectID != "tenant" {
		t.Errorf("the owner has the token of %q, and the tenant that of %q", first.ObjectID, second.ObjectID)
	}
	_, err := f.try(shared, f.metadataService(http.NotFound))
	wantError(t, err, "answered 404")
}

func TestManagedIdentityIgnoresThePodsHosting(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the pod's endpoint was asked") }))
	t.Cleanup(elsewhere.Close)
	for hosting, variables := range map[string]map[string]string{
		"None":       nil,
		"AppService": {"IDENTITY_ENDPOINT": elsewhere.URL, "IDENTITY_HEADER": "hunter2"},
		"Arc":        {"IDENTITY_ENDPOINT": elsewhere.URL, "IMDS_ENDPOINT": elsewhere.URL},
		"CloudShell": {"MSI_ENDPOINT": elsewhere.URL},
		"AzureML":    {"MSI_ENDPOINT": elsewhere.URL, "MSI_SECRET": "hunter2"},
	} {
		t.Run(hosting, func(t *testing.T) {
			for name, value := range variables {
				t.Setenv(name, value)
			}
			f := newFixture(t, Options{AllowTenantPodIdentity: true, AllowTenantEndpoints: true})
			spec := f.metadataService(func(w http.ResponseWriter, r *http.Request) {
				want := "/token?api-version=2019-08-01&client_id=" + f.azure.Credentials().ClientID + "&own=1&resource=" + url.QueryEscape("https://management.azure.com")
				if r.RequestURI != want || strings.Contains(fmt.Sprint(r.Header), "hunter2") {
					t.Errorf("the tenant's endpoint got %s with %v, want %s and no secret", r.RequestURI, r.Header, want)
				}
				grant("node", time.Now().Add(time.Hour))(w, r)
			})
			spec.MSIEndpoint += "/token?api-version=2019-08-01&own=1"
			f.signIn(tenant, spec)
		})
	}
}

func TestServicePrincipalIgnoresThePodsAuthority(t *testing.T) {
	// The simulator's proxy refuses both hosts.
	t.Setenv("AZURE_AUTHORITY_HOST", "https://login.sovereign.test/")
	t.Setenv("AZURE_REGIONAL_AUTHORITY_NAME", "westus2")
	f := newFixture(t, Options{})
	if id := f.signIn(tenant, f.secret("team", toJSON(f.azure.Credentials()))); id.Environment.Name != "Public" {
		t.Errorf("signed in to the cloud %s", id.Environment.Name)
	}
}

func TestOddSignInHosts(t *testing.T) {
	const secret = "hunter2+/="
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a host that nobody configured was asked") }))
	t.Cleanup(elsewhere.Close)
	discover := func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"issuer": "https://%s/t/v2.0", "authorization_endpoint": "%s/authorize", "token_endpoint": "%[2]s/token"}`, r.Host, elsewhere.URL)
	}
	echo := func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.FormValue("client_secret")) }
	for want, serve := range map[string]struct{ discovery, token http.HandlerFunc }{
		"is not its OpenID configuration": {echo, echo},
		"holds no token":                  {discover, echo},
		"answered 307 Temporary Redirect": {discover, http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP},
		"answered 503":                    {discover, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, secret, http.StatusServiceUnavailable) }},
		"Bad [redacted]": {discover, func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"error": "e", "error_description": "Bad %s. More."}`, r.FormValue("client_secret"))
		}},
	} {
		mux := http.NewServeMux()
		mux.Handle("GET /t/v2.0/.well-known/openid-configuration", serve.discovery)
		mux.Handle("POST /token", serve.token)
		server := httptest.NewTLSServer(mux)
		t.Cleanup(server.Close)
		issue, err := newIssuer(principal{tenantID: "t", clientID: "c", secret: secret}, server.URL, server.Client().Transport)
		must(t, err)
		_, err = issue(t.Context(), "https://resource.test")
		if wantError(t, err, want); strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the error holds the secret: %v", err)
		}
	}
}
