package controller

import (
	"sync"

	"github.com/providerazure/provider-azure/internal/model/configuration"
)

// How many objects of one configuration may be read at a time.
const (
	pollSlots   = 8
	changeSlots = 16
)

// labelSlots is how many objects get their shard's label at a time. When replicas are added all need
// one, and an API server that is swamped with those writes answers no renewal of the Lease.
const labelSlots = 2

// A lane is one configuration's polls, or its changes.
type lane struct {
	config configuration.Ref
	polls  bool
	// hinted polls have a lane beside the regular ones.
	hinted bool
	// labels is the one lane of all configurations in which objects wait for their label.
	labels bool
}

func (l lane) slots() int {
	switch {
	case l.labels:
		return labelSlots
	case l.polls:
		return pollSlots
	}
	return changeSlots
}

// A gate lets a few objects of each lane read Azure at a time. The others wait
// in line without a worker, so polls that wait for the request budget hold up
// neither changes nor other configurations. It is safe for concurrent use.
type gate struct {
	// wake is called, and must not block, when a waiting object is given a slot.
	wake func(key)

	mu      sync.Mutex
	lines   map[lane]*line
	tickets map[key]*ticket
}

type line struct {
	admitted int
	// first are served before waiting.
	first, waiting []*ticket
}

type ticket struct {
	key      key
	lane     lane
	admitted bool
}

// enter reports whether an object has a slot. If not, it keeps its place in line.
func (g *gate) enter(k key, l lane, first bool) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if t := g.tickets[k]; t != nil && t.lane == l {
		return t.admitted
	}
	g.drop(k)
	if g.lines == nil {
		g.lines, g.tickets = map[lane]*line{}, map[key]*ticket{}
	}
	if g.lines[l] == nil {
		g.lines[l] = &line{}
	}
	in := g.lines[l]
	t := &ticket{key: k, lane: l, admitted: in.admitted < l.slots()}
	switch g.tickets[k] = t; {
	case t.admitted:
		in.admitted++
	case first:
		in.first = append(in.first, t)
	default:
		in.waiting = append(in.waiting, t)
	}
	return t.admitted
}

// isCrowded reports whether a configuration's changes have all their slots.
func (g *gate) isCrowded(config configuration.Ref) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	changes := g.lines[lane{config: config}]
	return changes != nil && changes.admitted == changeSlots
}

// leave gives up an object's slot or place in line, if it has one.
func (g *gate) leave(k key) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.drop(k)
}

func (g *gate) drop(k key) {
	t := g.tickets[k]
	if delete(g.tickets, k); t == nil || !t.admitted {
		return
	}
	in := g.lines[t.lane]
	for _, queue := range []*[]*ticket{&in.first, &in.waiting} {
		for len(*queue) > 0 {
			next := (*queue)[0]
			if *queue = (*queue)[1:]; g.tickets[next.key] == next {
				next.admitted = true
				g.wake(next.key)
				return
			}
		}
	}
	if in.admitted--; in.admitted == 0 {
		delete(g.lines, t.lane)
	}
}
