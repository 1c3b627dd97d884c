package sdk

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/providerazure/provider-azure/internal/model/configuration"
)

// names keeps configurations apart in azurerm's caches of homes and their
// keys, which are global and go by name. A name belongs to one
// configuration at a time, and is forgotten when it changes hands.
type names struct {
	mu     sync.Mutex
	claims map[string]*claim
	swept  time.Time
}

type claim struct {
	holder configuration.Ref
	users  int
	// idle is closed while there are no users.
	idle chan struct{}
	used time.Time
}

// hold waits until the name is the holder's. Take names in sorted order.
func (n *names) hold(ctx context.Context, name string, holder configuration.Ref, forget func(string)) (release func(), err error) {
	for {
		c, busy := n.take(name, holder, forget)
		if busy == nil {
			return func() {
				n.mu.Lock()
				defer n.mu.Unlock()
				if c.users--; c.users == 0 {
					close(c.idle)
				}
			}, nil
		}
		select {
		case <-busy:
		case <-ctx.Done():
			return nil, fmt.Errorf("another ProviderConfig is still working on %q: %w", name, context.Cause(ctx))
		}
	}
}

func (n *names) take(name string, holder configuration.Ref, forget func(string)) (c *claim, busy <-chan struct{}) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.claims == nil {
		n.claims = map[string]*claim{}
	}
	if time.Since(n.swept) > retention {
		maps.DeleteFunc(n.claims, func(_ string, c *claim) bool { return c.users == 0 && time.Since(c.used) > retention })
		n.swept = time.Now()
	}
	switch c = n.claims[name]; {
	case c != nil && c.holder != holder && c.users > 0:
		return nil, c.idle
	case c == nil || c.holder != holder:
		forget(name)
		c = &claim{holder: holder}
		n.claims[name] = c
	}
	if c.users == 0 {
		c.idle = make(chan struct{})
	}
	c.users++
	c.used = time.Now()
	return c, nil
}
