package console

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// Progress counts the steps of long work. It is safe for concurrent use.
type Progress struct {
	done, total atomic.Int64
	stop        func()
}

// StartProgress reports to out until Stop: on a terminal in one line that it
// takes back, elsewhere in a line every ten seconds. Quick work prints nothing.
func StartProgress(out io.Writer, doing string) *Progress {
	every, format, last := 10*time.Second, "%s: %d of %d (%s)\n", ""
	if isTerminal(out) {
		every, format, last = 500*time.Millisecond, "\r\x1b[K%s: %d of %d (%s)", "\r\x1b[K"
	}
	p := &Progress{}
	start, ticker, stopped := time.Now(), time.NewTicker(every), make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				fmt.Fprintf(out, format, doing, p.done.Load(), p.total.Load(), time.Since(start).Round(time.Second))
			case <-stopped:
				fmt.Fprint(out, last)
				return
			}
		}
	})
	p.stop = sync.OnceFunc(func() {
		close(stopped)
		reporter.Wait()
	})
	return p
}

// Expect adds steps to the total.
func (p *Progress) Expect(steps int) { p.total.Add(int64(steps)) }

// Step counts one step as done.
func (p *Progress) Step() { p.done.Add(1) }

// Stop returns once nothing more will be written.
func (p *Progress) Stop() { p.stop() }
