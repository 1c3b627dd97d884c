package apicheck_test

import (
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/release/internal/apicheck"
)

const promised = `
Queue.storage:
  external name: name
  reference accountId: id of Account.storage
provider:
  --poll: duration, default 10m0s
  -d: --debug
`

func TestCompareContracts(t *testing.T) {
	for reason, tc := range map[string]struct{ from, to, want string }{
		"a new fact is safe":          {"  -d:", "  --shards: int\n  -d:", ""},
		"a new kind is safe":          {"provider:", "Table.storage: {external name: name}\nprovider:", ""},
		"an external name must stay":  {"name: name", "name: the whole ID", `Queue.storage: external name changed from "name" to "the whole ID"`},
		"so must a target":            {"of Account", "of Vault", `Queue.storage: reference accountId changed from "id of Account.storage" to "id of Vault.storage"`},
		"and what is read from it":    {"id of", "url of", `Queue.storage: reference accountId changed from "id of Account.storage" to "url of Account.storage"`},
		"a flag must keep its name":   {"--poll", "--interval", "provider: --poll was removed"},
		"and its default":             {"10m0s", "1m0s", `provider: --poll changed from "duration, default 10m0s" to "duration, default 1m0s"`},
		"a lost subject is one break": {"Queue.", "Line.", "Queue.storage: it is gone from package/contract"},
	} {
		t.Run(reason, func(t *testing.T) {
			breaks, err := apicheck.CompareContracts(
				map[string][]byte{"a.yaml": []byte(promised)},
				map[string][]byte{"b.yaml": []byte(strings.ReplaceAll(promised, tc.from, tc.to))})
			if got := strings.Join(breaks, "\n"); err != nil || got != tc.want {
				t.Errorf("got %q, %v; want %q", got, err, tc.want)
			}
		})
	}
}

func TestADamagedContractIsNamed(t *testing.T) {
	_, err := apicheck.CompareContracts(nil, map[string][]byte{"a.yaml": []byte("provider: [--poll]")})
	if err == nil || !strings.Contains(err.Error(), "cannot read a.yaml") {
		t.Errorf("got the error %v", err)
	}
}
