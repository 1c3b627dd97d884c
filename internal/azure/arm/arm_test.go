package arm_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/azure/arm"
	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

type replies func(req *http.Request) (status int, body string)

func (r replies) RoundTrip(req *http.Request) (*http.Response, error) {
	status, body := r(req)
	header := http.Header{"Azure-Asyncoperation": {"https://" + req.URL.Host + "/operation"}}
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body)), Request: req}, nil
}

// signIn returns an identity that holds a token, and so makes no further request.
func signIn(t *testing.T) *credentials.Identity {
	t.Helper()
	azure, err := simulator.Start(simulator.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(azure.Close)
	id, err := credentials.FromJSON(t.Context(), []byte(values.Format(azure.Credentials())), providerconfig.Spec{}, azure.HTTPClient().Transport)
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func clientOf(t *testing.T, id *credentials.Identity, azure replies) *arm.Client {
	t.Helper()
	c, err := arm.NewClient(id, func(string) http.RoundTripper { return azure })
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestADeletionIsFollowedByOneLoop(t *testing.T) {
	id := signIn(t)
	for reason, tc := range map[string]struct {
		// waits has the delete go on until it is stopped, as some of azurerm's do.
		waits     bool
		end, want string
	}{
		"one that succeeds":            {end: `{"status": "Succeeded"}`},
		"one that fails":               {end: `{"status": "Failed", "error": {"code": "InUse"}}`, want: "InUse"},
		"one that azurerm would await": {waits: true, end: `{"status": "Failed", "error": {"code": "InUse"}}`, want: "InUse"},
	} {
		synctest.Test(t, func(t *testing.T) {
			const lasts, period = 41 * time.Second, 4 * time.Second
			var polls atomic.Int64
			begun := time.Now()
			c := clientOf(t, id, func(req *http.Request) (int, string) {
				if req.Method == http.MethodDelete {
					return http.StatusAccepted, ""
				}
				if polls.Add(1); time.Since(begun) < lasts {
					return http.StatusOK, `{"status": "InProgress"}`
				}
				return http.StatusOK, tc.end
			})
			watched := &trace.Trace{}
			err := c.Following(t.Context(), watched, func(ctx context.Context) error {
				if _, _, err := c.Send(watched.Context(ctx), http.MethodDelete, c.URL("/thing", "1"), nil); err != nil || !tc.waits {
					return err
				}
				<-ctx.Done()
				return ctx.Err()
			})
			if (err == nil) != (tc.want == "") || !strings.Contains(fmt.Sprint(err), tc.want) || polls.Load() > int64(lasts/period)+2 {
				t.Errorf("%s: got %v after %d polls", reason, err, polls.Load())
			}
		})
	}
}

func TestOneListingFindsEveryHome(t *testing.T) {
	id := signIn(t)
	var listings int
	c := clientOf(t, id, func(req *http.Request) (int, string) {
		if req.URL.Path == "/more" {
			return http.StatusOK, `{"value": [{"id": "/subscriptions/s/resourcegroups/h/providers/a.b/SHELVES/low", "name": "low"}]}`
		}
		listings++
		return http.StatusOK, `{"value": [{"id": "/subscriptions/s/resourceGroups/g/providers/A.B/shelves/top", "name": "top"}], "nextLink": "https://` + req.URL.Host + `/more"}`
	})
	for name, want := range map[string]string{"TOP": "g/providers/A.B/shelves/top", "low": "h/providers/A.B/shelves/low"} {
		if got, err := c.FindHome(t.Context(), kindtest.Shelf, name); got != "/subscriptions/"+id.SubscriptionID+"/resourceGroups/"+want || err != nil || listings != 1 {
			t.Errorf("%s: got %q and %v after %d listings", name, got, err, listings)
		}
	}
	if _, err := c.FindHome(t.Context(), kindtest.Shelf, "none"); err == nil || failure.From(err).Reason != failure.ResourceNotFound {
		t.Errorf("a missing one: got %v", err)
	}
}

func TestNoLinkTakesTheTokenElsewhere(t *testing.T) {
	var requests int
	c := clientOf(t, signIn(t), func(*http.Request) (int, string) {
		requests++
		return http.StatusOK, `{"nextLink": "https://elsewhere.example/more"}`
	})
	if _, err := c.List(t.Context(), "/things", "1"); err == nil || !strings.Contains(err.Error(), "not Resource Manager") || requests != 1 {
		t.Errorf("got %v after %d requests", err, requests)
	}
}
