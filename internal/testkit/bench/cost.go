package bench

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// A cost is what a subject used for a number of accounts.
type cost struct {
	binary         int64
	idle, converge usage
	steady         steadyState
	floor          time.Duration
}

// A steadyState is some poll intervals in which nothing changes.
type steadyState struct {
	usage

	polls                      []poll
	calls, tokens, connections int
}

func (s steadyState) cpuPerPoll() time.Duration { return s.cpu / time.Duration(max(len(s.polls), 1)) }

func (s steadyState) perPoll(n int) string {
	return fmt.Sprintf("%.3f", float64(n)/float64(len(s.polls)))
}

func (r *rig) steadyState(ctx context.Context, p *sandbox.Process) (steadyState, error) {
	r.Azure.ResetCalls()
	before := r.Azure.Counts()
	used, err := during(p.PID(), func() error { return sleep(ctx, time.Duration(r.Rounds)*r.Poll) })
	after := r.Azure.Counts()
	s := steadyState{
		usage: used, polls: pollsIn(r.Azure.Calls(), r.Poll), calls: after.Calls - before.Calls,
		tokens: after.TokenRequests - before.TokenRequests, connections: after.Connections - before.Connections,
	}
	if err == nil && (len(s.polls) == 0 || after.Writes > before.Writes) {
		err = fmt.Errorf("%d polls with %d writes are no steady state", len(s.polls), after.Writes-before.Writes)
	}
	if err != nil {
		return s, fmt.Errorf("%w; the log ends with:\n%s", err, p.Tail(10))
	}
	return s, nil
}

func (r *rig) cost(ctx context.Context) (c cost, err error) {
	info, err := os.Stat(r.subject.Binary)
	if err != nil {
		return c, err
	}
	c.binary = info.Size()
	profiles, err := newProfiler(r.Profiles, r.Accounts)
	if err != nil {
		return c, err
	}
	r.progress("starting %s", r.subject.Binary)
	var p *sandbox.Provider
	if p, c.idle, err = r.start(ctx, storage, profiles.flags()...); err != nil {
		return c, err
	}
	profiles.heap(ctx, "idle")

	profiles.cpu(ctx, "converge", r.Poll)
	if c.converge, err = during(p.PID(), func() error { return r.converge(ctx, accountKind, r.Accounts) }); err != nil {
		return c, err
	}
	// The first poll after a creation may have more to do than the rest.
	r.progress("polling")
	if err := sleep(ctx, 2*r.Poll); err != nil {
		return c, err
	}
	profiles.cpu(ctx, "poll", time.Duration(r.Rounds)*r.Poll)
	if c.steady, err = r.steadyState(ctx, p.Process); err != nil {
		return c, err
	}
	profiles.heap(ctx, "loaded")
	if err := profiles.wait(); err != nil {
		return c, err
	}
	p.Kill()
	c.floor, err = r.floor(ctx, c.steady.polls)
	return c, err
}

func measureCost(ctx context.Context, o Options, subject Subject) (cost, error) {
	return withRig(ctx, o, subject, simulator.Options{}, (*rig).cost)
}

func costTable(ctx context.Context, o Options) (table, error) {
	ours, err := measureCost(ctx, o, Subject{})
	if err != nil || o.Other == (Subject{}) {
		return costRows([]string{fmt.Sprintf("%d accounts", o.Accounts)}, ours), err
	}
	o.Profiles = ""
	other, err := measureCost(ctx, o, o.Other)
	return costRows([]string{"This provider", "The other"}, ours, other), err
}

func scaleTable(ctx context.Context, o Options) (table, error) {
	var headings []string
	var costs []cost
	for range 2 {
		c, err := measureCost(ctx, o, Subject{})
		if err != nil {
			return nil, err
		}
		headings, costs = append(headings, fmt.Sprintf("%d accounts", o.Accounts)), append(costs, c)
		o.Accounts *= 10
	}
	return costRows(headings, costs...), nil
}

func costRows(headings []string, costs ...cost) table {
	rows := table{append([]string{"Figure"}, headings...)}
	add := func(figure string, cell func(cost) string) {
		row := []string{figure}
		for _, c := range costs {
			row = append(row, cell(c))
		}
		rows = append(rows, row)
	}
	add("CPU per poll", func(c cost) string { return milliseconds(c.steady.cpuPerPoll()) })
	add("Floor: its bare calls", func(c cost) string { return milliseconds(c.floor) })
	add("Ratio to the floor", func(c cost) string { return fmt.Sprintf("%.1f", float64(c.steady.cpuPerPoll())/float64(c.floor)) })
	add("CPU to bring all to Ready", func(c cost) string { return seconds(c.converge.cpu) })
	add("CPU to start", func(c cost) string { return seconds(c.idle.cpu) })
	add("Anonymous memory, idle", func(c cost) string { return megabytes(c.idle.memory) })
	add("Anonymous memory, loaded", func(c cost) string { return megabytes(c.steady.memory) })
	add("Anonymous memory, peak while creating", func(c cost) string { return megabytes(c.converge.memory) })
	add("Calls per poll", func(c cost) string { return c.steady.perPoll(c.steady.calls) })
	add("Token requests per poll", func(c cost) string { return c.steady.perPoll(c.steady.tokens) })
	add("New connections per poll", func(c cost) string { return c.steady.perPoll(c.steady.connections) })
	add("Binary", func(c cost) string { return megabytes(c.binary) })
	add("Polls measured", func(c cost) string { return strconv.Itoa(len(c.steady.polls)) })
	return rows
}
