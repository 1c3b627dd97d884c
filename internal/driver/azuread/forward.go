package azuread

import (
	"context"
	"encoding/json"
	"net/http"
	"path"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/providerazure/provider-azure/internal/azure/armerror"
	"github.com/providerazure/provider-azure/internal/model/failure"
)

const (
	// A read of an object that is not yet lagFor old is repeated for lagPatience while Graph answers 404.
	lagFor, lagPatience, lagPause = time.Minute, 20 * time.Second, time.Second
	// relayed starts the code of an error that the relay has worded. The failure's reason follows it.
	relayed = "Relayed."
)

// A forwarder sends a plugin's requests on. It makes up for two habits that would leave objects behind that nobody knows of:
// the plugin repeats a create that got no clear answer, and forgets a new object's ID if its first read misses.
type forwarder struct {
	graph graph
	// host is Graph's.
	host string
	// recent has the lower-case IDs of the objects that Graph has just made.
	recent *cache.Expiring
}

func (f *forwarder) forward(ctx context.Context, req *http.Request, body []byte) reply {
	target := *req.URL
	target.Scheme, target.Host = "https", req.Host
	header := req.Header.Clone()
	for _, name := range []string{"Authorization", "Accept-Encoding", "Connection"} {
		header.Del(name)
	}
	send := f.graph.send
	switch target.Hostname() {
	case f.host:
	case metadataHost:
		target.Host, send = f.graph.access.Identity.Spec.MetadataHost, f.graph.exchange
	default:
		return refusal(failure.New(failure.ReconcileError, "the plugin may not call %s", req.Host))
	}
	id := strings.ToLower(path.Base(target.Path))
	if req.Method == http.MethodDelete {
		f.recent.Delete(id)
	}
	for end := time.Now().Add(lagPatience); ; {
		got, err := send(ctx, req.Method, target.String(), header, body)
		if err != nil {
			return refusal(failure.From(err))
		}
		if req.Method == http.MethodPost {
			return f.afterPost(got)
		}
		if _, isNew := f.recent.Get(id); !isNew || got.status != http.StatusNotFound || req.Method != http.MethodGet || time.Now().After(end) {
			return got
		}
		select {
		case <-time.After(lagPause):
		case <-ctx.Done():
			return got
		}
	}
}

func (f *forwarder) afterPost(got reply) reply {
	if got.status >= http.StatusInternalServerError || got.status == http.StatusRequestTimeout {
		return refusal(armerror.FromReply(got.status, got.header, got.body).Explain())
	}
	var made struct{ ID string }
	if got.status == http.StatusCreated && json.Unmarshal(got.body, &made) == nil && made.ID != "" {
		f.recent.Set(strings.ToLower(made.ID), nil, lagFor)
	}
	return got
}

// refusal tells the plugin of a failure, with a status that it does not retry. Only a 5xx leaves a create's outcome in doubt.
func refusal(e *failure.Error) reply {
	status := http.StatusTeapot
	if e.Reason == failure.AzureUnavailable {
		status = http.StatusNotImplemented
	}
	body, _ := json.Marshal(map[string]map[string]string{"error": {"code": relayed + string(e.Reason), "message": e.Message}}) // It holds only texts.
	return reply{status: status, header: http.Header{"Content-Type": {"application/json"}}, body: body}
}
