package soak

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const steps = 150

// chaos takes random steps. The seed fixes them, but not what the providers are doing when each comes.
func (s *soak) chaos() {
	moves := slices.Concat(
		slices.Repeat([]func() string{s.edit}, 10),
		slices.Repeat([]func() string{s.fault}, 10),
		slices.Repeat([]func() string{s.create}, 3),
		slices.Repeat([]func() string{s.delete}, 2),
		slices.Repeat([]func() string{s.kill}, 2),
	)
	for range steps {
		s.history = append(s.history, time.Now().UTC().Format("15:04:05.0 ")+pick(s.random, moves)())
		time.Sleep(time.Duration(s.random.IntN(500)) * time.Millisecond)
	}
	for _, remove := range s.faults {
		remove()
	}
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

func (s *soak) edit() string {
	i := pick(s.random, s.items)
	i.edit(s.random)
	s.apply(i)
	return fmt.Sprint("edit ", i, " ", i.chosen)
}

func (s *soak) create() string {
	added := s.add(s.random, pick(s.random, shapes))
	s.apply(added...)
	return fmt.Sprint("create ", added)
}

func (s *soak) delete() string {
	const fewest = 24
	if len(s.items) <= fewest {
		return s.create()
	}
	removed := s.remove(pick(s.random, s.items))
	for _, i := range removed {
		s.must(s.box.Client.Delete(s.t.Context(), i.manifest()))
	}
	if len(s.items) == 0 {
		s.create()
	}
	return fmt.Sprint("delete ", removed)
}

func (s *soak) kill() string {
	member := pick(s.random, shapes).member
	provider := s.running(member)
	provider.Kill()
	s.must(provider.Start(s.t.Context()))
	return "kill " + member
}

func (s *soak) fault() string {
	fault := pick(s.random, []simulator.Fault{
		{Status: http.StatusTooManyRequests, RetryAfter: time.Second},
		{Status: http.StatusInternalServerError},
		{Status: http.StatusServiceUnavailable, Writes: true},
		{Status: http.StatusGatewayTimeout, Writes: true, After: true},
		{Drop: true},
		{Drop: true, Writes: true, After: true},
		{Delay: 2 * time.Second, Writes: true, After: true},
		{FailOperation: true},
		{FailOperation: true, Method: http.MethodDelete},
		// Azure's refusals can quote what they were sent.
		{FailOperation: true, Method: http.MethodPut, PathRegexp: regexp.MustCompile(`/managedClusters/\w+$`), Message: "The secret " + s.planted + " was refused."},
	})
	fault.Times, fault.Probability, fault.Seed = 1+s.random.IntN(3), 0.5, s.random.Uint64()
	s.faults = append(s.faults, s.box.Azure.Inject(fault))
	return fmt.Sprintf("fault method=%q status=%d drop=%t delay=%s failed=%t after=%t, %d times",
		fault.Method, fault.Status, fault.Drop, fault.Delay, fault.FailOperation, fault.After, fault.Times)
}
