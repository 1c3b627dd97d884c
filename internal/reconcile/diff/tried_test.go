package diff_test

import (
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

func TestWhatAnUnfinishedUpdateHasSet(t *testing.T) {
	for reason, c := range map[string]struct{ path, before, atRetry, now, want string }{
		"a value that has arrived":          {path: "note", now: `"note": "a"`, want: "note"},
		"one that never did":                {path: "tier", before: `"tier": "Cool"`, atRetry: `"tier": "Cool"`, now: `"tier": "Cool"`},
		"a retry forgets nothing":           {path: "note", atRetry: `"note": "a"`, now: `"note": "a"`, want: "note"},
		"empty is as good as absent":        {path: "tags", now: `"tags": {}`},
		"a member goes by its list":         {path: "rule[a].action", now: `"rule": [{"name": "a"}]`, want: "rule[a].action"},
		"another field's change is nothing": {path: "note", now: `"tier": "Hot"`},
	} {
		paths := []string{c.path}
		tried := diff.Tried(nil).With(paths, block(c.before)).With(paths, block(c.atRetry))
		if got := strings.Join(tried.Reached(block(c.now)), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", reason, got, c.want)
		}
	}
}
