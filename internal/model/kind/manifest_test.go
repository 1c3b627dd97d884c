package kind_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/values"
)

func anyField(*kind.Field) bool { return true }

// checkOutcome compares a result with JSON, and an error with a part of its text.
func checkOutcome(t *testing.T, got values.Block, err error, want, wantErr string) {
	t.Helper()
	if diff := cmp.Diff(kindtest.JSON(want), got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if (err == nil) != (wantErr == "") || (err != nil && !strings.Contains(err.Error(), wantErr)) {
		t.Errorf("got the error %v, want %q", err, wantErr)
	}
}

func TestFromSpec(t *testing.T) {
	secrets := func(ref kind.SecretRef) (map[string][]byte, error) {
		if ref.Name != "there" {
			return nil, errors.New("no such Secret")
		}
		return map[string][]byte{"k": []byte("v")}, nil
	}
	for reason, tc := range map[string]struct{ spec, want, err string }{
		"names become azurerm's at every depth": {
			spec: `{"nodeCount": 0, "network": {"ipRules": ["a"]}, "rule": [{"name": "r"}], "tags": {"camelCase": "x"}}`,
			want: `{"node_count": 0, "network": {"ip_rules": ["a"]}, "rule": [{"name": "r"}], "tags": {"camelCase": "x"}}`,
		},
		"an empty block is not an absent one": {spec: `{"network": {}, "rule": []}`, want: `{"network": {}, "rule": []}`},
		"Secrets give a key or a whole map": {
			spec: `{"passwordSecretRef": {"name": "there", "key": "k"}, "settingsSecretRef": {"name": "there"}}`,
			want: `{"password": "v", "settings": {"k": "v"}}`,
		},
		"a reference without a name is unset": {spec: `{"passwordSecretRef": {"name": "", "key": ""}}`, want: `{}`},
		"a missing Secret is no empty string, and the rest survives": {
			spec: `{"note": "n", "network": {"tokenSecretRef": {"name": "gone", "key": "k"}}}`,
			want: `{"note": "n", "network": {}}`, err: "spec.forProvider.network.tokenSecretRef: no such Secret",
		},
		"a fraction is not rounded": {
			spec: `{"rule": [{}, {"priority": 1.5}]}`, want: `{"rule": [{}, {}]}`, err: "spec.forProvider.rule[1].priority: must be a whole number, not 1.5",
		},
		"nor is one in a list": {spec: `{"ports": [1, 2.5]}`, want: `{}`, err: "spec.forProvider.ports: must be a whole number"},
	} {
		t.Run(reason, func(t *testing.T) {
			got, err := kindtest.Sample().FromSpec(kindtest.JSON(tc.spec), kind.ForProvider, secrets)
			checkOutcome(t, got, err, tc.want, tc.err)
		})
	}
}

func TestNoSecretIsShown(t *testing.T) {
	k := kindtest.Sample()
	rapid.Check(t, func(t *rapid.T) {
		observed := kindtest.Values(k.Fields, anyField).Draw(t, "observed")
		shown := []any{k.ToStatus(observed), k.ToSpec(observed)}
		for _, f := range k.Fields {
			shown = append(shown, f.Display(observed[f.Name]))
		}
		if text := values.Format(shown); strings.Contains(text, kindtest.Secret) {
			t.Fatal(text)
		}
	})
}

func TestStatusSurvivesTheManifest(t *testing.T) {
	k := kindtest.Sample()
	rapid.Check(t, func(t *rapid.T) {
		observed := kindtest.Values(k.Fields, (*kind.Field).InStatus).Draw(t, "observed")
		if diff := cmp.Diff(observed, k.FromStatus(k.ToStatus(observed))); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestManifestPath(t *testing.T) {
	for path, want := range map[string]string{
		"node_count":               "spec.forProvider.nodeCount",
		"network.0.default_action": "spec.forProvider.network.defaultAction",
		"network.0.token":          "spec.forProvider.network.tokenSecretRef",
		"rule.2.priority":          "spec.forProvider.rule[2].priority",
		"tags.team":                "spec.forProvider.tags[team]",
		"name":                     kind.ExternalName,
		"timeouts":                 "timeouts",
	} {
		if got := kindtest.Sample().ManifestPath(path); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
