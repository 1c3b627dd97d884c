package e2e

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// operation is the condition that exists while Azure works on a change.
const operation xpv2.ConditionType = "Operation"

// refused returns the calls that got a status.
func (e *env) refused(status int) []simulator.Call {
	return slices.DeleteFunc(e.calls(), func(c simulator.Call) bool { return c.Status != status })
}

func TestARefusalShowsEverywhereWithinFiveSeconds(t *testing.T) {
	const promised = 5 * time.Second
	e := undisturbed(t)
	for name, c := range map[string]struct {
		verb   string
		status int
		reason failure.Reason
	}{
		"a forbidden create":            {"create", http.StatusForbidden, failure.AzureRefused},
		"a create that azurerm retries": {"create", http.StatusInternalServerError, failure.AzureUnavailable},
		"a throttled create":            {"create", http.StatusTooManyRequests, failure.Throttled},
		"a refused update":              {"update", http.StatusBadRequest, failure.AzureRefused},
		"a delete that azurerm retries": {"delete", http.StatusServiceUnavailable, failure.AzureUnavailable},
		"a failed read":                 {"observe", http.StatusBadGateway, failure.AzureUnavailable},
	} {
		e.run(name, func(e *env) {
			fault := simulator.Fault{Writes: c.verb != "observe", Status: c.status, Code: "NotToday", Message: "Azure's own words."}
			if c.status == http.StatusTooManyRequests {
				fault.RetryAfter = time.Minute
			}
			account := e.create(anAccount.and(pause))
			if c.verb != "create" {
				account.patch(resume).waitReady()
			}
			e.inject(fault)
			switch c.verb {
			case "create":
				account.patch(resume)
			case "update":
				account.edit(`accessTier: Cool`)
			case "delete":
				account.delete()
			}

			says := []string{"cannot " + c.verb + " Account", "NotToday", "Azure's own words"}
			message := account.waitFailure(c.reason, append(says, `Account "$NAME"`)...)
			account.waitEvent(append(says, "Warning "+string(c.reason), "(request ")...)
			e.eventually("the default log to tell", func() bool { return e.holds(e.log(), append(says, "(request ")) })
			refusals := e.refused(c.status)
			if took := time.Since(refusals[0].Time); took > promised {
				e.t.Errorf("it took %s to show", took)
			}
			if !slices.ContainsFunc(refusals, func(c simulator.Call) bool { return strings.Contains(message, c.RequestID) }) {
				e.t.Errorf("the message lacks the ID of a refused request: %s", message)
			}
		})
	}
}

func TestAFailureStandsUntilItIsResolved(t *testing.T) {
	e := shared(t)
	for name, c := range map[string]struct {
		fault  simulator.Fault
		reason failure.Reason
		says   string
	}{
		"refused":              {simulator.Fault{Status: http.StatusForbidden}, failure.AzureRefused, "403 AuthorizationFailed"},
		"refused slowly":       {simulator.Fault{Status: http.StatusForbidden, Delay: 2 * time.Second}, failure.AzureRefused, "403 AuthorizationFailed"},
		"retried by azurerm":   {simulator.Fault{Status: http.StatusServiceUnavailable}, failure.AzureUnavailable, "503"},
		"accepted, then ended": {simulator.Fault{FailOperation: true, Code: "OutOfCapacity", Message: "The region is full."}, failure.AzureRefused, "The region is full"},
		"never answered":       {simulator.Fault{Drop: true}, failure.AzureUnavailable, "cannot create"},
	} {
		e.run(name, func(e *env) {
			c.fault.Method = http.MethodPut
			remove := e.inject(c.fault)
			account := e.create(anAccount)
			account.waitFailure(c.reason, c.says)
			states := account.watch()
			e.waitCalls(len(e.callsTo(http.MethodPut, ownAccount))+2, http.MethodPut, ownAccount)
			for _, state := range states() {
				if synced := state.GetCondition(xpv2.TypeSynced); synced.Status != corev1.ConditionFalse || !strings.Contains(synced.Message, c.says) {
					e.t.Errorf("between retries Synced became %s: %s %s", synced.Status, synced.Reason, synced.Message)
				}
			}

			remove()
			for _, condition := range values.Blocks(account.waitReady().field("status.conditions")) {
				if condition["status"] != "True" || condition["message"] != nil {
					e.t.Errorf("a condition is left over: %s", values.Format(condition))
				}
			}
		})
	}
}

func TestRetriesBackOff(t *testing.T) {
	e := shared(t)
	refusedGroup := func(e *env, limits string) *object {
		e.ownConfig(namespaced).patch(`spec: {reconciliationPolicy: {exponentialFailureRateLimiter: {%s}}}`, limits)
		e.inject(simulator.Fault{Method: http.MethodPut, Status: http.StatusForbidden})
		return e.create(aGroup)
	}
	e.run("with growing pauses", func(e *env) {
		e.inject(simulator.Fault{Method: http.MethodPut, Status: http.StatusForbidden})
		e.create(aGroup)
		tries := e.waitCalls(5, http.MethodPut, ownGroup)
		for i := range 4 {
			if pause, least := tries[i+1].Time.Sub(tries[i].Time), time.Second<<i*3/4; pause < least {
				e.t.Errorf("pause %d took %s, want at least %s", i+1, pause, least)
			}
		}
	})
	e.run("to a cap", func(e *env) {
		refusedGroup(e, `baseDelay: 60s, maxDelay: 60s`)
		// With no cap, the third try would come after three minutes.
		e.within(170*time.Second, "three tries", func() bool { return len(e.callsTo(http.MethodPut, ownGroup)) >= 3 })
	})
	e.run("but an edit retries at once", func(e *env) {
		group := refusedGroup(e, `baseDelay: 1h, maxDelay: 1h`)
		group.waitFailure(failure.AzureRefused)
		e.waitOthersPolls(2)
		e.equal("the tries before the edit", len(e.azureWrites()), 1)
		group.edit(`tags: {stage: live}`)
		e.waitCalls(2, http.MethodPut, ownGroup)
	})
}

