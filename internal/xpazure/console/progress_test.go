package console

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressInALog(t *testing.T) {
	for reason, tc := range map[string]struct {
		step time.Duration
		want string
	}{
		"quick work prints nothing":         {3 * time.Second, ""},
		"long work prints each ten seconds": {7 * time.Second, "Checking: 1 of 3 (10s)\nChecking: 2 of 3 (20s)\n"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			p := StartProgress(&out, "Checking")
			p.Expect(1)
			p.Expect(2)
			for range 3 {
				time.Sleep(tc.step)
				p.Step()
			}
			p.Stop()
			p.Stop()
			time.Sleep(time.Minute) // Nothing follows a stop.
			if out.String() != tc.want {
				t.Errorf("%s: got %q, want %q", reason, out.String(), tc.want)
			}
		})
	}
}
