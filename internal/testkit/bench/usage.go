package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// tick is the unit of CPU time in /proc, on every platform that Go supports.
const tick = 10 * time.Millisecond

// usage is what the kernel has charged to one process.
type usage struct {
	// cpu is user and system time. Waiting for a busy core adds nothing.
	cpu time.Duration
	// memory is the resident anonymous bytes, without the binary's own pages.
	memory int64
}

func usageOf(pid int) (usage, error) {
	stat, statErr := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	status, statusErr := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err := errors.Join(statErr, statusErr); err != nil {
		return usage{}, fmt.Errorf("cannot measure process %d, which must be running on Linux: %w", pid, err)
	}
	return parseUsage(stat, status)
}

func parseUsage(stat, status []byte) (usage, error) {
	// The program's name may hold anything. The state, field 3 in proc(5), follows it.
	const utime, stime = 14 - 3, 15 - 3
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	_, anonymous, found := strings.Cut(string(status), "RssAnon:")
	if !found || len(fields) <= stime {
		return usage{}, errors.New("/proc shows no CPU time or no anonymous memory")
	}
	var kilobytes int64
	_, memoryErr := fmt.Sscan(anonymous, &kilobytes)
	user, userErr := strconv.Atoi(fields[utime])
	system, systemErr := strconv.Atoi(fields[stime])
	return usage{cpu: time.Duration(user+system) * tick, memory: kilobytes << 10}, errors.Join(memoryErr, userErr, systemErr)
}

// during returns the CPU time that a process uses while work runs, and the most
// memory that it was seen to hold.
func during(pid int, work func() error) (usage, error) {
	first, err := usageOf(pid)
	if err != nil {
		return usage{}, err
	}
	done := make(chan error, 1)
	go func() { done <- work() }()
	for peak := first.memory; ; {
		var ended bool
		select {
		case err = <-done:
			ended = true
		case <-time.After(250 * time.Millisecond):
		}
		now, usageErr := usageOf(pid)
		if peak = max(peak, now.memory); ended || usageErr != nil {
			return usage{cpu: now.cpu - first.cpu, memory: peak}, errors.Join(err, usageErr)
		}
	}
}

// settled returns a process's usage once it has come to rest. A provider goes on
// starting after it says that it is ready.
func settled(ctx context.Context, pid int) (usage, error) {
	for range 60 {
		used, err := during(pid, func() error { return sleep(ctx, 5*time.Second) })
		if err != nil {
			return usage{}, err
		}
		if used.cpu <= 5*tick {
			return usageOf(pid)
		}
	}
	return usage{}, errors.New("the provider is still busy after five minutes with nothing to do")
}

func loadAverage() string {
	text, _ := os.ReadFile("/proc/loadavg") // The figures stand without it.
	lastMinute, _, _ := strings.Cut(string(text), " ")
	return lastMinute
}

// duringEach is during for several processes, by their IDs.
func duringEach(used map[int]*usage, work func() error) error {
	for pid, u := range used {
		inner := work
		work = func() (err error) {
			*u, err = during(pid, inner)
			return err
		}
	}
	return work()
}
