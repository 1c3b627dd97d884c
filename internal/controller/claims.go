package controller

import (
	"maps"
	"slices"
	"sync"

	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// claims knows which objects of this process may write to each resource. It is
// safe for concurrent use.
type claims struct {
	// wake is told of an object whose rival has changed or gone.
	wake func(key)

	mu sync.Mutex
	// byResource has the claims to each resource, and byObject each object's resource.
	byResource map[string]*contest
	byObject   map[key]string
}

// A contest is the objects that want one resource.
type contest struct {
	// entries mostly has one, for which a map would take eight times the memory.
	entries []entry
	// waiting are those that gave way to another, and the parents that did.
	waiting []key
}

type entry struct {
	key   key
	claim ownership.Claim
}

// set replaces an object's claim. An empty one withdraws it.
func (c *claims) set(k key, claim ownership.Claim) {
	c.mu.Lock()
	woken := c.replace(k, claim)
	c.mu.Unlock()
	c.wakeAll(woken)
}

// enter gives an object the claim that it has gained, unless a rival prevails over
// the one that it held. Doing both at once keeps two objects from creating one resource.
func (c *claims) enter(k key, held, gained ownership.Claim) (rival ownership.Claim, outranked bool) {
	c.mu.Lock()
	var woken []key
	if rival, outranked = ownership.Prevailing(held, slices.Collect(maps.Values(c.others(k, held.Resource)))); !outranked {
		woken = c.replace(k, gained)
	} else if in := c.byResource[held.Resource]; !slices.Contains(in.waiting, k) {
		in.waiting = append(in.waiting, k)
		for _, other := range in.entries {
			if other.claim == rival && rival.Deleted {
				woken = append(woken, other.key) // It may be waiting for a successor.
			}
		}
	}
	c.mu.Unlock()
	c.wakeAll(woken)
	return rival, outranked
}

// resourceOf returns the resource that an object claims, or "".
func (c *claims) resourceOf(k key) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byObject[k]
}

// await has an object woken when a claim to one of the resources changes, or the resource does.
func (c *claims) await(k key, resources []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, resource := range resources {
		if in := c.byResource[resource]; in != nil && !slices.Contains(in.waiting, k) {
			in.waiting = append(in.waiting, k)
		}
	}
}

// changed wakes those that wait on an object's resource.
func (c *claims) changed(k key) {
	c.mu.Lock()
	var woken []key
	if in := c.byResource[c.byObject[k]]; in != nil {
		woken, in.waiting = in.waiting, nil
	}
	c.mu.Unlock()
	c.wakeAll(woken)
}

// rivals lists the other objects that claim a resource.
func (c *claims) rivals(k key, resource string) []key {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Keys(c.others(k, resource)))
}

func (c *claims) others(k key, resource string) map[key]ownership.Claim {
	others := map[key]ownership.Claim{}
	if in := c.byResource[resource]; in != nil {
		for _, e := range in.entries {
			others[e.key] = e.claim
		}
	}
	delete(others, k)
	return others
}

// replace returns the objects that were waiting on the claim as it was.
func (c *claims) replace(k key, claim ownership.Claim) (woken []key) {
	if resource, had := c.byObject[k]; had {
		in := c.byResource[resource]
		if slices.Contains(in.entries, entry{k, claim}) {
			return nil
		}
		woken, in.waiting = slices.DeleteFunc(in.waiting, func(other key) bool { return other == k }), nil
		delete(c.byObject, k)
		if in.entries = slices.DeleteFunc(in.entries, func(e entry) bool { return e.key == k }); len(in.entries) == 0 {
			delete(c.byResource, resource)
		}
	}
	if claim.Resource == "" {
		return woken
	}
	if c.byObject == nil {
		c.byObject, c.byResource = map[key]string{}, map[string]*contest{}
	}
	if c.byResource[claim.Resource] == nil {
		c.byResource[claim.Resource] = &contest{}
	}
	in := c.byResource[claim.Resource]
	c.byObject[k], in.entries = claim.Resource, append(in.entries, entry{k, claim})
	return woken
}

func (c *claims) wakeAll(keys []key) {
	for _, k := range keys {
		c.wake(k)
	}
}
