package bench

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const (
	budgetAccounts, budgetGroups = 200, 1000
	// storageWindow is the longest window of Azure's limits.
	storageWindow = 5 * time.Minute
)

// budgetTable runs two providers and a second client, all with one principal,
// under Azure's limits.
func budgetTable(ctx context.Context, o Options) (table, error) {
	return withRig(ctx, o, Subject{}, simulator.Options{Limits: true, TimeScale: o.TimeScale}, func(r *rig, ctx context.Context) (table, error) {
		for _, member := range []string{family.Root, storage} {
			if _, _, err := r.start(ctx, member); err != nil {
				return nil, err
			}
		}
		rows := table{{"Figure", fmt.Sprintf("%d accounts and %d groups, limits %g times as fast", budgetAccounts, budgetGroups, r.TimeScale)}}
		for _, phase := range []func(context.Context) (table, error){r.convergeUnderLimits, r.shareLimits, r.editAmongPolls} {
			more, err := phase(ctx)
			if err != nil {
				return nil, err
			}
			rows = append(rows, more...)
		}
		return rows, nil
	})
}

func throttledShare(before, after simulator.Counts) string {
	throttled, calls := after.Throttled-before.Throttled, after.Calls-before.Calls
	return fmt.Sprintf("%d of %d (%.2f%%)", throttled, calls, 100*float64(throttled)/float64(calls))
}

func (r *rig) convergeUnderLimits(ctx context.Context) (table, error) {
	began := time.Now()
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() error { return r.converge(ctx, accountKind, budgetAccounts) })
	g.Go(func() error { return r.converge(ctx, groupKind, budgetGroups) })
	err := g.Wait()
	return table{
		{"Time until all are Ready", time.Since(began).Round(time.Second).String()},
		{"Requests throttled meanwhile", throttledShare(simulator.Counts{}, r.Azure.Counts())},
	}, err
}

// shareLimits has a second client read a group and an account 25 times in each
// of Storage's windows, while the providers poll.
func (r *rig) shareLimits(ctx context.Context) (table, error) {
	r.progress("polling beside a second client")
	window := time.Duration(float64(storageWindow) / r.TimeScale)
	header, err := r.authorization(ctx)
	if err != nil {
		return nil, err
	}
	if err := sleep(ctx, window); err != nil {
		return nil, err
	}
	r.Azure.ResetCalls()
	before, began := r.Azure.Counts(), time.Now()
	var calls, succeeded int
	for time.Since(began) < time.Duration(r.Rounds)*window {
		for _, path := range []string{r.groupID(), r.groupID() + "/providers/Microsoft.Storage/storageAccounts/bench00000/blobServices/default"} {
			status, err := send(ctx, r.Azure.HTTPClient(), header, simulator.Call{Method: http.MethodGet, Host: r.Azure.Host(), Path: path, Query: "api-version=2023-05-01"})
			if err != nil {
				return nil, err
			}
			if calls++; status == http.StatusOK {
				succeeded++
			}
		}
		if err := sleep(ctx, window/25); err != nil {
			return nil, err
		}
	}
	interval := time.Since(began) * budgetAccounts / time.Duration(max(len(pollsIn(r.Azure.Calls(), r.Poll)), 1))
	return table{
		{"Requests throttled in the steady state", throttledShare(before, r.Azure.Counts())},
		{"A second client's calls that succeeded", fmt.Sprintf("%d of %d", succeeded, calls)},
		{"An account's poll interval", fmt.Sprintf("%s, stretched from %s", interval.Round(time.Second), r.Poll)},
	}, nil
}

var waitingPolls = regexp.MustCompile(`provider_azure_arm_waiting_requests\{priority="poll"\} (\d+)`)

// editAmongPolls times an edit from the API server to Azure.
func (r *rig) editAmongPolls(ctx context.Context) (table, error) {
	metrics, err := sandbox.Fetch(ctx, r.Provider(storage).MetricsURL)
	if err != nil {
		return nil, err
	}
	waiting := waitingPolls.FindSubmatch(metrics)
	if waiting == nil {
		return nil, fmt.Errorf("no metric matches %s", waitingPolls)
	}
	account := newManaged(accountKind, budgetAccounts/2)
	if err := r.Client.Patch(ctx, account, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"forProvider": {"tags": {"edited": "yes"}}}}`))); err != nil {
		return nil, err
	}
	edited := time.Now()
	var writes []simulator.Call
	if err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 10*time.Minute, true, func(context.Context) (bool, error) {
		writes = r.Azure.CallsWhere(simulator.Call.IsWrite)
		return len(writes) > 0, nil
	}); err != nil {
		return nil, fmt.Errorf("the edit did not reach Azure: %w", err)
	}
	ahead := slices.DeleteFunc(r.Azure.Calls(), func(c simulator.Call) bool {
		return c.Time.Before(edited) || c.Time.After(writes[0].Time) || !accountPath.MatchString(c.Path) || strings.Contains(c.Path, account.GetName())
	})
	return table{
		{"Polls' requests waiting when an account was edited", string(waiting[1])},
		{"Time until Azure had the edit", seconds(writes[0].Time.Sub(edited))},
		{"Polls' requests sent meanwhile", strconv.Itoa(len(ahead))},
	}, nil
}
