package credentials

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-azure-sdk/sdk/claims"
	"golang.org/x/text/encoding/unicode"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func TestEverySourceSignsIn(t *testing.T) {
	f := newFixture(t, Options{})
	secret, certificate := f.azure.Credentials(), f.certificate()
	federated := f.azure.AddPrincipal(simulator.Principal{FederatedToken: "projected"})
	user := f.azure.AddPrincipal(simulator.Principal{ManagedIdentity: true})
	system := f.azure.AddPrincipal(simulator.Principal{SystemAssigned: true})
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(toJSON(secret))
	must(t, err)
	versioned := f.pod(providerconfig.SourceUserAssignedManagedIdentity, user, "")
	versioned.MSIEndpoint += "?api-version=2019-08-01"

	for name, tc := range map[string]struct {
		spec   providerconfig.Spec
		client string
	}{
		"Secret":           {f.secret("a", toJSON(secret)), secret.ClientID},
		"UTF16":            {f.secret("b", utf16), secret.ClientID},
		"OtherKeys":        {f.secret("c", `{"galleryEndpointUrl": 1, `+toJSON(secret)[1:]), secret.ClientID},
		"Certificate":      {f.secret("d", toJSON(certificate)), certificate.ClientID},
		"Filesystem":       {fromFile(f.file(toJSON(secret))), secret.ClientID},
		"OIDCTokenFile":    {f.pod(providerconfig.SourceOIDCTokenFile, federated, f.file("projected\n")), federated.ClientID},
		"UserAssigned":     {f.pod(providerconfig.SourceUserAssignedManagedIdentity, user, ""), user.ClientID},
		"EndpointHasQuery": {versioned, user.ClientID},
		"SystemAssigned": {
			f.pod(providerconfig.SourceSystemAssignedManagedIdentity, simulator.Credentials{SubscriptionID: system.SubscriptionID}, ""), system.ClientID,
		},
	} {
		t.Run(name, func(t *testing.T) {
			id, err := f.try(owner, tc.spec)
			must(t, err)
			if id.ClientID != tc.client || id.TenantID != secret.TenantID || id.SubscriptionID != secret.SubscriptionID || id.ObjectID == "" {
				t.Errorf("signed in as %s, object %q, in %q; want client %s", id, id.ObjectID, id.SubscriptionID, tc.client)
			}
			if printed := fmt.Sprintf("%v %+v %#v", id, id, id); strings.Contains(printed, secret.ClientSecret) {
				t.Errorf("the identity prints its secret: %s", printed)
			}

			authorizer, err := id.Authorizer(id.Environment.Storage)
			must(t, err)
			token, err := authorizer.Token(t.Context(), &http.Request{})
			must(t, err)
			if who, err := claims.ParseClaims(token); err != nil || who.AppId != tc.client || who.Audience != "https://storage.azure.com" {
				t.Errorf("Storage's token is %+v, error %v; want client %s", who, err, tc.client)
			}
		})
	}
}

func TestUpboundUsesItsOwnFileAndNoVariable(t *testing.T) {
	t.Setenv("AZURE_CLIENT_ID", "pod")
	spec := &providerconfig.Spec{
		Credentials: providerconfig.Credentials{Source: providerconfig.SourceUpbound}, TenantID: "t", SubscriptionID: "s", OIDCTokenFilePath: "other",
	}
	_, err := workloadIdentity(spec, ResourceManager)
	wantError(t, err, "spec.clientID must be set")

	spec.ClientID = "c"
	got, err := workloadIdentity(spec, ResourceManager)
	must(t, err)
	if want := (principal{clientID: "c", tenantID: "t", subscriptionID: "s", tokenFile: "/var/run/secrets/upbound.io/provider/token"}); got[0] != want {
		t.Errorf("got %+v, want %+v", got[0], want)
	}
}

