package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// put creates or updates a resource as someone else would. The body is YAML.
func (e *env) put(id, body string, args ...any) {
	e.t.Helper()
	must(e.t, e.Azure.Put(e.expand(id), e.parse(body, args...)))
}

// drift lays YAML over a resource's body, unchecked.
func (e *env) drift(id, body string, args ...any) {
	e.t.Helper()
	change := e.parse(body, args...)
	must(e.t, e.Azure.Mutate(e.expand(id), func(resource map[string]any) {
		for name, v := range values.Overlay(resource, change) {
			resource[name] = v
		}
		dropNulls(resource)
	}))
}

// azure returns the value at a dotted path of a resource's body, or nil.
func (e *env) azure(id, path string) any {
	body, _ := e.Azure.Get(e.expand(id))
	return values.Get(body, path)
}

func (e *env) inAzure(id string) bool { return e.azure(id, "id") != nil }

// waitAzure waits until a dotted path of a resource's body has a value, compared as JSON.
func (e *env) waitAzure(id, path string, want any) {
	e.t.Helper()
	text := e.expand(values.Format(want))
	e.eventually(fmt.Sprintf("%s of %s to be %s", path, id, text), func() bool { return values.Format(e.azure(id, path)) == text })
}

// resources returns the IDs in the env's subscription that hold a text.
func (e *env) resources(part string) []string {
	return slices.DeleteFunc(e.Azure.IDs(), func(id string) bool {
		return !strings.Contains(id, e.credentials.SubscriptionID) || !strings.Contains(id, e.expand(part))
	})
}

// inject adds a fault until remove is called or the test ends. Unless it names a
// host or a principal, it applies to the env's principal.
func (e *env) inject(f simulator.Fault) (remove func()) {
	if f.Host == "" && f.Principal == "" {
		f.Principal = e.credentials.ClientID
	}
	f.Host, f.Path, f.Message = e.expand(f.Host), e.expand(f.Path), e.expand(f.Message)
	remove = e.Azure.Inject(f)
	e.t.Cleanup(remove)
	return remove
}

// calls returns the calls to the env's subscription and data planes.
func (e *env) calls() []simulator.Call {
	return e.Azure.CallsWhere(func(c simulator.Call) bool {
		return c.Principal == e.credentials.ClientID || strings.Contains(c.Host, e.name) || strings.Contains(c.Path, e.credentials.SubscriptionID)
	})
}

// callsTo returns those of calls that have a method, and an ID as their path.
func (e *env) callsTo(method, id string) []simulator.Call {
	id = e.expand(id)
	return slices.DeleteFunc(e.calls(), func(c simulator.Call) bool { return c.Method != method || !strings.EqualFold(c.Path, id) })
}

// azureWrites returns those of calls that ask for a change.
func (e *env) azureWrites() []simulator.Call {
	return slices.DeleteFunc(e.calls(), func(c simulator.Call) bool { return !c.IsWrite() })
}

// waitCalls waits for at least n of callsTo, and returns them all.
func (e *env) waitCalls(n int, method, id string) (calls []simulator.Call) {
	e.t.Helper()
	e.eventually(fmt.Sprintf("%d calls of %s %s", n, method, id), func() bool {
		calls = e.callsTo(method, id)
		return len(calls) >= n
	})
	return calls
}

// noDeletes checks that Azure was never asked to delete anything.
func (e *env) noDeletes() {
	e.t.Helper()
	for _, c := range e.azureWrites() {
		if c.Method == http.MethodDelete {
			e.t.Errorf("an unwanted %s", c)
		}
	}
}

// noAzureWrites checks that there was no write but the first few.
func (e *env) noAzureWrites(but int) {
	e.t.Helper()
	if writes := e.azureWrites()[but:]; len(writes) > 0 {
		e.t.Errorf("%d unwanted writes to Azure, the first with the body %s:\n%s", len(writes), writes[0].Body, last(10, writes))
	}
}

// waitPolls waits until each resource has been read in n more polls.
func (e *env) waitPolls(n int, ids ...string) {
	e.t.Helper()
	start := time.Now()
	for _, id := range ids {
		e.eventually(fmt.Sprintf("%d polls of %s", n, id), func() bool {
			polls, next := 0, start
			for _, c := range e.callsTo(http.MethodGet, id) {
				// One poll may read several times.
				if c.Time.After(next) {
					polls, next = polls+1, c.Time.Add(poll/2)
				}
			}
			return polls >= n
		})
	}
}

// waitOthersPolls waits until the family's provider has polled a resource group
// of another env n times. It is for an object that should not be polled itself.
func (e *env) waitOthersPolls(n int) {
	e.t.Helper()
	other := e.fork(e.t)
	other.create(aGroup).waitReady()
	other.waitPolls(n, ownGroup)
}

// quiet checks that three polls of each resource cause no write to Azure or to
// Kubernetes, by any of the env's objects.
func (e *env) quiet(ids ...string) {
	e.t.Helper()
	azure := len(e.azureWrites())
	e.waitPolls(1, ids...) // Events are recorded a little after what they tell of.
	settled := time.Now()
	e.waitPolls(3, ids...)
	e.noAzureWrites(azure)
	e.noKubeWrites(settled)
}
