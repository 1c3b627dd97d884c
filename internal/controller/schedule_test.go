package controller

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/failure"
)

func TestPollsSpreadOverTheIntervalAndKeepTheirMoment(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const interval, objects = 10 * time.Minute, 2000
		var perMinute [10]int
		for i := range objects {
			var s schedule
			s.poll(types.UID("0b5a7c1e-"+strconv.Itoa(i)+"-4c1d"), interval)
			perMinute[(time.Until(s.due)-1)/time.Minute]++
		}
		for minute, n := range perMinute {
			if n < objects/20 || n > objects/5 {
				t.Errorf("minute %d has %d of %d polls", minute, n, objects)
			}
		}

		var before, restarted schedule
		before.poll("a", interval)
		time.Sleep(time.Until(before.due) + time.Second)
		if restarted.poll("a", interval); restarted.due.Sub(before.due) != interval {
			t.Errorf("the next poll is %s after the last, want %s", restarted.due.Sub(before.due), interval)
		}
	})
}

func TestRetriesBackOffToACap(t *testing.T) {
	own := &providerconfig.ReconciliationPolicy{ExponentialFailureRateLimiter: &providerconfig.ExponentialFailureRateLimiter{
		BaseDelay: &metav1.Duration{Duration: 5 * time.Second}, MaxDelay: &metav1.Duration{Duration: time.Hour},
	}}
	for name, c := range map[string]struct {
		reason      failure.Reason
		policy      *providerconfig.ReconciliationPolicy
		pause       time.Duration
		first, last time.Duration
	}{
		"a refusal":                  {reason: failure.AzureRefused, first: time.Second, last: time.Minute},
		"a wait for another object":  {reason: failure.ReferenceUnresolved, first: time.Second, last: 10 * time.Second},
		"the configuration's policy": {reason: failure.AzureRefused, policy: own, first: 5 * time.Second, last: time.Hour},
		"Azure's own pause":          {reason: failure.Throttled, pause: 5 * time.Minute, first: 5 * time.Minute, last: 5 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s, f := schedule{policy: c.policy}, &failure.Error{Reason: c.reason, NotBefore: time.Now().Add(c.pause)}
				if s.retry(f); time.Until(s.due) < c.first || time.Until(s.due) > c.first*11/10 {
					t.Errorf("the first pause is %s, want about %s", time.Until(s.due), c.first)
				}
				for range 100 {
					s.retry(f)
				}
				if time.Until(s.due) != c.last {
					t.Errorf("the last pause is %s, want %s", time.Until(s.due), c.last)
				}
			})
		})
	}
}
