package bench

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const (
	// The providers' defaults.
	defaultPoll  = 10 * time.Minute
	hintInterval = 40 * time.Second
	// listingLag is assumed. Azure documents none.
	listingLag = 10 * time.Second
	// driftGroups lets replicas share the accounts out.
	driftGroups = 100
	// drifts is how many accounts an outsider changes, at even gaps over one hintInterval.
	drifts = 60
)

// A driftVariant is one way to run the estate's provider.
type driftVariant struct {
	heading  string
	replicas int
	flags    []string
	// told has each object asked to reconcile as its resource is changed, which no source of hints can beat.
	told bool
	// limited turns Azure's limits on. They leave room for only a third of the repairs, in three times as long.
	limited bool
}

// A driftResult is what a variant did while an outsider changed tags.
type driftResult struct {
	// repairs are the times from a change to its repair, in order.
	repairs []time.Duration
	window  time.Duration
	// polls and listings are requests in an hour. repairing is those of one changed account.
	polls, listings, repairing float64
}

func (d driftResult) percentile(p int) string {
	return fmt.Sprintf("%.1f s", d.repairs[(len(d.repairs)*p+99)/100-1].Seconds())
}

// driftTable runs in real time. The baseline has an estate of its own, as it can't read this tree's
// records. Both mostly wait, so they run side by side.
func driftTable(ctx context.Context, o Options) (table, error) {
	o.Accounts, o.Poll = 10*o.Accounts, defaultPoll
	subjects := o.subjects()
	variants := [][]driftVariant{{
		{heading: subjects[0].heading(), replicas: 1},
		{heading: "Floor", replicas: 1, flags: []string{"--hint-interval=0"}, told: true},
		{heading: "--poll=1h", replicas: 1, flags: []string{"--poll=1h"}},
		// Each lists all accounts, which costs more than ten services that list their own types.
		{heading: "Ten providers", replicas: 10},
		{heading: "Azure's limits", replicas: 1, limited: true},
	}}
	for _, baseline := range subjects[1:] {
		variants = append(variants, []driftVariant{{heading: baseline.heading(), replicas: 1}})
	}
	results := make([][]driftResult, len(subjects))
	g, ctx := errgroup.WithContext(ctx)
	for i, subject := range subjects {
		g.Go(func() (err error) {
			results[i], err = withRig(ctx, o, subject, simulator.Options{}, func(r *rig, ctx context.Context) ([]driftResult, error) {
				return r.driftInTurn(ctx, variants[i])
			})
			return err
		})
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	var c comparison[driftResult]
	for i, v := range slices.Concat(variants...) {
		c.column(v.heading, slices.Concat(results...)[i])
	}
	c.rows[0][0] = fmt.Sprintf("%d accounts, listings %s late", o.Accounts, listingLag)
	c.row("Time to repair a tag, median", func(d driftResult) string { return d.percentile(50) })
	c.row("95th percentile", func(d driftResult) string { return d.percentile(95) })
	c.row("Longest", func(d driftResult) string { return d.percentile(100) })
	c.row("Requests an hour", func(d driftResult) string { return fmt.Sprintf("%.0f", d.polls+d.listings) })
	c.row("Listings among them", func(d driftResult) string { return fmt.Sprintf("%.0f", d.listings) })
	c.row("Listings, on top of the polls", func(d driftResult) string { return fmt.Sprintf("%.1f%%", 100*d.listings/d.polls) })
	c.row("Requests for each changed account", func(d driftResult) string { return fmt.Sprintf("%.1f", d.repairing) })
	c.row("Changes measured", func(d driftResult) string { return strconv.Itoa(len(d.repairs)) })
	c.row("Time measured", func(d driftResult) string { return d.window.String() })
	return c.rows, nil
}

// driftInTurn runs variants on one estate.
func (r *rig) driftInTurn(ctx context.Context, variants []driftVariant) (results []driftResult, err error) {
	if err := r.adoptTagged(ctx); err != nil {
		return nil, err
	}
	r.Azure.SetListingLag(listingLag)
	// Each has accounts of its own, as repairs that don't last are paced. Most are left alone.
	each := min(drifts, r.Accounts/max(len(variants), 5))
	for i, v := range variants {
		d, err := r.drift(ctx, v, i*each, each)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", v.heading, err)
		}
		r.progress("%s: %s at the 95th percentile, %.0f + %.0f requests an hour", v.heading, d.percentile(95), d.polls, d.listings)
		results = append(results, d)
	}
	return results, nil
}

func driftGroup(i int) string { return fmt.Sprint(group, i%driftGroups) }

func (r *rig) driftGroupID(i int) string {
	return strings.TrimSuffix(r.groupID(), group) + driftGroup(i)
}

func (r *rig) driftAccountID(i int) string {
	return r.driftGroupID(i) + "/providers/Microsoft.Storage/storageAccounts/" + newManaged(accountKind, i).GetName()
}

