package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/internal/controller/fence"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// A domain is a resource group in one replica's shards, with an address in it.
type domain struct {
	replica     *sandbox.Provider
	name, group string
	address     *object
}

func (d domain) addressID(name string) string {
	return d.group + "/providers/Microsoft.Network/publicIPAddresses/" + name
}

func (d domain) anAddress(name string) fixture {
	return newFixture("PublicIP", name, `location: westeurope, allocationMethod: Static, sku: Standard, resourceGroupName: `+d.name)
}

// domains makes groups until each replica has created an address in one.
func (e *env) domains(replicas []*sandbox.Provider) []domain {
	e.t.Helper()
	found := make([]domain, len(replicas))
	for n := 0; slices.ContainsFunc(found, func(d domain) bool { return d.replica == nil }); n++ {
		if n == 64 {
			e.t.Fatalf("a replica got none of %d groups", n)
		}
		var d domain
		d.name, d.group = e.newGroup(n)
		d.address = e.create(d.anAddress(d.name))
		create := e.waitCalls(1, http.MethodPut, d.addressID(d.name))[0]
		i := slices.IndexFunc(replicas, func(p *sandbox.Provider) bool { return p.Sent(create) })
		d.replica = replicas[i]
		found[i] = d
	}
	for _, d := range found {
		d.address.waitReady()
	}
	return found
}

func testThreeReplicas(e *env) {
	replicas := e.replicas(3, "network")
	var scenes sync.WaitGroup
	for name, play := range map[string]func(*env, []domain){
		"each object has one":          testEachObjectHasOneReplica,
		"references and children":      testReferencesAndChildrenAcrossReplicas,
		"two objects for one resource": testContestAcrossReplicas,
	} {
		scenes.Go(func() {
			e.t.Run(name, func(t *testing.T) {
				e := e.fork(t)
				play(e, e.domains(replicas))
			})
		})
	}
	scenes.Wait()
	e.t.Run("one is killed and one frozen", func(t *testing.T) {
		e := e.fork(t)
		testLostReplicas(e, e.domains(replicas))
	})
}

func testEachObjectHasOneReplica(e *env, domains []domain) {
	var ids []string
	var labels []string
	for _, d := range domains {
		ids, labels = append(ids, d.addressID(d.name)), append(labels, d.address.get().GetLabels()[shardLabel])
	}
	e.equal("the different shard labels", sets.New(labels...).Delete("").Len(), len(domains))
	start := time.Now()
	e.quiet(ids...)
	for i, d := range domains {
		e.sentBy(d.replica, "the polls", since(start, e.callsWithin(ids[i])))
	}

	// The label is removed, is no shard's, or is that of another replica's shard.
	start = time.Now()
	for i, wrong := range []string{`null`, `nonsense`, `"` + labels[0] + `"`} {
		domains[i].address.patch(`{metadata: {labels: {%s: %s}}, spec: {forProvider: {tags: {stage: live}}}}`, shardLabel, wrong)
	}
	for i, d := range domains {
		e.eventually("the label to be corrected", func() bool { return d.address.get().GetLabels()[shardLabel] == labels[i] })
		d.address.waitReady()
		e.equal("the tag", e.azure(ids[i], "tags.stage"), "live")
		e.equal("the updates", len(since(start, e.writesTo(ids[i]))), 1)
		e.sentBy(d.replica, "the writes", e.writesTo(ids[i]))
	}
}

