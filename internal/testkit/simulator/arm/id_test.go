package arm

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestParseID(t *testing.T) {
	const group = "/subscriptions/s/resourceGroups/g"
	for _, tc := range []struct{ reason, path, typeName, name, parent string }{
		{"fixed segments have any case", "//SUBSCRIPTIONS/s/resourcegroups/g/", ResourceGroupType, "g", "/subscriptions/s"},
		{"a child's type includes its parent's", group + "/providers/N/a/1/b/2", "N/a/b", "2", group + "/providers/N/a/1"},
		{"an extension's parent is its scope", group + "/providers/N/a/1/providers/M/x/2", "M/x", "2", group + "/providers/N/a/1"},
		{"an action has no name", group + "/providers/N/a/1/listKeys", "N/a/listKeys", "", group + "/providers/N/a/1"},
		{"a name may look like a keyword", group + "/providers/N/a/providers/b/2", "N/a/b", "2", group + "/providers/N/a/providers"},
		{"a provider is addressable", "/subscriptions/s/providers/N", ProviderType, "N", "/subscriptions/s"},
	} {
		if id := ParseID(tc.path); id.Type != tc.typeName || id.Name != tc.name || id.Parent().String() != tc.parent {
			t.Errorf("%s: got %#v", tc.reason, id)
		}
	}
}

func TestAnyPathParsesStably(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		segment := rapid.SampledFrom([]string{"subscriptions", "resourcegroups", "Providers", "N", "a", "B", ""})
		path := strings.Join(rapid.SliceOfN(segment, 0, 12).Draw(t, "segments"), "/")
		id := ParseID(path)
		if again := ParseID(id.String()); again != id {
			t.Fatalf("%#v parses again as %#v", id, again)
		}
		if upper := ParseID(strings.ToUpper(path)); upper.Key() != id.Key() {
			t.Fatalf("the key %q depends on letter case: %q", id.Key(), upper.Key())
		}
		if !id.Within(id.Parent()) || !id.Within(id.Top()) {
			t.Fatalf("%s is not within its parent %s and top %s", id, id.Parent(), id.Top())
		}
	})
}
