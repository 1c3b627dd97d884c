package headroom

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyABurstGetsRoom(t *testing.T) {
	for name, c := range map[string]struct {
		gap       time.Duration
		megabytes []uint64
		want      string
	}{
		"a trickle":                     {2 * time.Second, []uint64{10}, ""},
		"a burst":                       {time.Millisecond, []uint64{10}, "300 100 released"},
		"a burst with a growing heap":   {time.Millisecond, []uint64{10, 50, 70, 125, 127}, "300 220 120 100 released"},
		"a burst with a heap past room": {time.Millisecond, []uint64{200}, ""},
	} {
		synctest.Test(t, func(t *testing.T) {
			var live uint64
			steps := make(chan string, 100)
			g := newGovernor(func() uint64 { return live << 20 }, func(percent int) int { steps <- fmt.Sprint(percent); return 0 }, func() { steps <- "released" })
			for _, live = range c.megabytes {
				for range 3 * burst {
					g.Operating()
					time.Sleep(c.gap)
				}
			}
			time.Sleep(calm)
			synctest.Wait()
			var got []string
			for range len(steps) {
				got = append(got, <-steps)
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		})
	}
}

func TestAUsersSettingStands(t *testing.T) {
	t.Setenv("GOGC", "50")
	g := New()
	if g.Operating(); g != nil {
		t.Error("there is a governor")
	}
}

func TestTheRuntimeTellsTheLiveHeap(t *testing.T) {
	if runtime.GC(); liveHeap() == 0 {
		t.Error("it is empty")
	}
}