func TestWorkloadIdentityFallsBackOnThePod(t *testing.T) {
	f := newFixture(t, Options{})
	c := f.azure.AddPrincipal(simulator.Principal{FederatedToken: "first"})
	tokenFile := f.file("first")
	for name, value := range map[string]string{
		"AZURE_CLIENT_ID": c.ClientID, "AZURE_TENANT_ID": c.TenantID, "AZURE_SUBSCRIPTION_ID": c.SubscriptionID,
		"AZURE_FEDERATED_TOKEN_FILE": tokenFile, "AZURE_AUTHORITY_HOST": "https://login.microsoftonline.us/",
	} {
		t.Setenv(name, value)
	}
	id := f.signIn(owner, f.pod(providerconfig.SourceOIDCTokenFile, simulator.Credentials{}, ""))
	if id.ClientID != c.ClientID || id.SubscriptionID != c.SubscriptionID || id.Environment.Name != "USGovernment" {
		t.Errorf("signed in as %s in %s of the cloud %s", id, id.SubscriptionID, id.Environment.Name)
	}

	f.azure.AddPrincipal(simulator.Principal{ClientID: c.ClientID, FederatedToken: "second"})
	must(t, os.WriteFile(tokenFile, []byte("second"), 0o600))
	storage, err := id.Authorizer(id.Environment.Storage)
	must(t, err)
	if _, err := storage.Token(t.Context(), nil); err != nil {
		t.Errorf("the rotated file was not read: %v", err)
	}
}

func TestTokensAreKeptUntilTheCredentialsChange(t *testing.T) {
	f := newFixture(t, Options{})
	spec := f.secret("a", toJSON(f.azure.Credentials()))
	first := f.signIn(owner, spec)
	if again := f.signIn(owner, spec); again != first || f.azure.Counts().TokenRequests != 1 {
		t.Errorf("two uses took %d token requests", f.azure.Counts().TokenRequests)
	}
	other := f.signIn(shared, spec)

	f.secret("a", toJSON(f.azure.AddPrincipal(simulator.Principal{ClientID: first.ClientID, Secret: "rotated"})))
	rotated := f.signIn(owner, spec)
	spec.SubscriptionID = "Second"
	moved := f.signIn(owner, spec)
	if moved.SubscriptionID != "second" {
		t.Errorf("spec.subscriptionID lost to %s", moved.SubscriptionID)
	}
	if keys := slices.Compact(slices.Sorted(slices.Values([]string{first.Key, other.Key, rotated.Key, moved.Key}))); len(keys) != 4 {
		t.Errorf("two configurations, a rotation and an edit have only the keys %v", keys)
	}
}

func TestListIsUsedInTurn(t *testing.T) {
	f := newFixture(t, Options{})
	list := []simulator.Credentials{f.azure.Credentials(), f.azure.AddPrincipal(simulator.Principal{}), f.azure.AddPrincipal(simulator.Principal{})}
	list[2].ClientSecret = "expired"
	spec := f.secret("a", toJSON(list))
	for _, want := range []int{0, 1, 0, 0, 1} {
		if id := f.signIn(owner, spec); id.ClientID != list[want].ClientID {
			t.Errorf("got %s, want entry %d", id, want+1)
		}
	}
	wantError(t, f.Check(t.Context(), owner), "entry 3 of 3: cannot sign in: AADSTS7000215")
}