// adoptTagged puts tagged accounts into Azure, and has objects adopt them. That is quicker than creating them.
func (r *rig) adoptTagged(ctx context.Context) error {
	for i := range r.Accounts {
		err := errors.Join(r.Azure.Put(r.driftGroupID(i), map[string]any{"location": "westeurope"}), r.Azure.Put(r.driftAccountID(i), map[string]any{
			"location": "westeurope", "kind": "StorageV2", "sku": map[string]any{"name": "Standard_LRS"}, "tags": map[string]any{"team": "ours"},
		}))
		if err != nil {
			return err
		}
	}
	p, err := r.launch(ctx, storage)
	if err != nil {
		return err
	}
	r.progress("adopting %d accounts", r.Accounts)
	err = r.create(ctx, r.Accounts, func(i int) *unstructured.Unstructured {
		u := newManaged(accountKind, i)
		meta.SetExternalName(u, u.GetName())
		values.Set(u.Object, "spec.forProvider.resourceGroupName", driftGroup(i))
		values.Set(u.Object, "spec.forProvider.tags.team", "ours")
		return u
	})
	if err != nil {
		return err
	}
	return errors.Join(r.awaitReady(ctx, accountKind, r.Accounts), p.Stop())
}

// drift runs a variant, and changes n accounts from the first on.
func (r *rig) drift(ctx context.Context, v driftVariant, first, n int) (d driftResult, err error) {
	driftTime := hintInterval
	if r.Azure.SetLimits(v.limited); v.limited {
		n, driftTime = (n+2)/3, 3*hintInterval
	}
	var replicas []*sandbox.Provider
	defer func() {
		for _, p := range replicas {
			err = errors.Join(err, p.Stop())
		}
	}()
	for range v.replicas {
		p, err := r.launch(ctx, storage, v.flags...)
		if err != nil {
			return d, err
		}
		replicas = append(replicas, p)
	}
	if err := r.awaitPolling(ctx, v, replicas); err != nil {
		return d, err
	}

	r.progress("%s: changing %d accounts", v.heading, n)
	r.Azure.ResetCalls()
	began := time.Now()
	d.repairs = make([]time.Duration, n)
	changed := map[string]bool{}
	g, repairing := errgroup.WithContext(ctx)
	for i := range n {
		changed[newManaged(accountKind, first+i).GetName()] = true
		g.Go(func() (err error) {
			if err = sleep(repairing, driftTime*time.Duration(i)/time.Duration(n)); err == nil {
				d.repairs[i], err = r.timeRepair(repairing, first+i, v.told)
			}
			return err
		})
	}
	if err := g.Wait(); err != nil {
		return d, err
	}
	slices.Sort(d.repairs)
	// Whole intervals hold the same number of listings, wherever they begin.
	d.window = (time.Since(began) + time.Second).Truncate(hintInterval) + hintInterval
	if err := sleep(ctx, d.window-time.Since(began)); err != nil {
		return d, err
	}
	d.count(r.Azure.Calls(), changed, r.Accounts)
	return d, nil
}

// awaitPolling returns once the replicas have shared out and seen all objects, and a listing has followed.
func (r *rig) awaitPolling(ctx context.Context, v driftVariant, replicas []*sandbox.Provider) error {
	err := wait.PollUntilContextTimeout(ctx, time.Second, defaultPoll, true, func(ctx context.Context) (bool, error) {
		var seen float64
		for _, p := range replicas {
			objects, err := p.Metric(ctx, "crossplane_managed_resource_exists")
			if err != nil {
				return false, err
			}
			seen += objects
		}
		return int(seen) == r.Accounts && (len(replicas) == 1 || sandbox.Balanced(ctx, replicas...) == nil), nil
	})
	switch {
	case err != nil:
		return fmt.Errorf("the providers have not seen all objects: %w", err)
	case v.limited:
		// By then the polls have used up the limit, and the pause that teaches it is over.
		return sleep(ctx, storageWindow)
	case v.told || r.subject != Subject{}:
		return nil
	}
	return sleep(ctx, hintInterval)
}

// timeRepair changes an account's tag as an outsider, and returns how long Azure had that value.
func (r *rig) timeRepair(ctx context.Context, i int, told bool) (time.Duration, error) {
	id, began := r.driftAccountID(i), time.Now()
	if err := r.Azure.Mutate(id, func(body map[string]any) { values.Set(body, "tags.team", "theirs") }); err != nil {
		return 0, err
	}
	if told {
		request := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: "now"}}}`, meta.AnnotationKeyReconcileRequestedAt)
		if err := r.Client.Patch(ctx, newManaged(accountKind, i), client.RawPatch(types.MergePatchType, request)); err != nil {
			return 0, err
		}
	}
	err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 2*defaultPoll, false, func(context.Context) (bool, error) {
		body, _ := r.Azure.Get(id)
		return values.String(body, "tags.team") == "ours", nil
	})
	if err != nil {
		return 0, fmt.Errorf("%s was not repaired: %w", id, err)
	}
	return time.Since(began), nil
}

// count sorts the calls of the window. The accounts that were left alone stand for the polls of all.
func (d *driftResult) count(calls []simulator.Call, changed map[string]bool, accounts int) {
	hours := d.window.Hours()
	for _, c := range calls {
		switch account := accountPath.FindStringSubmatch(c.Path); {
		case c.Method == http.MethodGet && strings.HasSuffix(c.Path, "/resources"):
			d.listings += 1 / hours
		case account != nil && changed[account[1]]:
			d.repairing += 1 / float64(len(changed))
		default:
			d.polls += float64(accounts) / float64(accounts-len(changed)) / hours
		}
	}
}
