package budget

import (
	"maps"
	"sync"
	"time"
)

// holds are the pauses that belong to no subscription's limit: that of one busy
// resource, or of a host outside a subscription. The zero value is ready.
type holds struct {
	mu     sync.Mutex
	pauses map[holdKey]*PausedError
}

type holdKey struct {
	host, path, principal string
	class                 class
}

func (c *call) holdKey() holdKey {
	if c.subscription == "" {
		return holdKey{host: c.host, principal: c.principal, class: c.class}
	}
	return holdKey{host: c.host, path: c.path, class: c.class}
}

func (h *holds) add(key holdKey, pause *PausedError) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.pauses == nil {
		h.pauses = map[holdKey]*PausedError{}
	}
	maps.DeleteFunc(h.pauses, func(_ holdKey, old *PausedError) bool { return time.Now().After(old.Until) })
	if pause.outlasts(h.pauses[key]) {
		h.pauses[key] = pause
	}
}

// wait returns when nothing holds a call.
func (h *holds) wait(c *call) error {
	for {
		h.mu.Lock()
		pause := h.pauses[c.holdKey()]
		h.mu.Unlock()
		if pause == nil || !time.Now().Before(pause.Until) {
			return nil
		}
		if err := c.tell(pause); err != nil {
			return err
		}
		select {
		case <-time.After(time.Until(pause.Until)):
		case <-c.ctx.Done():
			return c.abandoned()
		}
	}
}
