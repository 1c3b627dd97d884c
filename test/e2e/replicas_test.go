package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/testkit/lifecycle"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const (
	shardLabel = "azure.upbound.io/shard"
	// A replica sends nothing once it has not renewed for leaseLimit, and loses its shards after leaseTime.
	leaseLimit, leaseTime = 25 * time.Second, 30 * time.Second
	// beyondTheLease is how long an outage lasts that a Lease does not.
	beyondTheLease = leaseTime + 3*time.Second
)

// Each scene has a member to itself, and so a Lease.
func TestReplicas(t *testing.T) {
	kinds := sets.New("ResourceGroup", "Account", "RoleAssignment", "PublicIP", "LoadBalancer", "LoadBalancerProbe")
	e := private(t, sandbox.Options{
		Members: []string{"storage", "network", "authorization"}, NoProviders: true, Senders: true, Simulator: simulator.Options{Limits: true},
		WithoutCRDs: lifecycle.UnusedCRDs(func(kind schema.GroupKind) bool { return kinds.Has(kind.Kind) }),
	})
	t.Cleanup(func() {
		for _, overlap := range sandbox.Overlaps(e.Azure.Calls()) {
			t.Error(overlap)
		}
	})
	e.run("a rolling update", testRollingUpdate)
	e.run("three", testThreeReplicas)
	e.run("one that is frozen", testLoneFrozenReplica)
	e.run("the budget", testReplicasShareTheBudget)
}

// replicas starts providers of one member, and waits until they have shared out the shards.
func (e *env) replicas(n int, member string, flags ...string) (all []*sandbox.Provider) {
	e.t.Helper()
	for range n {
		p := e.start(member, flags...)
		e.t.Cleanup(func() {
			if p.Kill(); e.t.Failed() {
				e.t.Logf("the log of %s ends with:\n%s", p.Name, p.Tail(15))
			}
		})
		all = append(all, p)
	}
	e.waitBalanced(all...)
	return all
}

func (e *env) waitBalanced(replicas ...*sandbox.Provider) {
	e.t.Helper()
	e.eventually(fmt.Sprintf("%d replicas to hold their shares", len(replicas)), func() bool { return sandbox.Balanced(e.t.Context(), replicas...) == nil })
}

// newGroup makes a resource group as someone else would, and returns its name and ID.
func (e *env) newGroup(suffix any) (name, id string) {
	e.t.Helper()
	name, id = e.expand(fmt.Sprint("$NAME", suffix)), e.expand(fmt.Sprint("$GROUP", suffix))
	e.put(id, `location: westeurope`)
	return name, id
}

// callsWithin returns the calls to a resource and its parts.
func (e *env) callsWithin(id string) []simulator.Call {
	return slices.DeleteFunc(e.calls(), func(c simulator.Call) bool {
		return !strings.HasPrefix(strings.ToLower(c.Path+"/"), strings.ToLower(id+"/"))
	})
}

// writesTo returns those of callsWithin that ask for a change.
func (e *env) writesTo(id string) []simulator.Call {
	return slices.DeleteFunc(e.callsWithin(id), func(c simulator.Call) bool { return !c.IsWrite() })
}

func since(start time.Time, calls []simulator.Call) []simulator.Call {
	return slices.DeleteFunc(calls, func(c simulator.Call) bool { return c.Time.Before(start) })
}

// sentBy checks that there are calls, and that all came from one provider.
func (e *env) sentBy(p *sandbox.Provider, what string, calls []simulator.Call) {
	e.t.Helper()
	if len(calls) == 0 {
		e.t.Errorf("%s sent none of %s", p.Name, what)
	}
	if others := slices.DeleteFunc(calls, p.Sent); len(others) > 0 {
		e.t.Errorf("%s should come from %s, but %s sent %s", what, p.Name, others[0].Sender, others[0])
	}
}