func TestBadCredentials(t *testing.T) {
	f := newFixture(t, Options{})
	c := f.azure.Credentials()
	// None of these may fill a gap.
	for _, prefix := range []string{"ARM_", "AZURE_"} {
		t.Setenv(prefix+"CLIENT_ID", c.ClientID)
		t.Setenv(prefix+"CLIENT_SECRET", c.ClientSecret)
	}
	const hidden = "hunter2!"
	good := entry{ClientID: c.ClientID, TenantID: c.TenantID, SubscriptionID: c.SubscriptionID, ClientSecret: hidden}
	with := func(e entry, edit func(*entry)) string { edit(&e); return toJSON(e) }
	for want, document := range map[string]string{
		"the credentials are empty":                         " []",
		"not valid JSON, at byte":                           `{"clientSecret": ` + hidden + `}`,
		"must be a JSON object or a list":                   `"` + hidden + `"`,
		"clientId must be a string":                         `{"clientId": 1}`,
		"clientId or spec.clientID must be set":             with(good, func(e *entry) { e.ClientID = "" }),
		"clientId or spec.clientID is not a valid ID":       with(good, func(e *entry) { e.ClientID = hidden }),
		"tenantId or spec.tenantID is not a valid ID":       with(good, func(e *entry) { e.TenantID = "a/../b" }),
		"clientSecret or clientCertificate must be set":     with(good, func(e *entry) { e.ClientSecret = "" }),
		"PKCS#12 (.pfx) file in base64":                     with(good, func(e *entry) { e.Certificate = hidden }),
		"is not a PKCS#12 (.pfx) file with a key":           with(good, func(e *entry) { e.Certificate = "AAAA" }),
		"clientCertificatePassword does not open":           with(f.certificate(), func(e *entry) { e.CertificatePassword = hidden }),
		"entry 2 of 2: subscriptionId differs":              "[" + toJSON(good) + "," + with(good, func(e *entry) { e.SubscriptionID = "s" }) + "]",
		"cannot sign in: AADSTS90002: Tenant 'nowhere' not": with(good, func(e *entry) { e.TenantID = "nowhere" }),
		"cannot sign in: AADSTS7000215: Invalid client sec": toJSON(good),
	} {
		_, err := f.try(owner, f.secret("a", document))
		if wantError(t, err, want); strings.Contains(err.Error(), hidden) {
			t.Errorf("the error holds the secret: %v", err)
		}
	}

	edited := func(edit func(*providerconfig.Spec)) providerconfig.Spec {
		spec := f.secret("a", toJSON(c))
		edit(&spec)
		return spec
	}
	for want, spec := range map[string]providerconfig.Spec{
		"source None gives no credentials":           edited(func(s *providerconfig.Spec) { s.Credentials.Source = providerconfig.SourceNone }),
		"Secret needs spec.credentials.secretRef":    edited(func(s *providerconfig.Spec) { s.Credentials.SecretRef = nil }),
		"needs spec.credentials.secretRef.namespace": edited(func(s *providerconfig.Spec) { s.Credentials.SecretRef.Namespace = "" }),
		`cannot read Secret "a/other"`:               edited(func(s *providerconfig.Spec) { s.Credentials.SecretRef.Name = "other" }),
		`has no key "other"`:                         edited(func(s *providerconfig.Spec) { s.Credentials.SecretRef.Key = "other" }),
		"public, usgovernment or china":              edited(func(s *providerconfig.Spec) { s.Environment = "mars" }),
		"must be a host or host:port":                edited(func(s *providerconfig.Spec) { s.MetadataHost = f.azure.Host() + "/path" }),
		"needs spec.credentials.fs.path":             fromFile(""),
		"is not a regular file":                      fromFile(t.TempDir()),
		"is empty":                                   f.pod(providerconfig.SourceOIDCTokenFile, c, f.file("\n")),
		"must name the user-assigned identity":       f.pod(providerconfig.SourceUserAssignedManagedIdentity, simulator.Credentials{}, ""),
		"Identity not found":                         f.pod(providerconfig.SourceUserAssignedManagedIdentity, c, ""),
	} {
		_, err := f.try(owner, spec)
		wantError(t, err, want)
	}
}