var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]+Z`)

func TestALongOperationShowsWhatItDoesAndSinceWhen(t *testing.T) {
	e := shared(t)
	var cluster *object
	during := func(doing xpv2.ConditionReason, ready xpv2.ConditionReason, begin func()) {
		before, writes := time.Now().Truncate(time.Second), len(e.azureWrites())
		release := e.inject(simulator.Fault{Path: ownCluster, HoldOperation: true})
		defer release()
		begin()
		shown := cluster.waitCondition(operation, doing)
		since, err := time.Parse(time.RFC3339, timestamp.FindString(shown.Message))
		if err != nil || since.Before(before) || since.After(time.Now()) {
			t.Errorf("%s began after %s, but the message is %q", doing, before, shown.Message)
		}

		e.eventually("the write", func() bool { return len(e.azureWrites()) > writes })
		e.waitOthersPolls(2)
		now := cluster.reconcile(1).get()
		e.equal("the message later on", now.GetCondition(operation).Message, shown.Message)
		e.equal("Synced meanwhile", now.GetCondition(xpv2.TypeSynced).Status, corev1.ConditionUnknown)
		e.equal("Ready meanwhile", now.GetCondition(xpv2.TypeReady).Reason, ready)
		e.noAzureWrites(writes + 1)
	}

	during("Creating", xpv2.ReasonCreating, func() { cluster = e.create(aCluster) })
	e.equal("the operation afterwards", cluster.waitReady().get().GetCondition(operation).Reason, "")
	during("Updating", xpv2.ReasonAvailable, func() { cluster.edit(`tags: {stage: live}`) })
	cluster.waitReady()
	during("Deleting", xpv2.ReasonDeleting, func() { cluster.delete() })
	cluster.waitGone()
}

func TestAPanicFailsOnlyItsObject(t *testing.T) {
	e := shared(t)
	account := e.create(anAccount).waitReady()
	// azurerm takes the second part of a SKU's name without looking.
	e.drift(ownAccount, `sku: {name: Standard}`)
	account.waitFailure(failure.Panicked, `Account "$NAME"`, "index out of range")

	e.create(anAccount.named("$NAMEtwo")).waitReady()
	e.drift(ownAccount, `sku: {name: Standard_LRS}`)
	account.waitReady()
}

func TestKnownTrapsGetANextStep(t *testing.T) {
	e := shared(t)
	e.run("a soft-deleted namesake", func(e *env) {
		e.inject(simulator.Fault{
			Method: http.MethodPut, Status: http.StatusConflict, Code: "ConflictError",
			Message: "A resource with the same name already exists in deleted state.",
		})
		e.create(anAccount).waitFailure(failure.AzureRefused, "ConflictError", "soft-deleted", "recover or purge")
	})
	e.run("a group that holds resources", func(e *env) {
		group := e.create(aGroup).waitReady()
		const identity = ownGroup + "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/"
		e.put(identity+"first", `location: westeurope`)
		e.put(identity+"second", `location: westeurope`)
		group.delete().waitFailure(failure.ResourceNotEmpty, `"first"`, `"second"`, "userAssignedIdentities", managed.DeleteContents)
		e.noDeletes()

		group.patch(`metadata: {annotations: {%s: "true"}}`, managed.DeleteContents).waitGone()
		e.equal("what is left in Azure", e.resources(""), []string{"$GROUP"})
	})
	e.run("a lock", func(e *env) {
		account := e.create(anAccount).waitReady()
		const lock = "$GROUP/providers/Microsoft.Authorization/locks/keep"
		e.put(lock, `properties: {level: CanNotDelete}`)
		account.delete().waitFailure(failure.AzureRefused, "cannot delete", "ScopeLocked", "$GROUP", "Remove the management lock")

		e.Azure.Delete(e.expand(lock))
		account.waitGone()
	})
	e.run("an unregistered resource provider", func(e *env) {
		e.Azure.SetRegistered(e.credentials.SubscriptionID, "Microsoft.Storage", false)
		account := e.create(anAccount)
		account.waitFailure(failure.AzureRefused, "MissingSubscriptionRegistration", "Register the resource provider Microsoft.Storage", "ResourceProviderRegistration")

		e.create(newFixture("ResourceProviderRegistration", "storage", `name: Microsoft.Storage`))
		account.waitReady()
	})
	e.run("a missing permission", func(e *env) {
		e.inject(simulator.Fault{Writes: true, Status: http.StatusForbidden})
		e.create(anAccount).waitFailure(failure.AzureRefused, "Grant", "the permission Microsoft.Storage/storageAccounts/write")
	})
}
