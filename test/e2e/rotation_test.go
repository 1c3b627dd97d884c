package e2e

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const (
	ownStandIn = ownCluster + "/agentPools/spare"
	resize     = `vmSize: Standard_D4s_v5`
)

func (e *env) rotatingPool() *object {
	e.t.Helper()
	e.putCluster()
	return e.create(aPool.with(`kubernetesClusterId: ` + ownCluster + `, nodeCount: 1, temporaryNameForRotation: spare`)).waitReady()
}

// rotated checks that a pool has its new size, works, and has no stand-in left.
func (e *env) rotated(id string) {
	e.t.Helper()
	e.equal("the size and the state", []any{e.azure(id, "properties.vmSize"), e.azure(id, "properties.provisioningState")}, []any{"Standard_D4s_v5", "Succeeded"})
	e.equal("the stand-in's being left", e.inAzure(ownStandIn), false)
}

func TestARotationThatStopsHalfway(t *testing.T) {
	e := shared(t)
	e.run("a working pool outlasts a stand-in that never worked", func(e *env) {
		pool := e.rotatingPool()
		mend := e.inject(simulator.Fault{Method: http.MethodPut, FailOperation: true})
		pool.edit(resize).waitFailure(failure.AzureRefused)
		e.waitCalls(2, http.MethodDelete, ownStandIn)
		e.equal("the deletions of the working pool", len(e.callsTo(http.MethodDelete, ownPool)), 0)
		mend()
		pool.waitReady()
		e.rotated(ownPool)
	})
	e.run("a stand-in outlasts a pool that does not work", func(e *env) {
		pool := e.rotatingPool()
		mend := e.inject(simulator.Fault{Method: http.MethodPut, PathRegexp: regexp.MustCompile("agentPools/" + e.name + "$"), FailOperation: true})
		pool.edit(resize).waitFailure(failure.ProvisioningFailed, "temporary pool stays")
		e.equal("the deletions of the stand-in", len(e.callsTo(http.MethodDelete, ownStandIn)), 0)
		mend()
		pool.waitReady()
		e.rotated(ownPool)
	})
	e.run("a stand-in that can't be deleted keeps the object from being Synced", func(e *env) {
		pool := e.rotatingPool()
		mend := e.inject(simulator.Fault{Method: http.MethodDelete, Path: "/spare", Status: http.StatusForbidden})
		pool.edit(resize)
		e.waitCalls(3, http.MethodDelete, ownStandIn)
		e.equal("Ready and Synced meanwhile", pool.ready(), false)
		mend()
		pool.waitReady()
		e.rotated(ownPool)
	})
	e.run("and goes with a deleted object", func(e *env) {
		pool := e.rotatingPool()
		mend := e.inject(simulator.Fault{Method: http.MethodDelete, Path: "/spare", Status: http.StatusForbidden})
		pool.edit(resize).waitFailure(failure.AzureRefused)
		pool.delete()
		mend()
		pool.waitGone()
		e.equal("the pools that are left", e.resources("/agentPools/"), []string{ownCluster + "/agentPools/system"})
	})
	e.run("somebody else's pool is no stand-in", func(e *env) {
		pool := e.rotatingPool()
		e.put(ownStandIn, `properties: {count: 1}`)
		pool.edit(resize).waitFailure(failure.AzureRefused, `already has a pool "spare"`)
		e.noAzureWrites(1)
	})
}

// interruptedRotation kills the provider when Azure has deleted the old pool.
func interruptedRotation(ofDefaultPool bool) func(*env, crash) {
	return func(e *env, crash crash) {
		var o *object
		id, edit := ownPool, resize
		if ofDefaultPool {
			o, id, edit = e.create(aCluster.with(`defaultNodePool: {temporaryNameForRotation: spare}`)).waitReady(), ownCluster+"/agentPools/system", "defaultNodePool: {"+resize+"}"
		} else {
			o = e.rotatingPool()
		}
		release := e.inject(simulator.Fault{Method: http.MethodDelete, Hold: true, After: true})
		o.edit("%s", edit)
		e.waitHeld(1, http.MethodDelete)
		crash(release)

		o.waitReady()
		e.rotated(id)
	}
}
