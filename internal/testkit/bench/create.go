package bench

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// A creation is what a provider used to bring a number of accounts to Ready.
type creation struct {
	usage

	accounts int
	took     time.Duration
	// calls are all but the polls of accounts that were Ready.
	calls []simulator.Call
	polls int
	// writes are those to Kubernetes.
	writes int
	// floor is that of one create.
	floor time.Duration
}

func (r *rig) creation(ctx context.Context, p *sandbox.Provider) (c creation, err error) {
	r.Azure.ResetCalls()
	before, beforeErr := kubernetesWrites(ctx, p)
	began := time.Now()
	var ready map[string]time.Time
	r.progress("creating %d of %s", r.Accounts, accountKind.Kind)
	c.usage, err = during(p.PID(), func() error {
		g, ctx := errgroup.WithContext(ctx)
		g.Go(func() error { return r.createManaged(ctx, accountKind, r.Accounts) })
		g.Go(func() (err error) {
			ready, err = r.readyTimes(ctx, accountKind, r.Accounts)
			return err
		})
		return g.Wait()
	})
	c.accounts, c.took = r.Accounts, time.Since(began)
	var later []simulator.Call
	c.calls, later = splitAtReady(r.Azure.Calls(), ready)
	c.polls = len(pollsIn(later, r.Poll))
	after, afterErr := kubernetesWrites(ctx, p)
	c.writes = after - before
	return c, errors.Join(err, beforeErr, afterErr)
}

// splitAtReady takes out the calls about accounts that were Ready by then.
func splitAtReady(all []simulator.Call, ready map[string]time.Time) (rest, later []simulator.Call) {
	for _, c := range all {
		var since time.Time
		if match := accountPath.FindStringSubmatch(c.Path); match != nil {
			since = ready["default/"+strings.ToLower(match[1])]
		}
		if !since.IsZero() && c.Time.After(since) {
			later = append(later, c)
		} else {
			rest = append(rest, c)
		}
	}
	return rest, later
}

var writeCount = regexp.MustCompile(`(?m)^rest_client_requests_total\{.*method="(?:POST|PUT|PATCH|DELETE)"\} (\d+)$`)

func kubernetesWrites(ctx context.Context, p *sandbox.Provider) (writes int, _ error) {
	metrics, err := sandbox.Fetch(ctx, p.MetricsURL)
	for _, match := range writeCount.FindAllSubmatch(metrics, -1) {
		n, _ := strconv.Atoi(string(match[1])) // The pattern takes only digits.
		writes += n
	}
	return writes, err
}

func (c creation) cpuPerCreate() time.Duration { return c.cpu / time.Duration(c.accounts) }

func (c creation) perCreate(total float64) string {
	return fmt.Sprintf("%.1f", total/float64(c.accounts))
}

func (c creation) replyKilobytes() (total float64) {
	for _, call := range c.calls {
		total += float64(call.ReplyBytes) / 1000
	}
	return total
}

// creationRows adds the figures of the creation in each result.
func creationRows[T any](t *comparison[T], of func(T) creation) {
	add := func(figure string, cell func(creation) string) {
		t.row(figure, func(result T) string { return cell(of(result)) })
	}
	add("CPU to bring all to Ready", func(c creation) string { return seconds(c.cpu) })
	add("Time that took", func(c creation) string { return c.took.Round(time.Second).String() })
	add("Polls meanwhile", func(c creation) string { return strconv.Itoa(c.polls) })
	add("CPU per create, those included", func(c creation) string { return milliseconds(c.cpuPerCreate()) })
	add("Floor: its bare calls and writes", func(c creation) string { return milliseconds(c.floor) })
	add("Calls per create", func(c creation) string { return c.perCreate(float64(len(c.calls))) })
	add("Their replies", func(c creation) string { return c.perCreate(c.replyKilobytes()) + " KB" })
	add("Writes to Kubernetes per create", func(c creation) string { return c.perCreate(float64(c.writes)) })
	add("Anonymous memory, peak while creating", func(c creation) string { return megabytes(c.memory) })
}

// createTable is the first part of the scenario cost, for a quick look.
func createTable(ctx context.Context, o Options) (table, error) {
	t, err := compare(ctx, o, simulator.Options{}, func(r *rig, ctx context.Context) (c creation, _ error) {
		profiles, err := r.newProfiler()
		if err != nil {
			return c, err
		}
		p, _, err := r.start(ctx, storage, profiles.flags()...)
		if err != nil {
			return c, err
		}
		profiles.cpu(ctx, "converge", r.creationProfile())
		if c, err = r.creation(ctx, p); err != nil {
			return c, err
		}
		profiles.heap(ctx, "ready")
		if err := profiles.wait(); err != nil {
			return c, err
		}
		p.Kill()
		c.floor, err = r.createFloor(ctx, c.calls)
		return c, err
	})
	if err != nil {
		return nil, err
	}
	creationRows(t, func(c creation) creation { return c })
	return t.rows, nil
}
