package arm_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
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

// replies gives a Retry-After for a body that begins like "30s later: ".
type replies func(req *http.Request) (status int, body string)

func (r replies) RoundTrip(req *http.Request) (*http.Response, error) {
	status, body := r(req)
	header := http.Header{"Azure-Asyncoperation": {"https://" + req.URL.Host + "/operation"}}
	if seconds, rest, ok := strings.Cut(body, "s later: "); ok {
		header.Set("Retry-After", seconds)
		body = rest
	}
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
	id, err := credentials.FromJSON(t.Context(), []byte(values.Format(azure.Credentials())), providerconfig.Spec{}, credentials.ResourceManager, azure.HTTPClient().Transport)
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

func TestWhatADeletionsLinkSays(t *testing.T) {
	id := signIn(t)
	const running, succeeded = `200 {"status": "InProgress"}`, `200 {"status": "Succeeded"}`
	for reason, tc := range map[string]struct {
		// replies are those to the delete and then at the link. The last one repeats.
		replies []string
		// gaps are the least seconds between the requests.
		gaps []float64
		want string
	}{
		"Retry-After is obeyed":   {replies: []string{"202 15s later: ", "202 30s later: ", "503 20s later: ", running, succeeded}, gaps: []float64{15, 30, 20, 4}},
		"a 503 passes":            {replies: []string{"202 ", "503 ", "503 ", "503 ", "503 ", succeeded}},
		"a 500 passes":            {replies: []string{"202 ", "500 ", "500 ", running, "500 ", succeeded}},
		"a lasting 500":           {replies: []string{"202 ", `500 {"error": {"code": "Broken"}}`}, want: "Broken"},
		"a lasting 503":           {replies: []string{"202 ", "503 "}, want: "ServiceUnavailable"},
		"another letter case":     {replies: []string{"202 ", `200 {"status": "failed", "error": {"code": "InUse"}}`}, want: "InUse"},
		"another spelling":        {replies: []string{"202 ", `200 {"status": "CANCELLED"}`}, want: "CANCELLED"},
		"a provisioningState":     {replies: []string{"202 ", `200 {"provisioningState": "Failed"}`}, want: "ended with Failed"},
		"one under properties":    {replies: []string{"202 ", `200 {"properties": {"provisioningState": "Failed", "error": {"code": "InUse"}}}`}, want: "InUse"},
		"status outranks a state": {replies: []string{"202 ", `200 {"status": "Succeeded", "properties": {"provisioningState": "Failed"}}`}},
	} {
		for _, waits := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				var asked []time.Time
				c := clientOf(t, id, func(*http.Request) (int, string) {
					number, body, _ := strings.Cut(tc.replies[min(len(asked), len(tc.replies)-1)], " ")
					status, _ := strconv.Atoi(number)
					asked = append(asked, time.Now())
					return status, body
				})
				watched := &trace.Trace{}
				err := c.Following(t.Context(), watched, func(ctx context.Context) error {
					if _, _, err := c.Send(watched.Context(ctx), http.MethodDelete, c.URL("/thing", "1"), nil); err != nil || !waits {
						return err
					}
					select {
					case <-ctx.Done():
					case <-time.After(10 * time.Minute):
					}
					return ctx.Err()
				})
				if (err == nil) != (tc.want == "") || !strings.Contains(fmt.Sprint(err), tc.want) || len(asked) < len(tc.replies) {
					t.Fatalf("%s, and azurerm waits is %t: got %v after %d requests", reason, waits, err, len(asked))
				}
				for i, least := range tc.gaps {
					if gap := asked[i+1].Sub(asked[i]); gap.Seconds() < least {
						t.Errorf("%s, and azurerm waits is %t: poll %d came after %s", reason, waits, i+1, gap)
					}
				}
			})
		}
	}
}

func TestAWriteNeedsOnlyItsOwnProvider(t *testing.T) {
	id := signIn(t)
	synctest.Test(t, func(t *testing.T) {
		var refusals atomic.Int64
		began := time.Now()
		c := clientOf(t, id, func(req *http.Request) (int, string) {
			switch {
			case strings.HasSuffix(req.URL.Path, "A.Refused/register"):
				refusals.Add(1)
				return http.StatusForbidden, ""
			case strings.HasSuffix(req.URL.Path, "A.Slow") && time.Since(began) < 5*time.Minute:
				return http.StatusOK, `{"registrationState": "Registering"}`
			}
			return http.StatusOK, `{"registrationState": "Registered"}`
		})
		write := func(provider string) error {
			return c.Register(t.Context(), []string{"A.Refused", "A.Slow", "A.Quick"}, []string{"A.Absent"}, "/subscriptions/s/resourceGroups/providers/providers/A.Slow/things/t/providers/"+provider+"/parts/p")
		}
		for _, provider := range []string{"a.quick", "A.Absent", "A.Unlisted"} {
			if err := write(provider); err != nil || time.Since(began) > 0 {
				t.Errorf("%s: got %v after %s", provider, err, time.Since(began))
			}
		}
		if err := write("A.Refused"); err == nil || !strings.Contains(err.Error(), "A.Refused: 403") {
			t.Errorf("a refused one: got %v", err)
		}
		if err := write("A.Slow"); err != nil || time.Since(began) < 5*time.Minute {
			t.Errorf("a slow one: got %v after %s", err, time.Since(began))
		}
		for want, provider := range []string{"A.Quick", "A.Refused"} {
			_ = write(provider) // Only the requests matter.
			if synctest.Wait(); refusals.Load() != int64(want+1) {
				t.Errorf("%d refusals after a later write to %s, want %d", refusals.Load(), provider, want+1)
			}
		}
	})
}

