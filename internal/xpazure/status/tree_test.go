package status

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

func key(name string) kinds.Key { return kinds.Key{Group: "example", Kind: "Thing", Name: name} }

// problem returns one that may be waiting for the named objects.
func problem(name string, causes ...string) *Problem {
	p := &Problem{Object: key(name), Reason: "Creating"}
	for _, cause := range causes {
		p.causes = append(p.causes, key(cause))
	}
	return p
}

func failing(name string) *Problem {
	return &Problem{Object: key(name), Reason: "AzureRefused", Failing: true}
}

// outline writes a forest as "a(b c) d".
func outline(problems []*Problem) string {
	var parts []string
	for _, p := range problems {
		part := p.Object.Name
		if len(p.Waiting) > 0 {
			part += "(" + outline(p.Waiting) + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestArrange(t *testing.T) {
	for reason, tc := range map[string]struct {
		problems []*Problem
		want     string
	}{
		"a chain hangs from its root":         {[]*Problem{problem("c", "b"), problem("b", "a"), problem("a")}, "a(b(c))"},
		"a healthy cause is passed over":      {[]*Problem{problem("b", "healthy", "a"), problem("a")}, "a(b)"},
		"an object is under one cause only":   {[]*Problem{problem("a"), problem("b"), problem("c", "b", "a")}, "b(c) a"},
		"a failure goes before a larger wait": {[]*Problem{problem("a"), problem("b", "a"), failing("z")}, "z a(b)"},
		"equals are in the order of names":    {[]*Problem{failing("b"), failing("a")}, "a b"},
		"a cycle has one root":                {[]*Problem{problem("a", "b"), problem("b", "c"), problem("c", "a")}, "c(b(a))"},
		"an object may wait for itself":       {[]*Problem{problem("a", "a")}, "a"},
	} {
		if got := outline(arrange(tc.problems)); got != tc.want {
			t.Errorf("%s: got %s, want %s", reason, got, tc.want)
		}
	}
}

func TestText(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root := failing("group")
		root.Message, root.Since = "403\nForbidden", time.Now().Add(-90*time.Minute)
		causes := arrange([]*Problem{problem("other"), root, problem("account", "group"), problem("queue", "account"), problem("vault", "group")})
		for reason, tc := range map[string]struct {
			report Report
			want   string
		}{
			"health is one line": {Report{Objects: 1}, "Healthy: 1 object.\n"},
			"only roots are explained": {Report{Objects: 9, Unhealthy: 5, Causes: causes}, `Thing group: AzureRefused for 90m
    403 Forbidden
    Thing account waits for it
        Thing queue waits for it
    Thing vault waits for it

Thing other: Creating

Not healthy: 5 of 9 objects, from 2 root causes.
`},
		} {
			var out strings.Builder
			tc.report.Print(console.NewPrinter(&out))
			if diff := cmp.Diff(tc.want, out.String()); diff != "" {
				t.Errorf("%s:\n%s", reason, diff)
			}
		}
	})
}

func TestJSON(t *testing.T) {
	root := failing("a")
	root.Message, root.Since = "403", time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	for want, report := range map[string]Report{
		`{"objects":1,"unhealthy":0,"causes":[]}`: {Objects: 1, Causes: arrange(nil)},
		`{"objects":3,"unhealthy":2,"causes":[{"object":{"group":"example","kind":"Thing","name":"a"},` +
			`"reason":"AzureRefused","message":"403","since":"2026-01-02T03:04:05Z","failing":true,` +
			`"waiting":[{"object":{"group":"example","kind":"Thing","name":"b"},"reason":"Creating","failing":false}]}]}`: {
			Objects: 3, Unhealthy: 2, Causes: arrange([]*Problem{root, problem("b", "a")}),
		},
	} {
		var out strings.Builder
		if err := console.JSON(&out, report); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(strings.Fields(out.String()), ""); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
