package simulator_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const widgetPath = "/providers/Example.Things/widgets/one"

func TestFaultOnWrite(t *testing.T) {
	for _, tc := range []struct {
		reason  string
		fault   simulator.Fault
		status  int // 0 is a dropped connection.
		applied bool
	}{
		{"an error stops the write", simulator.Fault{Status: 403}, 403, false},
		{"an error can hide a write", simulator.Fault{Status: 500, After: true}, 500, true},
		{"a connection drops before the write", simulator.Fault{Drop: true}, 0, false},
		{"a connection drops after the write", simulator.Fault{Drop: true, After: true}, 0, true},
		{"an immediate write has no operation to fail later", simulator.Fault{FailOperation: true}, 400, false},
		{"paths match in any case", simulator.Fault{Status: 503, Path: "/WIDGETS/"}, 503, false},
		{"another method is spared", simulator.Fault{Status: 503, Method: "GET"}, 201, true},
		{"another path is spared", simulator.Fault{Status: 503, PathRegexp: regexp.MustCompile(`widgets$`)}, 201, true},
		{"another principal is spared", simulator.Fault{Status: 503, Principal: "other"}, 201, true},
		{"a sign-in fault spares calls", simulator.Fault{Status: 503, Login: true}, 201, true},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			c := start(t, simulator.Options{})
			c.Inject(tc.fault)
			r, err := c.try("PUT", c.group+widgetPath, `{}`)
			equal(t, "dropped", err != nil, tc.status == 0)
			equal(t, "status", r.status, tc.status)
			equal(t, "logged status", c.Calls()[0].Status, tc.status)
			equal(t, "applied", c.state(c.group+widgetPath) != "", tc.applied)
		})
	}
}

func TestFaultEnds(t *testing.T) {
	c := start(t, simulator.Options{})
	c.Inject(simulator.Fault{Status: 429, Code: "Slow", RetryAfter: 1500 * time.Millisecond, Times: 1})
	remove := c.Inject(simulator.Fault{Status: 403})
	equal(t, "Retry-After", c.want(429, "Slow", "GET", c.group, "").header.Get("Retry-After"), "2")
	c.want(403, "AuthorizationFailed", "GET", c.group, "")
	c.want(403, "AuthorizationFailed", "GET", c.group, "")
	remove()
	remove()
	c.get(c.group)
}

func TestSeededFaultRepeats(t *testing.T) {
	run := func(seed uint64) (statuses string) {
		c := start(t, simulator.Options{})
		c.Inject(simulator.Fault{Status: 503, Probability: 0.5, Seed: seed})
		for range 32 {
			statuses += fmt.Sprint(c.do("GET", c.group, "").status, " ")
		}
		return statuses
	}
	first := run(1)
	equal(t, "the same seed", run(1), first)
	equal(t, "another seed differs", run(2) != first, true)
	equal(t, "both outcomes occur", strings.Contains(first, "200") && strings.Contains(first, "503"), true)
}

func TestHeldCall(t *testing.T) {
	for _, after := range []bool{false, true} {
		c := start(t, simulator.Options{})
		release := c.Inject(simulator.Fault{Hold: true, After: after})
		status := make(chan int)
		go func() {
			r, _ := c.try("PUT", c.group+widgetPath, `{}`)
			status <- r.status
		}()
		eventually(t, "the call is held", func() bool { return len(c.Calls()) == 1 && (c.state(c.group+widgetPath) != "") == after })
		equal(t, "status while held", c.Calls()[0].Status, 0)
		release()
		equal(t, "status", <-status, 201)
	}
}

func TestHeldOperation(t *testing.T) {
	c := start(t, simulator.Options{OperationTime: time.Millisecond})
	id := c.group + clusterPath
	release := c.Inject(simulator.Fault{HoldOperation: true, Times: 1})
	r := c.want(201, "", "PUT", id, cluster)
	equal(t, "operation", c.finish(r).Text("status"), "InProgress")
	equal(t, "state", c.state(id), "Creating")
	equal(t, "a second write", c.do("PUT", id, cluster).body.Text("code"), "OperationNotAllowed")
	release()
	eventually(t, "the operation ends unpolled", func() bool { return c.state(id) == "Succeeded" })
}

func TestFailedOperation(t *testing.T) {
	c := start(t, simulator.Options{OperationTime: time.Hour})
	id := c.group + clusterPath
	c.Inject(simulator.Fault{FailOperation: true, Code: "QuotaExceeded", Times: 3})
	equal(t, "code", c.finish(c.want(201, "", "PUT", id, cluster)).Text("error.code"), "QuotaExceeded")
	equal(t, "state after a failed create", c.state(id), "Failed")
	c.finish(c.want(202, "", "DELETE", id, ""))
	equal(t, "state after a failed delete", c.state(id), "Failed")

	poll := c.want(202, "", "PUT", c.group+accountPath, account).header.Get("Location")
	c.want(202, "", "GET", poll, "")
	c.want(400, "QuotaExceeded", "GET", poll, "")
	equal(t, "an account that failed is not there", c.state(c.group+accountPath), "")

	c.finish(c.want(200, "", "PUT", id, cluster))
	equal(t, "state after another try", c.state(id), "Succeeded")
}

func TestIgnoredProperty(t *testing.T) {
	c := start(t, simulator.Options{})
	id := c.put(c.group+widgetPath, `{"tags":{"a":"old","b":"old"}}`)
	c.Inject(simulator.Fault{IgnoreProperty: "tags.a"})
	c.want(200, "", "PUT", id, `{"tags":{"a":"new","b":"new"}}`)
	equal(t, "tags", fmt.Sprint(c.get(id)["tags"]), "map[a:old b:new]")
}
