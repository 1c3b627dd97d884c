package graph

import "time"

// A Lag is how long Graph's replicas take to learn of a new object. A replica that doesn't
// know it answers 404, leaves it out of lists and refuses references to it. The zero Lag is none.
type Lag struct {
	// Missing is how long after its create no call finds the object.
	Missing time.Duration
	// Flapping is how long after that every second call finds it, starting with the first.
	Flapping time.Duration
}

// SetLag sets the lag of the objects that are created from now on, and of those
// that were created under a lag. So the zero Lag makes all objects appear at once.
func (s *Service) SetLag(lag Lag) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, d := range s.directories {
		for _, o := range d.everything() {
			if time.Since(o.lagsSince) >= s.lag.Missing+s.lag.Flapping {
				o.lagsSince = time.Time{}
			}
		}
	}
	s.lag = lag
}

// visible tells whether an object exists, and the replica that answers this call knows it.
func (c *call) visible(o *object) bool {
	if o == nil || c.outsider || o.lagsSince.IsZero() {
		return o != nil
	}
	if known, asked := c.replicated[o]; asked {
		return known
	}
	age, lag := time.Since(o.lagsSince), c.service.lag
	known := age >= lag.Missing
	if known && age < lag.Missing+lag.Flapping {
		o.looks++
		known = o.looks%2 == 1
	}
	if c.replicated == nil {
		c.replicated = map[*object]bool{}
	}
	c.replicated[o] = known
	return known
}
