package credentials

import (
	"testing"

	"github.com/hashicorp/go-azure-sdk/sdk/claims"
	"github.com/hashicorp/go-azure-sdk/sdk/environments"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func TestGraphTakesNoSubscriptionAndOneIdentity(t *testing.T) {
	f := newFixture(t, Options{Audience: Graph})
	first, second := f.azure.AddPrincipal(simulator.Principal{}), f.azure.AddPrincipal(simulator.Principal{})
	first.SubscriptionID, second.SubscriptionID = "", ""
	spec := f.secret("a", toJSON([]simulator.Credentials{first, second}))
	for range 2 {
		id := f.signIn(owner, spec)
		token, err := id.Token(t.Context())
		must(t, err)
		graph, _ := environments.Resource(id.Environment.MicrosoftGraph)
		if who, err := claims.ParseClaims(token); err != nil || who.AppId != first.ClientID || who.Audience != *graph {
			t.Errorf("got the claims %+v and %v, want those of the first client for %s", who, err, *graph)
		}
	}
	second.TenantID = "other"
	_, err := f.try(owner, f.secret("b", toJSON([]simulator.Credentials{first, second})))
	wantError(t, err, "tenantId differs")
}

func TestAnotherCloudGetsItsDocumentWithoutASignIn(t *testing.T) {
	f := newFixture(t, Options{Audience: Elsewhere})
	one, two := f.signIn(owner, f.secret("a", "one")), f.signIn(owner, f.secret("a", "two"))
	if string(one.Document) != "one" || one.Key == two.Key || f.azure.Counts().TokenRequests > 0 {
		t.Errorf("got the document %q, the keys %s and %s, and %d sign-ins", one.Document, one.Key, two.Key, f.azure.Counts().TokenRequests)
	}
	_, err := f.try(owner, f.secret("a", ""))
	wantError(t, err, "must give a document")
}
