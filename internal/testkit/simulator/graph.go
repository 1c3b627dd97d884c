package simulator

import (
	"cmp"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/graph"
)

// SetGraphLag makes Graph eventually consistent for the objects that clients create
// from now on. The zero Lag ends that, also for objects that are still missing.
func (s *Simulator) SetGraphLag(lag graph.Lag) { s.graph.SetLag(lag) }

// serveGraphCall serves a call with the headers that Graph puts on every reply.
func (s *Simulator) serveGraphCall(x *exchange) *arm.Reply {
	x.header.Set("request-id", x.call.RequestID)
	x.header.Set("client-request-id", cmp.Or(x.request.Header.Get("client-request-id"), x.call.RequestID))
	return s.serveCall(x, s.serveGraph)
}

func (s *Simulator) serveGraph(x *exchange) *arm.Reply {
	effects := x.fault.effects(x)
	if err := cmp.Or(graph.Authenticate(x.cloud.Graph, x.caller, x.unauthenticated), effects.Fail); err != nil {
		return x.refuse(err)
	}
	reply, err := s.graph.Serve(graph.Request{
		Method: x.call.Method, Host: x.call.Host, Path: x.call.Path, Query: x.request.URL.Query(),
		ContentType: x.request.Header.Get("Content-Type"), Body: x.body, Caller: x.caller, Ignore: effects.Ignore,
	})
	if err != nil {
		return x.refuse(err)
	}
	return reply
}
