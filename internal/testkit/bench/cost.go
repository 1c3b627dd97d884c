package bench

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// A cost is what a subject used for a number of accounts.
type cost struct {
	binary   int64
	idle     usage
	creation creation
	steady   steadyState
	floor    time.Duration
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
	info, err := os.Stat(r.binary(storage))
	if err != nil {
		return c, err
	}
	c.binary = info.Size()
	profiles, err := r.newProfiler()
	if err != nil {
		return c, err
	}
	var p *sandbox.Provider
	if p, c.idle, err = r.start(ctx, storage, profiles.flags()...); err != nil {
		return c, err
	}
	profiles.heap(ctx, "idle")

	profiles.cpu(ctx, "converge", r.creationProfile())
	if c.creation, err = r.creation(ctx, p); err != nil {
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
	if c.floor, err = r.floor(ctx, c.steady.polls); err != nil {
		return c, err
	}
	c.creation.floor, err = r.createFloor(ctx, c.creation.calls)
	return c, err
}

func costTable(ctx context.Context, o Options) (table, error) {
	subjects := o.subjects()
	if o.Other != (Subject{}) {
		subjects = append(subjects, o.Other)
	}
	costs, err := compareCosts(ctx, o, subjects, o.Accounts)
	return costRows(costs), err
}

func scaleTable(ctx context.Context, o Options) (table, error) {
	costs, err := compareCosts(ctx, o, o.subjects(), o.Accounts, o.Scale*o.Accounts)
	if err != nil {
		return nil, err
	}
	cpu, memory := []string{"CPU to bring all to Ready, times that of the fewer"}, []string{"Anonymous memory for each further object"}
	for pair := range slices.Chunk(costs.results, 2) {
		few, many := pair[0], pair[1]
		further := float64(many.steady.memory-few.steady.memory) / float64(many.creation.accounts-few.creation.accounts)
		cpu = append(cpu, "", fmt.Sprintf("%.1f", float64(many.creation.cpu)/float64(few.creation.cpu)))
		memory = append(memory, "", fmt.Sprintf("%.0f KB", further/1000))
	}
	return append(costRows(costs), cpu, memory), nil
}

func compareCosts(ctx context.Context, o Options, subjects []Subject, sizes ...int) (costs comparison[cost], _ error) {
	for _, subject := range subjects {
		for _, o.Accounts = range sizes {
			c, err := withRig(ctx, o, subject, simulator.Options{}, (*rig).cost)
			if err != nil {
				return costs, fmt.Errorf("%s: %w", subject.heading(), err)
			}
			costs.column(fmt.Sprintf("%s, %d", subject.heading(), o.Accounts), c)
		}
	}
	return costs, nil
}

func costRows(costs comparison[cost]) table {
	costs.row("CPU per poll", func(c cost) string { return milliseconds(c.steady.cpuPerPoll()) })
	costs.row("Floor: its bare calls", func(c cost) string { return milliseconds(c.floor) })
	costs.row("Ratio to the floor", func(c cost) string { return fmt.Sprintf("%.1f", float64(c.steady.cpuPerPoll())/float64(c.floor)) })
	costs.row("CPU to start", func(c cost) string { return seconds(c.idle.cpu) })
	costs.row("Anonymous memory, idle", func(c cost) string { return megabytes(c.idle.memory) })
	costs.row("Anonymous memory, loaded", func(c cost) string { return megabytes(c.steady.memory) })
	costs.row("Calls per poll", func(c cost) string { return c.steady.perPoll(c.steady.calls) })
	costs.row("Token requests per poll", func(c cost) string { return c.steady.perPoll(c.steady.tokens) })
	costs.row("New connections per poll", func(c cost) string { return c.steady.perPoll(c.steady.connections) })
	costs.row("Binary", func(c cost) string { return megabytes(c.binary) })
	costs.row("Polls measured", func(c cost) string { return strconv.Itoa(len(c.steady.polls)) })
	creationRows(&costs, func(c cost) creation { return c.creation })
	return costs.rows
}