func TestFailingObjectsShareFewListings(t *testing.T) {
	id := signIn(t)
	for _, status := range []int{http.StatusOK, http.StatusForbidden} {
		synctest.Test(t, func(t *testing.T) {
			var listings atomic.Int64
			c := clientOf(t, id, func(*http.Request) (int, string) {
				listings.Add(1)
				time.Sleep(time.Second)
				return status, `{"value": []}`
			})
			var wg sync.WaitGroup
			for i := range 10 {
				wg.Go(func() {
					for began := time.Now(); time.Since(began) < 5*time.Minute; time.Sleep(time.Second) {
						if _, err := c.FindHome(t.Context(), kindtest.Shelf, strconv.Itoa(i)); err == nil {
							t.Error("a missing home was found")
						}
					}
				})
			}
			wg.Wait()
			if n := listings.Load(); n < 10 || n > 20 {
				t.Errorf("with status %d, five minutes took %d listings, want 10 to 20", status, n)
			}
		})
	}
}

func TestAListingOutlivesItsFirstCaller(t *testing.T) {
	id := signIn(t)
	synctest.Test(t, func(t *testing.T) {
		var listings atomic.Int64
		c := clientOf(t, id, func(req *http.Request) (int, string) {
			listings.Add(1)
			if time.Sleep(time.Minute); req.Context().Err() != nil {
				return http.StatusBadRequest, ""
			}
			return http.StatusOK, `{"value": [{"name": "top"}]}`
		})
		hasty, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := c.FindHome(hasty, kindtest.Shelf, "top"); err == nil || failure.From(err).Reason != failure.AzureUnavailable {
			t.Errorf("the first got %v", err)
		}
		if _, err := c.FindHome(t.Context(), kindtest.Shelf, "top"); err != nil || listings.Load() != 1 {
			t.Errorf("the second got %v after %d listings", err, listings.Load())
		}
	})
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

func TestAWaitForWhatIsNotThereEnds(t *testing.T) {
	id := signIn(t)
	for reason, tc := range map[string]struct {
		// polled is what azurerm asks for in turn, after its write.
		polled []string
		want   failure.Reason
	}{
		"the resource stays missing":     {polled: []string{"/thing"}, want: failure.CreateIneffective},
		"its operation is still running": {polled: []string{"/thing", "/operation"}},
		"something else is missing":      {polled: []string{"/part"}},
	} {
		synctest.Test(t, func(t *testing.T) {
			c := clientOf(t, id, func(req *http.Request) (int, string) {
				if req.Method == http.MethodGet && req.URL.Path != "/operation" {
					return http.StatusNotFound, `{}`
				}
				return http.StatusOK, `{}`
			})
			tr := &trace.Trace{}
			err := arm.WhileSeen(t.Context(), tr, "/thing", func(ctx context.Context) error {
				_, _, _ = c.Send(tr.Context(ctx), http.MethodPut, c.URL("/thing", "1"), nil)
				for i := 0; i < 60 && ctx.Err() == nil; i++ {
					_, _, _ = c.Send(tr.Context(ctx), http.MethodGet, c.URL(tc.polled[i%len(tc.polled)], "1"), nil)
					time.Sleep(5 * time.Second)
				}
				return ctx.Err()
			})
			if (err == nil) != (tc.want == "") || (err != nil && failure.From(err).Reason != tc.want) {
				t.Errorf("%s: got %v", reason, err)
			}
		})
	}
}

func TestAResourceIsSentBackOnlyIfItIsUnchanged(t *testing.T) {
	var condition string
	c := clientOf(t, signIn(t), func(req *http.Request) (int, string) {
		condition = req.Header.Get("If-Match")
		return http.StatusOK, `{}`
	})
	for body, want := range map[string]string{`{"etag": "W/\"1\""}`: `W/"1"`, `{"properties": {}}`: ""} {
		if _, _, err := c.Send(t.Context(), http.MethodPut, c.URL("/thing", "1"), []byte(body)); err != nil || condition != want {
			t.Errorf("%s: got %q, %v", body, condition, err)
		}
	}
}

func TestNoPathRunsIntoTheHost(t *testing.T) {
	c := clientOf(t, signIn(t), nil)
	root, _, _ := strings.Cut(c.URL("/thing", "1"), "/thing")
	for path, want := range map[string]string{"thing": "/thing", ".other.test/thing": "/.other.test/thing", "/a?b": "/a%3Fb"} {
		if got := c.URL(path, "1"); got != root+want+"?api-version=1" {
			t.Errorf("%q: got %s", path, got)
		}
	}
}
