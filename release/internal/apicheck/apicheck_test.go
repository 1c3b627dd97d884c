package apicheck_test

import (
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/release/internal/apicheck"
)

const released = `
metadata: {name: accounts.storage.example}
spec:
  group: storage.example
  scope: Cluster
  names: {kind: Account}
  versions:
    - {name: v1, served: true}
    - name: v2
      served: true
      schema:
        openAPIV3Schema:
          type: object
          required: []
          x-kubernetes-validations: [{rule: a, message: tier is a required parameter}]
          properties:
            size: {type: number}
            tier: {type: string, enum: [hot, cool], default: hot}
            tags: {type: object, additionalProperties: {type: string}}
            rules: {type: array, x-kubernetes-list-type: set, items: {type: object, properties: {port: {type: integer}}}}
`

func TestCompare(t *testing.T) {
	for reason, tc := range map[string]struct{ from, to, want string }{
		"a new optional field is safe":             {"size:", "extra: {type: object, required: [a]}\n            size:", ""},
		"a new version is safe":                    {"- {name: v1", "- {name: v3}\n    - {name: v1", ""},
		"a new allowed value is safe":              {"cool", "cool, cold", ""},
		"a default satisfies a new requirement":    {"required: []", "required: [tier]", ""},
		"a required rule may be rewritten":         {"rule: a", "rule: b", ""},
		"a kind must not leave":                    {"ccount", "bucket", "the kind is gone"},
		"a kind must not change its group":         {"storage.example", "blob.example", "the kind is gone; it may have moved to accounts.blob.example"},
		"a kind must not be renamed":               {"kind: Account", "kind: Acct", "the kind is now named Acct"},
		"the scope must stay":                      {"Cluster", "Namespaced", "the scope changed from Cluster to Namespaced"},
		"a version must stay":                      {"name: v1", "name: v0", "v1 is no longer served"},
		"a version must stay served":               {"v1, served: true", "v1, served: false", "v1 is no longer served"},
		"a field in a list must stay":              {"port:", "ports:", "v2 .rules[*].port was removed"},
		"a type must stay":                         {"type: number", "type: string", "v2 .size changed its type from number to string"},
		"so must that of a map's values":           {"Properties: {type: string}", "Properties: {type: boolean}", "v2 .tags[*] changed its type from string to boolean"},
		"a list type decides how appliers merge":   {"type: set", "type: atomic", "v2 .rules changed its list type from set to atomic"},
		"a field must not become required":         {"required: []", "required: [size]", "v2 .size is newly required"},
		"nor become required through a rule":       {"{rule: a,", "{rule: b, message: size is required}, {rule: a,", "v2 . has a new rule: size is required"},
		"an allowed value must stay":               {"hot, cool", "hot", `v2 .tier no longer allows "cool"`},
		"a free field must not become a selection": {"type: number", "type: number, enum: [1]", "v2 .size now allows only some values"},
	} {
		t.Run(reason, func(t *testing.T) {
			breaks, err := apicheck.Compare(
				map[string][]byte{"a.yaml": []byte(released)},
				map[string][]byte{"a.yaml": []byte(strings.ReplaceAll(released, tc.from, tc.to))})
			if err != nil {
				t.Fatal(err)
			}
			if got := strings.TrimPrefix(strings.Join(breaks, "\n"), "Account.storage.example: "); got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}
