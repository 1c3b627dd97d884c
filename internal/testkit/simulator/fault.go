package simulator

import (
	"cmp"
	"math/rand/v2"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/cloud"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/entra"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/graph"
)

// A Fault disturbs the calls that match all of its non-zero conditions. Of
// several faults that match a call, only the one injected first applies.
type Fault struct {
	// Method is the HTTP method to match.
	Method string
	// Host, Path and Query are substrings to match, in any letter case.
	Host, Path, Query string
	// PathRegexp must match the path.
	PathRegexp *regexp.Regexp
	// Principal is the client ID to match.
	Principal string
	// Writes matches only calls for which IsWrite holds.
	Writes bool
	// Login matches token requests instead of calls.
	Login bool
	// Times is how often the fault applies. Zero means until it is removed.
	Times int
	// Probability is the share of matching calls that it applies to, drawn from Seed. Zero means all.
	Probability float64
	Seed        uint64

	// Status replies with an error. Code and Message default to what Azure would say.
	Status        int
	Code, Message string
	RetryAfter    time.Duration
	// Delay makes the call wait that long, and Hold until the fault is removed.
	// A call whose client gives up meanwhile goes no further.
	Delay time.Duration
	Hold  bool
	// Drop closes the connection without a reply.
	Drop bool
	// After lets the call take effect before Status, Delay, Hold and Drop do.
	After bool

	// FailOperation ends a write's long operation with Status, Code and
	// Message. A write that Azure answers at once is refused with them.
	FailOperation bool
	// HoldOperation keeps a write's long operation running until the fault is removed.
	HoldOperation bool
	// IgnoreProperty accepts a write but disregards this dotted path of its
	// body, such as "properties.accessTier" or "tags.team".
	IgnoreProperty string
}

// Inject adds a fault. Calling remove ends it and releases all that it holds; it may be called more than once.
func (s *Simulator) Inject(f Fault) (remove func()) {
	active := &activeFault{Fault: f, random: rand.New(rand.NewPCG(f.Seed, 0)), removed: make(chan struct{})}
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	s.faults.list = append(s.faults.list, active)
	return sync.OnceFunc(func() {
		s.faults.mu.Lock()
		defer s.faults.mu.Unlock()
		s.faults.list = slices.DeleteFunc(s.faults.list, func(other *activeFault) bool { return other == active })
		close(active.removed)
	})
}

type activeFault struct {
	Fault
	random  *rand.Rand
	applied int
	removed chan struct{}
}

type faultList struct {
	mu   sync.Mutex
	list []*activeFault
}

var noFault = &activeFault{}

// draw returns the fault that applies to a request, or one without effects.
func (l *faultList) draw(c *Call, login bool) *activeFault {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range l.list {
		if f.Login == login && f.matches(c) && (f.Times == 0 || f.applied < f.Times) && (f.Probability == 0 || f.random.Float64() < f.Probability) {
			f.applied++
			return f
		}
	}
	return noFault
}

func (f *activeFault) matches(c *Call) bool {
	contains := func(s, part string) bool { return strings.Contains(strings.ToLower(s), strings.ToLower(part)) }
	writesOnly := f.Writes || f.FailOperation || f.HoldOperation || f.IgnoreProperty != ""
	return (f.Method == "" || strings.EqualFold(f.Method, c.Method)) &&
		(f.Principal == "" || strings.EqualFold(f.Principal, c.Principal)) &&
		(f.PathRegexp == nil || f.PathRegexp.MatchString(c.Path)) &&
		(!writesOnly || c.IsWrite()) &&
		contains(c.Host, f.Host) && contains(c.Path, f.Path) && contains(c.Query, f.Query)
}

// refusal is the fault's error, in Azure's usual words where the fault gives none.
func (f *activeFault) refusal(x *exchange) *arm.Error {
	err := &arm.Error{Status: cmp.Or(f.Status, http.StatusBadRequest), Message: "The simulator injected this fault."}
	switch f.Status {
	case http.StatusForbidden:
		err = entra.Forbidden(x.caller, x.call.Method, arm.ParseID(x.call.Path))
	case 0:
		err.Code = "InternalOperationError"
	default:
		err.Code = strings.ReplaceAll(http.StatusText(f.Status), " ", "")
	}
	if x.service == cloud.Graph {
		err = cmp.Or(graph.UsualError(err.Status, path.Base(x.call.Path)), err)
	}
	err.Code, err.Message, err.RetryAfter = cmp.Or(f.Code, err.Code), cmp.Or(f.Message, err.Message), f.RetryAfter
	return err
}

func (f *activeFault) effects(x *exchange) arm.Effects {
	var e arm.Effects
	if f.FailOperation {
		e.Fail = f.refusal(x)
	}
	if f.HoldOperation {
		e.Hold = f.removed
	}
	if f.IgnoreProperty != "" {
		e.Ignore = []string{f.IgnoreProperty}
	}
	return e
}
