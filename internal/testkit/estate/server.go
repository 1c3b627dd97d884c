package estate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A Server answers for an estate, byte for byte as it was recorded, and leaves
// the rest to a simulator's rules. It is safe for concurrent use.
type Server struct {
	estate *Estate
	// replies are keyed by method and lower-case path.
	replies map[string]json.RawMessage

	mu      sync.Mutex
	lacking map[string]bool
}

// NewServer returns a Server, whose Intercept belongs in a simulator's options.
func NewServer(e *Estate) *Server {
	s := &Server{estate: e, replies: map[string]json.RawMessage{}, lacking: map[string]bool{}}
	for _, r := range e.Resources {
		id := arm.ParseID(r.ID)
		s.replies[http.MethodGet+id.Key()] = r.Read
		// An API's current revision has a second ID.
		var api struct{ Properties struct{ APIRevision string } }
		if json.Unmarshal(r.Read, &api) == nil && api.Properties.APIRevision != "" {
			s.replies[http.MethodGet+id.Key()+";rev="+strings.ToLower(api.Properties.APIRevision)] = r.Read
		}
		for action, reply := range r.Actions {
			s.replies[http.MethodPost+id.Child(action).Key()] = reply
		}
	}
	return s
}

// Furnish gives the simulator the estate's resources, so that its rules can supply their
// defaults. It returns credentials for the subscription, which is in the public cloud.
func (s *Server) Furnish(sim *simulator.Simulator) (simulator.Credentials, error) {
	// The recordings name their tenant like their subscription.
	credentials := sim.AddPrincipal(simulator.Principal{TenantID: s.estate.Subscription, Subscriptions: []string{s.estate.Subscription}})
	depth := func(r *Resource) int { return strings.Count(r.ID, "/") }
	var seeds []simulator.Seed
	groups := map[string]bool{}
	for _, r := range slices.SortedStableFunc(slices.Values(s.estate.Resources), func(a, b *Resource) int { return cmp.Compare(depth(a), depth(b)) }) {
		var body arm.Object
		if err := json.Unmarshal(r.Read, &body); err != nil {
			return credentials, fmt.Errorf("%s has no body for %s: %w", r.Recording, r.ID, err)
		}
		group := arm.ParseID(r.ID).GroupID()
		if !groups[group.Key()] && group.Group != "" && group.Key() != strings.ToLower(r.ID) {
			unrecorded := arm.Object{"location": "westus2"}
			seeds = append(seeds, simulator.Seed{ID: group.String(), Body: unrecorded, Requests: []arm.Object{unrecorded}})
		}
		groups[group.Key()] = true
		seeds = append(seeds, simulator.Seed{ID: r.ID, Body: body, Requests: []arm.Object{body, r.Written}})
	}
	sim.Plant(seeds...)
	return credentials, nil
}

// Intercept is for simulator.Options.
func (s *Server) Intercept(q *arm.Request, rules arm.Handler) *arm.Reply {
	if body, recorded := s.replies[q.Method+q.ID.Key()]; recorded {
		return &arm.Reply{Status: http.StatusOK, Header: http.Header{"Content-Type": {"application/json; charset=utf-8"}}, Body: body}
	}
	reply := rules(q)
	if q.Method != http.MethodGet || q.ID.Name != "" || !s.relist(reply) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.lacking[q.ID.Key()] = true
	}
	return reply
}

// relist puts the recorded bodies into a listing, and reports whether it has any.
func (s *Server) relist(reply *arm.Reply) (recorded bool) {
	var page struct {
		Value    []json.RawMessage `json:"value"`
		NextLink string            `json:"nextLink,omitempty"`
	}
	if json.Unmarshal(reply.Body, &page) != nil {
		return false
	}
	for i, item := range page.Value {
		var listed struct{ ID string }
		if json.Unmarshal(item, &listed) != nil {
			continue
		}
		if body, ok := s.replies[http.MethodGet+arm.ParseID(listed.ID).Key()]; ok {
			page.Value[i], recorded = body, true
		}
	}
	if recorded {
		reply.Body = arm.OK(page).Body
	}
	return recorded
}

// TakeLacking returns the paths that the rules have had to answer since its last call, in lower case.
func (s *Server) TakeLacking() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer clear(s.lacking)
	return slices.Sorted(maps.Keys(s.lacking))
}
