package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

func TestCompare(t *testing.T) {
	for reason, tc := range map[string]struct{ old, planned, want string }{
		"a scalar":            {`"node_count": 1`, `"node_count": 2`, `[x.nodeCount from 1 to 2]`},
		"a cleared string":    {`"note": "n"`, `"note": ""`, `[x.note from "n" to (unset)]`},
		"no attribute":        {`"endpoint": "a"`, `"endpoint": "b"`, `[]`},
		"each key of a map":   {`"tags": {"a": "1", "b": "2"}`, `"tags": {"b": "2", "c.d": "3"}`, `[x.tags.a from "1" to (unset) x.tags[c.d] from (unset) to "3"]`},
		"a member of a block": {`"network": {"ip_rules": ["a"]}`, `"network": {"ip_rules": ["b"]}`, `[x.network.ipRules from ["a"] to ["b"]]`},
		"a member of an item": {`"rule": [{}, {"action": "a"}]`, `"rule": [{}, {"action": "b"}]`, `[x.rule[1].action from "a" to "b"]`},
		"a new block":         {``, `"network": {"default_action": "Deny", "token": "t"}`, `[x.network from (unset) to {"defaultAction":"Deny"}]`},
		"a secret":            {`"password": "a"`, `"password": "b"`, `[x.passwordSecretRef from (sensitive) to (sensitive)]`},
		"a long value":        {``, `"note": "` + strings.Repeat("é", 300) + `"`, `[x.note from (unset) to "` + strings.Repeat("é", 199) + `...]`},
	} {
		if got := fmt.Sprint(diff.Compare(sample.Fields, block(tc.old), block(tc.planned), "x")); got != tc.want {
			t.Errorf("%s: got %s, want %s", reason, got, tc.want)
		}
	}
}

func TestNoChangeHoldsASecret(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, c := range diff.Compare(sample.Fields, arguments().Draw(t, "old"), arguments().Draw(t, "planned"), "x") {
			if text := fmt.Sprint(c, c.Old, c.New); strings.Contains(text, kindtest.Secret) {
				t.Fatal(text)
			}
		}
	})
}
