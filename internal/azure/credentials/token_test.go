package credentials

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/go-azure-sdk/sdk/environments"
)

// answering is a transport that gives every request one status.
type answering int

func (status answering) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: int(status), Body: http.NoBody}, nil
}

func TestTokenIsDroppedAfterA401(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		entra := &slowIssuer{}
		id := &Identity{Environment: *environments.AzurePublic(), issuer: entra.issue}
		answer := func(token string, status int) {
			t.Helper()
			req := httptest.NewRequest(http.MethodGet, "/", nil)
			req.Header.Set("Authorization", "Bearer "+token)
			resp, err := id.Transport(answering(status)).RoundTrip(req)
			must(t, err)
			defer resp.Body.Close()
			if resp.StatusCode != status {
				t.Errorf("the status %d became %d", status, resp.StatusCode)
			}
		}
		expect := func(want, reason string) {
			t.Helper()
			if token, err := id.Token(t.Context()); err != nil || token.AccessToken != want {
				t.Errorf("%s Got %+v, error %v", reason, token, err)
			}
		}
		expect("1", "The first use signs in.")
		answer("1", http.StatusForbidden)
		expect("1", "A 403 is about rights, not the token.")
		answer("other", http.StatusUnauthorized)
		expect("1", "A 401 for another token says nothing of this one.")
		answer("1", http.StatusUnauthorized)
		expect("2", "A refused token is replaced.")
		answer("2", http.StatusUnauthorized)
		expect("2", "A 401 that no token cures does not sign in for every request.")

		time.Sleep(dropInterval)
		entra.refusing = true
		answer("2", http.StatusUnauthorized)
		_, err := id.Token(t.Context())
		wantError(t, err, "cannot sign in: expired secret")
	})
}
