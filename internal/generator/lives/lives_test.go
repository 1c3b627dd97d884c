package lives

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/providerazure/provider-azure/internal/model/kind"
)

const farming = `package farming

func Resources() []Declaration {
	fenced := Carries("fence")
	return []Declaration{
		Resource("azurerm_farm", Example("acres", 10)),
		Resource("azurerm_barn", roofed(), fenced),
	}
}

func roofed() Option { return Example("roof", straw) }

const straw = "straw"
`

func fingerprints(t *testing.T, source, barn string) map[string]string {
	t.Helper()
	all, err := Fingerprints(fstest.MapFS{
		"config/farming/farming.go":            {Data: []byte(source)},
		"examples/generated/farming/farm.yaml": {Data: []byte("kind: Farm")},
		"examples/generated/farming/barn.yaml": {Data: []byte(barn)},
	}, []kind.Entry{{Resource: "azurerm_farm", Member: "farming", Name: "Farm"}, {Resource: "azurerm_barn", Member: "farming", Name: "Barn"}})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestAChangeTouchesOnlyItsKinds(t *testing.T) {
	record := Record{}
	for name, fingerprint := range fingerprints(t, farming, "kind: Barn") {
		record[name] = Result{Fingerprint: fingerprint}
	}
	for _, c := range []struct{ why, old, edited, barn, want string }{
		{"a comment and a line break change nothing", `roofed(), `, "roofed(), // It rains.\n", "kind: Barn", ""},
		{"a kind's own declaration", "10", "11", "kind: Barn", "farming/farm.yaml"},
		{"a constant that a shared option names", `"straw"`, `"slate"`, "kind: Barn", "farming/barn.yaml"},
		{"a variable of the list's function", `"fence"`, `"hedge"`, "kind: Barn", "farming/barn.yaml"},
		{"the example", "", "", "kind: Shed", "farming/barn.yaml"},
	} {
		if got := strings.Join(record.Touched(fingerprints(t, strings.Replace(farming, c.old, c.edited, 1), c.barn)), " "); got != c.want {
			t.Errorf("%s: it touches %q, want %q", c.why, got, c.want)
		}
	}
}

func TestARecordIsReadAsItWasWritten(t *testing.T) {
	want := Record{"a/b.yaml": {"1234", Complete, Failed}, "a/c.yaml": {"5678", Complete, Complete}}
	got, err := Parse([]byte(strings.ReplaceAll(string(want.Format()), "\n", "\r\n")))
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
	if _, err := Parse([]byte("# A comment.\n<<<<<<< HEAD\n")); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("a damaged record gave %v, want its line", err)
	}
}

func TestDrawsRotateWithTheSeed(t *testing.T) {
	names, drawn := strings.Split("abcdefghij", ""), map[string]bool{}
	for seed := range strings.SplitSeq("the quick brown fox jumps over the lazy dog", "") {
		sample := Draw(names, 3, seed)
		if again := Draw(names, 3, seed); len(sample) != 3 || !slices.Equal(sample, again) {
			t.Fatalf("the seed %q drew %v and then %v, want the same three", seed, sample, again)
		}
		for _, name := range sample {
			drawn[name] = true
		}
	}
	if all := Draw(names, 20, ""); len(drawn) != len(names) || len(all) != len(names) {
		t.Errorf("all seeds drew %d names and a large draw %d, want %d", len(drawn), len(all), len(names))
	}
}