func TestTenants(t *testing.T) {
	for name, tc := range map[string]struct {
		source  providerconfig.Source
		options Options
		// flag is the one that the refusal names, if there is a refusal.
		flag string
	}{
		"File":                  {providerconfig.SourceFilesystem, Options{AllowTenantPodIdentity: true, AllowTenantEndpoints: true}, FlagAllowTenantFiles},
		"FileAllowed":           {providerconfig.SourceFilesystem, Options{AllowTenantFiles: true}, ""},
		"Workload":              {providerconfig.SourceOIDCTokenFile, Options{AllowTenantFiles: true}, FlagAllowTenantPodIdentity},
		"WorkloadFile":          {providerconfig.SourceOIDCTokenFile, Options{AllowTenantPodIdentity: true}, FlagAllowTenantFiles},
		"WorkloadAllowed":       {providerconfig.SourceOIDCTokenFile, Options{AllowTenantPodIdentity: true, AllowTenantFiles: true}, ""},
		"SystemAssigned":        {providerconfig.SourceSystemAssignedManagedIdentity, Options{AllowTenantEndpoints: true}, FlagAllowTenantPodIdentity},
		"UserAssigned":          {providerconfig.SourceUserAssignedManagedIdentity, Options{AllowTenantEndpoints: true}, FlagAllowTenantPodIdentity},
		"UserAssignedEndpoint":  {providerconfig.SourceUserAssignedManagedIdentity, Options{AllowTenantPodIdentity: true}, FlagAllowTenantEndpoints},
		"UserAssignedIsAllowed": {providerconfig.SourceUserAssignedManagedIdentity, Options{AllowTenantPodIdentity: true, AllowTenantEndpoints: true}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, tc.options)
			c := f.azure.AddPrincipal(simulator.Principal{Secret: "s", FederatedToken: "projected", ManagedIdentity: true})
			spec := f.pod(tc.source, c, f.file("projected"))
			spec.Credentials.Fs = fromFile(f.file(toJSON(c))).Credentials.Fs
			if _, err := f.try(tenant, spec); tc.flag == "" {
				must(t, err)
			} else if wantError(t, err, "--"+tc.flag); !errors.Is(err, ErrNotAllowed) || f.azure.Counts().TokenRequests > 0 {
				t.Errorf("the error %v came after %d token requests", err, f.azure.Counts().TokenRequests)
			}
			f.signIn(shared, spec)

			f.options.OutsidePod = true
			if _, err := f.try(shared, spec); !errors.Is(err, ErrPodIdentity) {
				t.Errorf("outside the pod, got the error %v", err)
			}
		})
	}

	t.Run("Upbound", func(t *testing.T) {
		spec := &providerconfig.Spec{Credentials: providerconfig.Credentials{Source: providerconfig.SourceUpbound}}
		wantError(t, Options{AllowTenantFiles: true}.permit(tenant, spec), FlagAllowTenantPodIdentity)
	})

	t.Run("Secret", func(t *testing.T) {
		f := newFixture(t, Options{})
		spec := f.secret("crossplane-system", toJSON(f.azure.Credentials()))
		_, err := f.try(tenant, spec)
		wantError(t, err, `cannot read Secret "team/azure"`)

		own := f.azure.AddPrincipal(simulator.Principal{})
		f.secret("team", toJSON(own))
		if id := f.signIn(tenant, spec); id.ClientID != own.ClientID {
			t.Errorf("signed in as %s, not with the namespace's own Secret", id)
		}
		spec.MetadataHost = f.azure.Host()
		_, err = f.try(tenant, spec)
		wantError(t, err, FlagAllowTenantEndpoints)
	})
}

func TestOddTokenEndpoints(t *testing.T) {
	const proof = "hunter2"
	for want, serve := range map[string]http.HandlerFunc{
		"answered 307 Temporary Redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		},
		"answered 500 Internal Server Error": func(w http.ResponseWriter, _ *http.Request) { http.Error(w, proof, http.StatusInternalServerError) },
		"holds no token":                     func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, proof) },
		"does not say when":                  func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"access_token": %q}`, proof) },
		"not a JWT": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"access_token": %q, "expires_in": 60}`, proof)
		},
	} {
		f := newFixture(t, Options{})
		_, err := f.try(owner, f.metadataService(serve))
		if wantError(t, err, want); !errors.Is(err, ErrSignIn) || strings.Contains(err.Error(), proof) {
			t.Errorf("the error is not ErrSignIn, or quotes the reply: %v", err)
		}
	}

	echo := newRefusal("host", http.StatusBadRequest, []byte(`{"error": "e", "error_description": "Bad `+proof+`. More."}`), proof)
	if got := echo.Error(); got != "Bad [redacted]" {
		t.Errorf("a refusal that echoes the proof reads %q", got)
	}
}

func TestFromJSONReplacesTheSource(t *testing.T) {
	f := newFixture(t, Options{})
	spec := f.pod(providerconfig.SourceUserAssignedManagedIdentity, simulator.Credentials{ClientID: "the-pod", SubscriptionID: "second"}, "")
	id, err := FromJSON(t.Context(), []byte(toJSON(f.azure.Credentials())), spec, ResourceManager, f.base)
	must(t, err)
	if id.ClientID != f.azure.Credentials().ClientID || id.SubscriptionID != "second" {
		t.Errorf("signed in as %s in %s, want the document's client in the spec's subscription", id, id.SubscriptionID)
	}
}
