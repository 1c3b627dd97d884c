// Package headroom lets the heap grow during a burst of operations. Each leaves some
// megabytes of garbage, and at Go's default the collector takes a quarter of the CPU.
package headroom

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// usual and most are values of GOGC. A burst may leave up to room bytes of garbage, or what usual allows.
	usual, most = 100, 300
	room        = 160 << 20
	// step keeps the setting from changing with every cycle.
	step = 10
	// A burst begins once the operations are burst ahead of one a second, and ends after calm without that.
	burst = 10
	calm  = 5 * time.Second
)

// A Governor is safe for concurrent use. A nil one does nothing.
type Governor struct {
	live    func() uint64
	set     func(percent int) int
	release func()

	mu      sync.Mutex
	pace    *rate.Limiter
	percent int
	ending  *time.Timer
}

// New returns the governor of this process, or nil if its user has set GOGC. GOMEMLIMIT holds either way.
func New() *Governor {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	return newGovernor(liveHeap, debug.SetGCPercent, debug.FreeOSMemory)
}

func newGovernor(live func() uint64, set func(int) int, release func()) *Governor {
	return &Governor{live: live, set: set, release: release, pace: rate.NewLimiter(1, burst), percent: usual}
}

// Operating takes note that an operation begins.
func (g *Governor) Operating() {
	if g == nil || g.pace.Allow() {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.change(max(int(min(100*room/max(g.live(), 1), most))/step*step, usual))
	if g.ending == nil {
		g.ending = time.AfterFunc(calm, g.end)
	}
	g.ending.Reset(calm)
}

func (g *Governor) end() {
	g.mu.Lock()
	changed := g.change(usual)
	g.mu.Unlock()
	if changed {
		g.release()
	}
}

// change spares the runtime a setting that it has, as each stops the world.
func (g *Governor) change(percent int) (changed bool) {
	if changed = percent != g.percent; changed {
		g.percent = percent
		g.set(percent)
	}
	return changed
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
