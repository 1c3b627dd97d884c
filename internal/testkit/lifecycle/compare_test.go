package lifecycle

import (
	"slices"
	"testing"

	"sigs.k8s.io/yaml"
)

func decode(t *testing.T, text string) (value any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestUnmet(t *testing.T) {
	for _, c := range []struct {
		reason, patch, status string
		want                  []string
	}{
		{"a status may hold more", "{tags: {a: x}}", "{tags: {a: x, b: z}, id: i}", nil},
		{"a set has no order", "{ips: [a, b]}", "{ips: [b, a]}", nil},
		{"Azure completes a list's items", "{rules: [{name: a}]}", "{rules: [{name: a, id: i}]}", nil},
		{"a reference has no namesake", "{keySecretRef: {name: a}}", "{}", nil},
		{"Azure may keep a removed field", "{tier: null}", "{tier: Hot}", nil},
		{"false may be left out", "{enabled: false}", "{}", nil},
		{"a nested value is named", "{pool: {count: 3}}", "{pool: {count: 2}}", []string{"pool.count is 2 in Azure, not 3"}},
		{"a list must be whole", "{ips: [a]}", "{ips: [a, b]}", []string{`ips is ["a","b"] in Azure, not ["a"]`}},
		{"a missing block holds nothing", "{tags: {a: x}}", "{}", []string{`tags.a is null in Azure, not "x"`}},
	} {
		if got := unmet("", decode(t, c.patch), decode(t, c.status)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.reason, got, c.want)
		}
	}
}

func TestChangedPaths(t *testing.T) {
	got := changedPaths("", decode(t, "{data: {key: old, same: 1}, gone: 1}"), decode(t, "{data: {key: new, same: 1}, list: [1]}"))
	if want := []string{"data.key", "gone", "list"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
