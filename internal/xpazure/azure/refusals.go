package azure

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
)

// Refusals notes whether Azure has refused to list a resource's secrets, as it does to a Reader.
type Refusals struct{ met atomic.Bool }

type refusalsKey struct{}

// Tolerating returns a context in which each such refusal is answered with an empty listing. Most of
// azurerm's reads would end at it, although all the rest is there to see. What then seems empty may not be.
func Tolerating(ctx context.Context) (context.Context, *Refusals) {
	r := &Refusals{}
	return context.WithValue(ctx, refusalsKey{}, r), r
}

// Any reports whether a listing was refused. A nil Refusals has met none.
func (r *Refusals) Any() bool { return r != nil && r.met.Load() }

func (r *Refusals) pardon(req *http.Request, resp *http.Response) {
	// Sign-ins are posted too.
	ofResource := strings.HasPrefix(strings.ToLower(strings.TrimLeft(req.URL.Path, "/")), "subscriptions/")
	if req.Method != http.MethodPost || resp.StatusCode != http.StatusForbidden || !ofResource {
		return
	}
	r.met.Store(true)
	_ = resp.Body.Close() // Nothing of it is needed.
	const empty = "{}"
	resp.StatusCode, resp.Status, resp.Header = http.StatusOK, "200 OK", http.Header{"Content-Type": {"application/json"}}
	resp.Body, resp.ContentLength = io.NopCloser(strings.NewReader(empty)), int64(len(empty))
}
