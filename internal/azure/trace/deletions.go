package trace

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Deletions keeps a call from making again what another call deletes meanwhile. Many children are
// written by reading their parent and putting it back, and to Azure that is a create once the
// parent has gone. The zero value is ready, and is safe for concurrent use.
type Deletions struct {
	mu sync.Mutex
	// known has, for each running call, the deletions that have been under way during it.
	known map[*Trace][]*removal
}

type removal struct {
	by *Trace
	// address is a host and a path, as the items of two vaults can have one path.
	address string
}

// Join guards a call until it leaves. Its own deletions are under way for as long.
func (d *Deletions) Join(t *Trace) (leave func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var running []*removal
	for other, theirs := range d.known {
		running = append(running, slices.DeleteFunc(slices.Clone(theirs), func(r *removal) bool { return r.by != other })...)
	}
	if d.known == nil {
		d.known = map[*Trace][]*removal{}
	}
	d.known[t], t.deletions = running, d
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.known, t)
	}
}

// A guarded transport carries one call's requests.
type guarded struct {
	next http.RoundTripper
	t    *Trace
}

func (g guarded) RoundTrip(req *http.Request) (*http.Response, error) {
	switch d := g.t.deletions; {
	case d != nil && req.Method == http.MethodDelete:
		r := d.announce(g.t, req.URL.Host+req.URL.Path)
		resp, err := g.next.RoundTrip(req)
		if err == nil && resp.StatusCode >= http.StatusBadRequest {
			d.withdraw(r)
		}
		return resp, err
	case d != nil && req.Method == http.MethodPut && d.forbids(g.t, req.URL.Host+req.URL.Path):
		const refusal = `{"error": {"code": "BeingDeleted", "message": "The write was not sent, as it could make again a resource that is being deleted."}}`
		return &http.Response{
			StatusCode: http.StatusPreconditionFailed, Request: req, ContentLength: int64(len(refusal)),
			Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(refusal)),
		}, nil
	}
	return g.next.RoundTrip(req)
}

func (d *Deletions) announce(t *Trace, address string) *removal {
	d.mu.Lock()
	defer d.mu.Unlock()
	r := &removal{by: t, address: address}
	for call, known := range d.known {
		d.known[call] = append(known, r)
	}
	return r
}

func (d *Deletions) withdraw(r *removal) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for call, known := range d.known {
		d.known[call] = slices.DeleteFunc(known, func(other *removal) bool { return other == r })
	}
}

func (d *Deletions) forbids(t *Trace, address string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.ContainsFunc(d.known[t], func(r *removal) bool { return r.by != t && samePath(r.address, address) })
}