// azurerm adds a probe by reading its load balancer and putting that back, under a lock of its process.
func testReferencesAndChildrenAcrossReplicas(e *env, domains []domain) {
	home, other, third := domains[0], domains[1], domains[2]
	id := home.group + "/providers/Microsoft.Network/loadBalancers/" + e.name
	balancer := e.create(newFixture("LoadBalancer", "$NAME", `location: westeurope, resourceGroupName: `+home.name+`, frontendIpConfiguration: [
		{name: named, publicIpAddressIdRef: {name: `+other.name+`}}, {name: selected, publicIpAddressIdSelector: {matchLabels: {role: late}}}]`))
	var probes []*object
	var names []string
	for i := range 8 {
		names = append(names, fmt.Sprint("probe", i))
		probes = append(probes, e.create(newFixture("LoadBalancerProbe", names[i], fmt.Sprint(`loadbalancerIdRef: {name: $NAME}, port: 808`, i))))
	}
	balancer.waitSeen()
	e.create(third.anAddress("late").and(`metadata: {labels: {role: late}}`))
	balancer.waitReady()
	e.contains("the create", e.writesTo(id)[0].Body, other.addressID(other.name), third.addressID("late"))

	for _, probe := range probes {
		probe.waitReady()
	}
	e.equal("the probes", slices.Sorted(slices.Values(e.names(id, "properties.probes"))), names)
	e.equal("the writes, with none to make up for a lost one", len(e.writesTo(id)), 1+len(probes))
	e.sentBy(home.replica, "the writes", e.writesTo(id))
}

func testContestAcrossReplicas(e *env, domains []domain) {
	rivals := make([]*object, len(domains))
	for i, d := range domains {
		rivals[i] = e.create(d.anAddress(fmt.Sprint("$NAME-rival", i)).in(scope(i == 0)).externalName(d.name).with(`tags: {by: rival}`))
	}
	for i, d := range domains {
		rivals[i].waitFailure(failure.ResourceContested, `PublicIP "$NAME/`+d.name+`"`)
		e.equal("the writes during the contest", len(e.writesTo(d.addressID(d.name))), 1)
		d.address.delete()
	}
	for i, d := range domains {
		d.address.waitGone()
		rivals[i].waitTenure(record.Owned)
		e.equal("the tag", e.azure(d.addressID(d.name), "tags.by"), "rival")
		e.sentBy(d.replica, "the writes", e.writesTo(d.addressID(d.name)))
	}
	e.noDeletes()
}

func testLostReplicas(e *env, domains []domain) {
	survivor, killed, frozen := domains[0].replica, domains[1], domains[2]
	halfMade, updated := killed.addressID("running"), frozen.addressID(frozen.name)
	finish := e.inject(simulator.Fault{Path: halfMade, HoldOperation: true})
	running := e.create(killed.anAddress("running"))
	e.waitCalls(1, http.MethodPut, halfMade)
	// The other is to send an update again, which will be out of date when it wakes.
	mend := e.inject(simulator.Fault{Path: updated, Writes: true, Status: http.StatusTooManyRequests, RetryAfter: 2 * time.Second})
	frozen.address.edit(`tags: {stage: old}`)
	e.eventually("the update to be throttled", func() bool { return len(e.throttled()) > 0 })

	killed.replica.Kill()
	thaw := frozen.replica.Freeze()
	lost := time.Now()
	mend()
	frozen.address.edit(`tags: {stage: new}`).waitReady()
	e.waitPolls(2, halfMade)
	// A replica's last renewal may lie some seconds before its end.
	for _, c := range since(lost, slices.Concat(e.callsWithin(halfMade), e.callsWithin(updated))) {
		if after := c.Time.Sub(lost); survivor.Sent(c) && after < leaseTime/2 {
			e.t.Errorf("the successor sent %s after only %s", c, after)
		}
	}
	finish()
	running.waitTenure(record.Owned)
	e.equal("the writes of the create that was cut short", len(e.writesTo(halfMade)), 1)
	e.waitBalanced(survivor)

	e.waitPolls(1, updated) // Events are recorded a little after what they tell of.
	woken := time.Now()
	thaw()
	e.eventually("the frozen replica to end", func() bool { return !frozen.replica.Running() })
	e.contains("its log", frozen.replica.Log(), fence.ErrClosed.Error())
	e.waitPolls(2, updated)
	e.sentBy(survivor, "the calls since the thaw", since(woken, e.calls()))
	e.equal("the writes since the thaw", since(woken, e.azureWrites()), []simulator.Call{})
	e.noKubeWrites(woken)
	e.equal("the tag", e.azure(updated, "tags.stage"), "new")
}
