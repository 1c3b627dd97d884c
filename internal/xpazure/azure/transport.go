package azure

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
)

// readOnly refuses the methods that can only change something, and notes the
// API version of each read. POST stays: Azure lists keys with it.
// A plugin's own requests don't pass here, but it is only ever asked to read and to plan.
type readOnly struct {
	next     http.RoundTripper
	versions sync.Map // lower-case path to API version
}

func (t *readOnly) RoundTrip(req *http.Request) (*http.Response, error) {
	switch req.Method {
	case http.MethodGet:
		t.versions.LoadOrStore(strings.ToLower(strings.TrimLeft(req.URL.Path, "/")), req.URL.Query().Get("api-version"))
	case http.MethodPut, http.MethodPatch, http.MethodDelete:
		if req.Body != nil {
			_ = req.Body.Close()
		}
		return nil, fmt.Errorf("xpazure only reads, and does not send %s %s", req.Method, req.URL.Path)
	}
	resp, err := t.next.RoundTrip(req)
	if r, tolerant := req.Context().Value(refusalsKey{}).(*Refusals); tolerant && err == nil {
		r.pardon(req, resp)
	}
	return resp, err
}

// APIVersion returns the API version in which an ID was first read, or "".
func (a *Azure) APIVersion(id string) string {
	version, _ := a.base.versions.Load(strings.ToLower(strings.TrimLeft(id, "/")))
	text, _ := version.(string)
	return text
}