func testRollingUpdate(e *env) {
	// The flag is the default, in place of the tests' own.
	const defaultPoll = "--poll=10m"
	accounts := func(prefix string, n int) map[string]*object {
		byID := map[string]*object{}
		for i := range n {
			name, group := e.newGroup(fmt.Sprint(prefix, i))
			byID[group+"/providers/Microsoft.Storage/storageAccounts/"+name] = e.create(anAccount.named(name).
				with(`resourceGroupName: ` + name + `, blobProperties: {versioningEnabled: true}`))
		}
		return byID
	}
	old := e.replicas(1, "storage", defaultPoll)[0]
	settled := accounts("settled", 4)
	for _, o := range settled {
		e.equal("the shard label under a lone replica", o.waitReady().get().GetLabels()[shardLabel], "")
	}
	editAll := func(stage string) {
		start := time.Now()
		for _, o := range settled {
			o.edit(`tags: {stage: %s}`, stage)
		}
		for id, o := range settled {
			o.waitReady()
			e.equal("the tag", e.azure(id, "tags.stage"), stage)
			e.equal("the writes for the tag "+stage, len(since(start, e.writesTo(id))), 1)
		}
	}
	finish := e.inject(simulator.Fault{Path: "$NAMErunning", HoldOperation: true})
	running := accounts("running", 3)
	for id := range running {
		e.waitCalls(1, http.MethodPut, id)
	}

	next := e.start("storage", defaultPoll)
	defer next.Kill()
	editAll("joining")
	e.waitBalanced(old, next)
	editAll("both")

	old.Terminate()
	e.eventually("the idle shards to move", func() bool { return e.scrape(next).sum("provider_azure_shards", nil) >= float64(64-len(running)) })
	for id := range running {
		e.sentBy(old, "the calls during a create", e.callsWithin(id))
	}
	finish()
	must(e.t, old.Wait())
	ended := time.Now()
	e.waitBalanced(next)
	for id, o := range running {
		o.waitReady()
		e.sentBy(old, "the writes of a create that was running", e.writesTo(id))
		e.equal("its creates", len(e.callsTo(http.MethodPut, id)), 1)
		e.equal("the setting that its last request makes", e.azure(id+"/blobServices/default", "properties.isVersioningEnabled"), true)
	}
	editAll("alone")
	e.sentBy(next, "the writes after the update", since(ended, e.azureWrites()))
}

func testLoneFrozenReplica(e *env) {
	p := e.replicas(1, "authorization")[0]
	grant := e.create(anAssignment).waitReady()
	thaw := p.Freeze()
	grant.edit(`description: meanwhile`)
	time.Sleep(beyondTheLease)
	thaw()
	e.equal("the description", e.azure(grant.waitReady().id(), "properties.description"), "meanwhile")
	e.waitPolls(2, grant.id())
}

func testAPIServerOutage(e *env) {
	defer e.stop(e.start(family.Root))
	group := e.create(aGroup).waitReady()
	mend := e.inject(simulator.Fault{Writes: true, Status: http.StatusTooManyRequests, RetryAfter: time.Second})
	group.edit(`tags: {stage: live}`).waitFailure(failure.Throttled)

	thaw := e.FreezeAPIServer()
	silent := time.Now().Add(leaseLimit + 3*time.Second) // A call that was sent in time may still be on its way.
	time.Sleep(beyondTheLease)
	calls := since(silent, e.calls())
	mend()
	thaw()
	e.equal("the calls while the Lease may have expired", calls, []simulator.Call{})
	group.waitReady()
	e.equal("the tag", e.azure(ownGroup, "tags.stage"), "live")
	e.waitPolls(2, ownGroup)
}

// The polls would be 90 a second, and Azure allows 25.
func testReplicasShareTheBudget(e *env) {
	const groups, reads = 90, 1000
	replicas := e.replicas(3, family.Root, "--poll=1s")
	var objects []*object
	for i := range groups {
		name, _ := e.newGroup(i)
		objects = append(objects, e.create(aGroup.named(name).policies("Observe")))
	}
	for _, o := range objects {
		o.waitReady()
	}
	e.eventually("the bucket to be drained several times over", func() bool { return len(e.calls()) >= reads })

	calls := e.calls()
	if throttled := len(e.throttled()); throttled > len(calls)/50 {
		e.t.Errorf("%d of %d calls were throttled", throttled, len(calls))
	}
	for _, p := range replicas {
		if !slices.ContainsFunc(calls[len(calls)-reads/4:], p.Sent) {
			e.t.Errorf("%s has got none of the budget lately", p.Name)
		}
	}
	e.eventually("each object to be counted by one replica", func() bool {
		var total float64
		for _, p := range replicas {
			total += e.scrape(p).sum("crossplane_managed_resource_exists", nil)
		}
		return total == groups
	})
}
