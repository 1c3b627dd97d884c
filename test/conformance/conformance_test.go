package conformance

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	// The recordings name their tenant and subscription alike.
	zeroID     = "00000000-0000-0000-0000-000000000000"
	management = "https://management.azure.com"
)

type exchange struct {
	Method, URL               string
	RequestBody, ResponseBody arm.Object
	Status                    int
	Headers                   map[string]string
}

func (e exchange) header(name string) string { return e.Headers[http.CanonicalHeaderKey(name)] }

func (e exchange) id() arm.ID {
	path, _, _ := strings.Cut(strings.TrimPrefix(e.URL, management), "?")
	return arm.ParseID(path)
}

func (e exchange) pollingURLs() (urls []string) {
	for _, name := range pollingHeaders {
		if target := e.header(name); strings.HasPrefix(target, "https://") {
			urls = append(urls, target)
		}
	}
	return urls
}

var pollingHeaders = []string{"Azure-AsyncOperation", "Location"}

func recordingsDir(t *testing.T) string {
	t.Helper()
	dir := os.Getenv("ARM_RECORDINGS")
	if dir == "" {
		t.Skip("ARM_RECORDINGS names no folder of recordings")
	}
	return dir
}

func TestRecordings(t *testing.T) {
	dir := recordingsDir(t)
	files, err := filepath.Glob(filepath.Join(dir, "*.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("found no recordings in %s (error: %v)", dir, err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".json")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var recording struct{ Exchanges []exchange }
			data, err := os.ReadFile(filepath.Clean(file))
			if err == nil {
				err = json.Unmarshal(data, &recording)
			}
			if err != nil || len(recording.Exchanges) == 0 {
				t.Fatalf("found no exchanges in %s (error: %v)", file, err)
			}
			newReplay(t, recording.Exchanges).run(scenarios[name])
		})
	}
}

// A replay sends one recording's requests to a simulator that stands in for
// the public cloud. It holds each long operation until the recording shows it finished.
type replay struct {
	t         *testing.T
	sim       *simulator.Simulator
	token     string
	exchanges []exchange
	// polls maps recorded polling URLs to the simulator's.
	polls map[string]string
	// holds release operations, by recorded polling URL and by resource.
	holds map[string]func()
}

func newReplay(t *testing.T, exchanges []exchange) *replay {
	t.Helper()
	sim, err := simulator.Start(simulator.Options{Dir: t.TempDir(), Strict: true, OperationTime: time.Hour})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sim.Close)
	r := &replay{t: t, sim: sim, exchanges: exchanges, polls: map[string]string{}, holds: map[string]func(){}}
	c := sim.AddPrincipal(simulator.Principal{TenantID: zeroID, Subscriptions: []string{zeroID}})
	form := url.Values{"grant_type": {"client_credentials"}, "client_id": {c.ClientID}, "client_secret": {c.ClientSecret}}
	r.token = r.send(http.MethodPost, "https://login.microsoftonline.com/"+zeroID+"/oauth2/v2.0/token", []byte(form.Encode())).ResponseBody.Text("access_token")
	return r
}

func (r *replay) run(s scenario) {
	for _, e := range r.exchanges {
		if id := e.id(); id.Group != "" && !id.Is(arm.ResourceGroupType) {
			r.given(id.GroupID(), `{"location": "westus2"}`)
		}
	}
	c := comparison{t: r.t, known: s.differences, seen: map[string]bool{}}
	for i, want := range r.exchanges {
		if prepare := s.before[i]; prepare != nil {
			prepare(r, want)
		}
		c.exchange(i, want, r.play(want))
	}
	c.finish()
}

func (r *replay) play(want exchange) exchange {
	target, isPoll := r.polls[want.URL]
	if !isPoll {
		target = want.URL
	}
	if want.Method != http.MethodGet {
		return r.write(want)
	}
	state := want.ResponseBody.Text("status")
	if isPoll && want.Status != http.StatusAccepted && (state == "" || state == "Succeeded" || state == "Failed") {
		r.holds[want.URL]()
	}
	if release := r.holds[want.id().Key()]; release != nil && want.ResponseBody.Text("properties.provisioningState") == "Succeeded" {
		release()
	}
	return r.send(want.Method, target, nil)
}

// write sends a write whose operation is held. Why an operation fails is
// Azure's business, so one that ends Failed in the recording is made to.
func (r *replay) write(want exchange) exchange {
	fault := simulator.Fault{HoldOperation: true, Times: 1}
	for _, e := range r.exchanges {
		if e.URL == want.header("Azure-AsyncOperation") && e.ResponseBody.Text("status") == "Failed" {
			fault.FailOperation, fault.Code, fault.Message = true, e.ResponseBody.Text("error.code"), e.ResponseBody.Text("error.message")
		}
	}
	release := r.sim.Inject(fault)
	var body []byte
	if want.RequestBody != nil {
		body = arm.OK(want.RequestBody).Body
	}
	got := r.send(want.Method, want.URL, body)
	if want.pollingURLs() == nil && want.ResponseBody.Text("properties.provisioningState") != "RegisteringDns" {
		release()
		return got
	}
	key := want.id().Key()
	if earlier, own := r.holds[key], release; earlier != nil {
		// The write may have joined the earlier operation.
		release = func() { earlier(); own() }
	}
	r.holds[key] = release
	for _, name := range pollingHeaders {
		r.polls[want.header(name)], r.holds[want.header(name)] = got.header(name), release
	}
	return got
}

func (r *replay) send(method, target string, body []byte) exchange {
	r.t.Helper()
	request, err := http.NewRequestWithContext(r.t.Context(), method, target, bytes.NewReader(body))
	if err != nil {
		r.t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+r.token)
	response, err := r.sim.HTTPClient().Do(request)
	if err != nil {
		r.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	got := exchange{Status: response.StatusCode, Headers: map[string]string{}}
	for name := range response.Header {
		got.Headers[name] = response.Header.Get(name)
	}
	data, err := io.ReadAll(response.Body)
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &got.ResponseBody)
	}
	if err != nil {
		r.t.Fatal(err)
	}
	return got
}

func address(id arm.ID) string { return management + id.String() + "?api-version=2024-01-01" }

// given creates a resource that the recording takes for granted.
func (r *replay) given(id arm.ID, body string) {
	r.t.Helper()
	got := r.send(http.MethodPut, address(id), []byte(body))
	if got.Status >= http.StatusBadRequest {
		r.t.Fatalf("cannot create %s: %d %v", id, got.Status, got.ResponseBody)
	}
	follow := append(got.pollingURLs(), address(id))[0]
	for range 2 {
		r.send(http.MethodGet, follow, nil)
	}
}

// creating starts a create that was under way when the recording began.
func (r *replay) creating(id arm.ID, body, recordedPoll string) {
	r.write(exchange{
		Method: http.MethodPut, URL: address(id), RequestBody: arm.JSON(body), Headers: map[string]string{"Azure-Asyncoperation": recordedPoll},
	})
}
