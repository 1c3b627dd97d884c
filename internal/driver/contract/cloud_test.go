package contract

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// A widget is the one resource of the cloud. No reply has its password, and no request its purge.
type widget struct {
	Name     string
	Size     *int64
	Enabled  bool
	Password *string
	Tags     map[string]string
	Serial   string
	Network  *network
	Rules    []rule
}

type network struct{ Mode, Address string }

type rule struct {
	Port   int64
	Active bool
	Label  string
}

// hangUp stands for a status. The cloud does what it was asked, and does not answer.
const hangUp = -1

type cloud struct {
	*httptest.Server

	mu      sync.Mutex
	widgets map[string]widget
	// failing has the status for all requests of a method.
	failing map[string]int
	writes  []string
}

func startCloud(t *testing.T) *cloud {
	c := &cloud{widgets: map[string]widget{}, failing: map[string]int{}}
	c.Server = httptest.NewServer(c)
	t.Cleanup(c.Close)
	return c
}

func (c *cloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r.Method != http.MethodGet {
		c.writes = append(c.writes, r.Method)
	}
	held, exists := c.widgets[r.URL.Path]
	switch status := c.failing[r.Method]; {
	case status > 0:
		http.Error(w, `{"error": {"code": "Refused", "message": "not today"}}`, status)
		return
	case r.Method == http.MethodPut:
		var sent widget
		_ = json.NewDecoder(r.Body).Decode(&sent)
		sent.Serial = "serial-" + sent.Name
		if sent.Network != nil {
			sent.Network.Address = "10.0.0.1"
		}
		for i := range sent.Rules {
			sent.Rules[i].Label = fmt.Sprint("port-", sent.Rules[i].Port)
		}
		c.widgets[r.URL.Path], held = sent, sent
	case !exists:
		http.Error(w, `{"error": {"code": "NotFound"}}`, http.StatusNotFound)
		return
	case r.Method == http.MethodDelete:
		delete(c.widgets, r.URL.Path)
	}
	if c.failing[r.Method] == hangUp {
		panic(http.ErrAbortHandler)
	}
	held.Password = nil
	_ = json.NewEncoder(w).Encode(held)
}

func (c *cloud) fail(method string, status int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.failing[method] = status
}

func (c *cloud) put(w widget) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.widgets[idOf(w.Name)] = w
}

func (c *cloud) get(name string) (widget, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	w, ok := c.widgets[idOf(name)]
	return w, ok
}

// written lists the methods of the requests that were not reads.
func (c *cloud) written() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.writes)
}

func idOf(name string) string { return "/widgets/" + name }

// An api is the cloud's client, which both forms of the resource share.
type api struct {
	endpoint  string
	transport http.RoundTripper
}

// send returns nil for a widget that is missing.
func (a api) send(ctx context.Context, method, id string, w *widget) (*widget, error) {
	var body io.Reader
	if w != nil {
		text, _ := json.Marshal(w)
		body = bytes.NewReader(text)
	}
	req, err := http.NewRequestWithContext(ctx, method, a.endpoint+id, body)
	if err != nil {
		return nil, err
	}
	resp, err := a.transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	var reply widget
	switch resp.StatusCode {
	case http.StatusOK:
		return &reply, json.NewDecoder(resp.Body).Decode(&reply)
	case http.StatusNotFound:
		return nil, nil
	}
	text, _ := io.ReadAll(resp.Body)
	return nil, fmt.Errorf("unexpected status %d: %s", resp.StatusCode, text)
}

// weakPassword passes validation, and is then refused by an error that quotes it.
const weakPassword = `pass"word-123`

func (a api) put(ctx context.Context, w widget) error {
	if w.Password != nil && *w.Password == weakPassword {
		return fmt.Errorf("%q is too weak, as is any like %s", weakPassword, weakPassword)
	}
	_, err := a.send(ctx, http.MethodPut, idOf(w.Name), &w)
	return err
}
