package trial

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/providerazure/provider-azure/internal/azure/arm"
	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const (
	locksAPI  = "2020-05-01"
	vaultsAPI = "2023-07-01"
	// The pause between looks doubles from the first to the last.
	firstPause = time.Second
	lastPause  = 30 * time.Second
	// deleteTries bounds the deletions of one group. Azure keeps a group whose deletion fails.
	deleteTries = 10
	// lookLimit bounds the requests of one look.
	lookLimit = 5 * time.Minute
)

// A group is a resource group whose name holds the run's mark.
type group struct {
	id string
	// own is false for one that Azure manages for a resource, and for anybody else's.
	own, deleting bool
}

func (who identity) groupOf(body values.Block) group {
	return group{
		id:       values.String(body, "id"),
		own:      strings.HasPrefix(values.String(body, "name"), who.mark()) && values.String(body, "tags."+runTag) == who.run,
		deleting: strings.EqualFold(values.String(body, "properties.provisioningState"), "Deleting"),
	}
}

// marked returns the run's groups. Those that it expects are asked for by name too, as a listing can lag.
func (r *Run) marked(ctx context.Context, expected ...string) (groups []group, err error) {
	ctx, cancel := context.WithTimeout(ctx, lookLimit)
	defer cancel()
	listed, err := r.azure.List(ctx, "/subscriptions/"+r.who.subscription+"/resourcegroups", arm.ResourcesAPI)
	if err != nil {
		return nil, err
	}
	names := slices.Clone(expected)
	for _, g := range listed {
		if strings.Contains(strings.ToLower(g.Name), r.who.mark()) {
			names = append(names, g.Name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		var body values.Block
		id, t := r.who.groupID(name), &trace.Trace{Reading: true}
		if err := r.azure.Get(t.Context(ctx), r.azure.URL(id, arm.ResourcesAPI), &body); err == nil {
			groups = append(groups, r.who.groupOf(body))
		} else if !t.Gone(id) {
			return nil, err
		}
	}
	return groups, nil
}

// CleanUp deletes the groups that have both the run's mark and its tag, and waits until
// Azure has none. Its error lists what is left.
func (r *Run) CleanUp(ctx context.Context, expected ...string) error {
	deadline := time.Now().Add(r.opts.CleanUpLimit)
	tries, refusals := map[string]int{}, map[string]error{}
	// A create that was on its way may still arrive, so it takes two looks in a row to be done.
	for pause, idle := firstPause, 0; ; pause = min(2*pause, lastPause) {
		groups, err := r.marked(ctx, expected...)
		if idle++; err != nil && !failure.From(err).Denied {
			idle = 0
		}
		for _, g := range groups {
			switch {
			case g.deleting:
				idle = 0
			case g.own && tries[g.id] < deleteTries:
				idle = 0
				tries[g.id]++
				if refusals[g.id] = r.delete(ctx, g.id); refusals[g.id] != nil && failure.From(refusals[g.id]).Denied {
					tries[g.id] = deleteTries
				}
			}
		}
		if idle > 1 || time.Now().After(deadline) {
			return r.report(ctx, groups, refusals, err)
		}
		select {
		case <-ctx.Done():
			return r.report(context.WithoutCancel(ctx), groups, refusals, err)
		case <-time.After(pause):
		}
	}
}

// delete asks Azure to delete a group, after the locks that lie in it.
func (r *Run) delete(ctx context.Context, id string) error {
	ctx, cancel := context.WithTimeout(ctx, lookLimit)
	defer cancel()
	fmt.Fprintf(r.out, "      deleting %s\n", id)
	// If a lock stays, Azure says so in refusing the deletion.
	locks, _ := r.azure.List(ctx, id+"/providers/Microsoft.Authorization/locks", locksAPI)
	for _, lock := range locks {
		if strings.HasPrefix(strings.ToLower(lock.ID), strings.ToLower(id)+"/") {
			_, _, _ = r.azure.Send(ctx, http.MethodDelete, r.azure.URL(lock.ID, locksAPI), nil)
		}
	}
	_, _, err := r.azure.Send(ctx, http.MethodDelete, r.azure.URL(id, arm.ResourcesAPI), nil)
	return err
}

// report says how the last look ended.
func (r *Run) report(ctx context.Context, left []group, refusals map[string]error, unknown error) error {
	ctx, cancel := context.WithTimeout(ctx, lookLimit)
	defer cancel()
	again := "To try again: " + r.opts.cleanUpCommand()
	if unknown != nil {
		return fmt.Errorf("cannot tell whether groups named %s* are left: %w\n%s", r.who.mark(), unknown, again)
	}
	// A subscription without that resource provider refuses this, and has no vault.
	vaults, _ := r.azure.List(ctx, "/subscriptions/"+r.who.subscription+"/providers/Microsoft.KeyVault/deletedVaults", vaultsAPI)
	for _, vault := range vaults {
		if strings.HasPrefix(vault.Name, r.who.mark()) {
			fmt.Fprintf(r.out, "      the vault %s stays soft-deleted until Azure purges it\n", vault.Name)
		}
	}
	if len(left) == 0 {
		fmt.Fprintln(r.out, "ok    clean up: Azure has no resource group of this run")
		return nil
	}
	fmt.Fprintln(r.out, "FAIL  clean up")
	lines := []string{"these are left in Azure, and may cost money:"}
	for _, g := range left {
		why := "Azure has not finished deleting it"
		if !g.own {
			why = "this run did not make it itself, and leaves it alone"
		} else if refusals[g.id] != nil {
			why = refusals[g.id].Error()
		}
		lines = append(lines, "  "+g.id+": "+why)
		contents, err := r.azure.List(ctx, g.id+"/resources", arm.ResourcesAPI)
		if err != nil {
			lines = append(lines, "    cannot list what it holds: "+err.Error())
		}
		for _, resource := range contents {
			lines = append(lines, "    "+resource.ID)
		}
	}
	return errors.New(strings.Join(append(lines, again), "\n"))
}
