package controller

import (
	"hash/fnv"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/failure"
)

const (
	// firstRetry doubles up to lastRetry, unless the configuration says otherwise.
	firstRetry = time.Second
	lastRetry  = time.Minute
	// lastSoon and lastWait are the caps of a wait for Kubernetes, and for Azure.
	lastSoon = 10 * time.Second
	lastWait = 30 * time.Second
	jitter   = 0.1
	// minPoll bounds the poll interval that an annotation can ask for.
	minPoll = time.Second
)

// A schedule says when an object is next assessed.
type schedule struct {
	// due is zero while only a change of the object can make it so.
	due time.Time
	// changing says that something is asked for and not yet done. Such an object
	// goes before polls.
	changing bool
	// tries counts the assessments since the object was in order or edited.
	tries  int
	policy *providerconfig.ReconciliationPolicy
}

func (s *schedule) isDue() bool { return !s.due.IsZero() && !s.due.After(time.Now()) }

// now is for an object that has something new to ask.
func (s *schedule) now() { s.due, s.changing, s.tries = time.Now(), true, 0 }

// poll picks the object's own moment in the next interval, which is the same in
// every process. That spreads polls, after a restart too.
func (s *schedule) poll(uid types.UID, interval time.Duration) {
	hash := fnv.New64a()
	hash.Write([]byte(uid))
	phase := time.Duration(hash.Sum64() % uint64(interval))
	now := time.Now()
	s.due, s.changing, s.tries = now.Add(interval-(time.Duration(now.UnixNano())-phase)%interval), false, 0
}

// retry is for a failure that another try may get past.
func (s *schedule) retry(f *failure.Error) {
	first, last := firstRetry, lastRetry
	if s.policy != nil && s.policy.ExponentialFailureRateLimiter != nil {
		limiter := s.policy.ExponentialFailureRateLimiter
		if d := limiter.BaseDelay; d != nil && d.Duration > 0 {
			first = d.Duration
		}
		if d := limiter.MaxDelay; d != nil && d.Duration > 0 {
			last = d.Duration
		}
	}
	if f.Reason.Retry() == failure.Soon {
		last = min(last, lastSoon)
	}
	if s.backOff(first, last); s.due.Before(f.NotBefore) {
		s.due = f.NotBefore
	}
}

func (s *schedule) backOff(first, last time.Duration) {
	pause := first
	for i := 0; i < s.tries && pause < last; i++ {
		pause *= 2
	}
	s.tries++
	s.due = time.Now().Add(min(wait.Jitter(pause, jitter), last))
}
