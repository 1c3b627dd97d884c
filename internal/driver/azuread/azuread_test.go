package azuread

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func signedIn(t *testing.T) (*simulator.Simulator, driver.Access) {
	t.Helper()
	azure, err := simulator.Start(simulator.Options{Dir: t.TempDir()})
	must(t, err)
	t.Cleanup(azure.Close)
	document, err := json.Marshal(azure.Credentials())
	must(t, err)
	transport := azure.HTTPClient().Transport
	id, err := credentials.FromJSON(t.Context(), document, providerconfig.Spec{}, credentials.Graph, transport)
	must(t, err)
	return azure, driver.Access{Identity: id, Transport: func(string) http.RoundTripper { return transport }}
}

func TestErrorsAreWordedByGraphsAnswer(t *testing.T) {
	for text, want := range map[string]failure.Error{
		"Could not create application: unexpected status 403 (403 Forbidden) with error: Authorization_RequestDenied: Insufficient privileges.": {
			Reason: failure.AzureRefused, Message: "403 Authorization_RequestDenied: Insufficient privileges (azuread: Could not create application). Grant",
		},
		`Retrieving: unexpected status 404 (404 Not Found) with response: {"error":{"code":"Gone","message":"It is."}}`:      {Reason: failure.AzureRefused, Message: notFound + "Gone: It is"},
		"unexpected status 503 (503 Service Unavailable) received with no body":                                              {Reason: failure.AzureUnavailable, Message: "503 ServiceUnavailable"},
		"Creating: unexpected status 501 (501 Not Implemented) with error: Relayed.AzureUnavailable: 503 ServiceUnavailable": {Reason: failure.AzureUnavailable, Message: "503 ServiceUnavailable"},
		`A resource with the ID "/groups/a" already exists - to be managed via Terraform`:                                    {Reason: failure.ResourceExists, Message: "Azure already has /groups/a"},
		"authorizing request: failed to request token from metadata endpoint: received HTTP status 403 with body: cannot sign in\n": {
			Reason: failure.CredentialsUnavailable, Message: "cannot sign in",
		},
	} {
		if got := explain(text); got == nil || got.Reason != want.Reason || !strings.HasPrefix(got.Message, want.Message) {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
	if got := explain("a name is taken"); got != nil {
		t.Errorf("an error that is not Graph's is worded as %v", got)
	}
}

func TestASearchReadsEveryPage(t *testing.T) {
	azure, access := signedIn(t)
	const many = 120
	for range many {
		_, err := azure.Post("/applications", "", values.Block{"displayName": "a&b #1"})
		must(t, err)
	}
	if found, err := (graph{access}).Search(t.Context(), "/applications", "v1.0", "displayName eq 'a&b #1'"); len(found) != many || len(azure.Calls()) < 2 || err != nil {
		t.Errorf("found %d in %d pages, with the error %v", len(found), len(azure.Calls()), err)
	}
	if found, err := (graph{access}).Search(t.Context(), "/applications/11111111-1111-4111-8111-111111111111/owners", "v1.0", ""); found != nil || err != nil {
		t.Errorf("a missing parent has %v, with the error %v", found, err)
	}
	if _, err := (graph{access}).Search(t.Context(), "/applications/../users", "v1.0", ""); err == nil || failure.From(err).Reason != failure.InvalidSpec {
		t.Errorf("a path that leaves its collection gives %v", err)
	}
}
