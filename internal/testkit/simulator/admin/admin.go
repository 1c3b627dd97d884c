// Package admin offers a simulator's call log, faults and resources over HTTP.
package admin

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"path"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const maxBody = 4 << 20

var errNotFound = errors.New("not found")

type api struct {
	sim *simulator.Simulator

	mu        sync.Mutex
	faults    map[string]func()
	lastFault int
}

// Handler serves the admin API. It has no authentication, so it answers only
// requests that name a loopback host and don't come from another site's page.
func Handler(sim *simulator.Simulator) http.Handler {
	a := &api{sim: sim, faults: map[string]func(){}}
	mux := http.NewServeMux()
	for pattern, serve := range map[string]func(*http.Request) (any, error){
		"GET /calls":                show(sim.Calls),
		"DELETE /calls":             a.resetCalls,
		"GET /counts":               show(sim.Counts),
		"POST /faults":              a.inject,
		"DELETE /faults/{id}":       a.removeFault,
		"PUT /data-plane":           a.switchDataPlane,
		"GET /resources":            show(sim.IDs),
		"GET /resources/{id...}":    a.get,
		"PUT /resources/{id...}":    a.put,
		"PATCH /resources/{id...}":  a.patch,
		"POST /resources/{id...}":   a.post,
		"DELETE /resources/{id...}": a.delete,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			r.Body = http.MaxBytesReader(w, r.Body, maxBody)
			result, err := serve(r)
			respond(w, result, err)
		})
	}
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if host, _, _ := net.SplitHostPort(r.Host); host != "localhost" && !net.ParseIP(host).IsLoopback() {
			http.Error(w, "The admin API answers only at a loopback address.", http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	}))
}

func respond(w http.ResponseWriter, result any, err error) {
	switch {
	case errors.Is(err, errNotFound):
		http.Error(w, err.Error(), http.StatusNotFound)
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	case result == nil:
		w.WriteHeader(http.StatusNoContent)
	default:
		w.Header().Set("Content-Type", "application/json")
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		_ = encoder.Encode(result) // A client that has left needs no reply.
	}
}

func decode(r *http.Request, into any) error {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("cannot read the request's JSON: %w", err)
	}
	return nil
}

func show[T any](value func() T) func(*http.Request) (any, error) {
	return func(*http.Request) (any, error) { return value(), nil }
}

func (a *api) resetCalls(*http.Request) (any, error) {
	a.sim.ResetCalls()
	return nil, nil
}

// A duration is written like "1.5s".
type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = duration(parsed)
	return err
}

func (a *api) inject(r *http.Request) (any, error) {
	var f struct {
		simulator.Fault
		PathRegexp        *regexp.Regexp
		Delay, RetryAfter duration
	}
	if err := decode(r, &f); err != nil {
		return nil, err
	}
	if f.Status != 0 && (f.Status < 400 || f.Status > 599) {
		return nil, fmt.Errorf("cannot inject status %d: it must be from 400 to 599", f.Status)
	}
	f.Fault.PathRegexp, f.Fault.Delay, f.Fault.RetryAfter = f.PathRegexp, time.Duration(f.Delay), time.Duration(f.RetryAfter)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lastFault++
	id := strconv.Itoa(a.lastFault)
	a.faults[id] = a.sim.Inject(f.Fault)
	return map[string]string{"id": id}, nil
}

func (a *api) removeFault(r *http.Request) (any, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	id := r.PathValue("id")
	remove := a.faults[id]
	if remove == nil {
		return nil, fmt.Errorf("fault %s: %w", id, errNotFound)
	}
	remove()
	delete(a.faults, id)
	return nil, nil
}

func (a *api) switchDataPlane(r *http.Request) (any, error) {
	var state struct{ Reachable bool }
	if err := decode(r, &state); err != nil {
		return nil, err
	}
	a.sim.SetDataPlaneReachable(state.Reachable)
	return nil, nil
}

func (a *api) get(r *http.Request) (any, error) {
	body, found := a.sim.Get(r.PathValue("id"))
	if !found {
		return nil, fmt.Errorf("/%s: %w", r.PathValue("id"), errNotFound)
	}
	return body, nil
}

func (a *api) put(r *http.Request) (any, error) {
	var body map[string]any
	if err := decode(r, &body); err != nil {
		return nil, err
	}
	if err := a.sim.Put(r.PathValue("id"), body); err != nil {
		return nil, err
	}
	return a.get(r)
}

func (a *api) patch(r *http.Request) (any, error) {
	changes := arm.Object{}
	if err := decode(r, &changes); err != nil {
		return nil, err
	}
	if err := a.sim.Mutate(r.PathValue("id"), func(body map[string]any) {
		merged := changes.Clone()
		merged.Fill(body)
		maps.Copy(body, merged)
	}); err != nil {
		return nil, fmt.Errorf("%w: %w", errNotFound, err)
	}
	return a.get(r)
}

func (a *api) post(r *http.Request) (any, error) {
	var body map[string]any
	if r.ContentLength != 0 {
		if err := decode(r, &body); err != nil {
			return nil, err
		}
	}
	id, action := path.Split(r.PathValue("id"))
	return a.sim.Post(id, action, body)
}

func (a *api) delete(r *http.Request) (any, error) {
	if !a.sim.Delete(r.PathValue("id")) {
		return nil, fmt.Errorf("/%s: %w", r.PathValue("id"), errNotFound)
	}
	return nil, nil
}
