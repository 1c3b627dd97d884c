package apicheck

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// goModule has a cluster package that shares a type with the namespaced one. In
// its text, an apostrophe stands for a backquote.
var goModule = map[string]string{
	"apis/go.mod": "module example.com/apis\n",
	"apis/namespaced/types.go": `package namespaced
import (
	meta "k8s.io/meta/v1"
	"example.com/apis/internal/list"
)
const Barn_Kind = "Barn"
const ( Low = iota; Middle; High )
var Version = meta.Parse("v1")
type Barn struct {
	meta.ObjectMeta 'json:"metadata"'
	Size *float64 'json:"size,omitzero"'
	Door *Door
	note string
}
type Door struct { Open *bool }
type Doors = list.Of[Door]
type Time = meta.Time
func (b *Barn) Paint(colour string) error { return nil }
func (b *Barn) sweep() {}
func Find[T any](name, namespace string) {}
`,
	"apis/namespaced/types_test.go": "package namespaced\nfunc TestBarn() {}\n",
	"apis/internal/list/list.go":    "package list\ntype Of[T any] []T\nfunc Sort() {}\n",
	"apis/cluster/types.go": `package cluster
import shared "example.com/apis/namespaced"
type Shed struct { Gate *Gate }
type Gate = shared.Door
`,
}

func goFiles(texts map[string]string, edits ...string) map[string][]byte {
	files, edit := map[string][]byte{}, strings.NewReplacer(edits...)
	for name, text := range texts {
		files[name] = []byte(strings.ReplaceAll(edit.Replace(text), "'", "`"))
	}
	return files
}

func TestCompareGo(t *testing.T) {
	const ns, cluster = "apis/namespaced: ", "apis/cluster: "
	for reason, tc := range map[string]struct{ edits, want []string }{
		"new names, fields and methods": {edits: []string{"note string", "Note string", "sweep", "Sweep", "type Time", "type New int\ntype Time"}},
		"unexported names":              {edits: []string{"note string", "", "sweep()", "sweep(int)"}},
		"tests and internal packages":   {edits: []string{"TestBarn", "TestShed", "Sort", "Order"}},
		"bodies and parameters' names":  {edits: []string{"return nil", "panic(0)", "colour", "color", "name, namespace string", "a string, b string"}},
		"an import's name":              {edits: []string{`meta "`, `metav1 "`, "meta.", "metav1."}},
		"an alias becomes a struct":     {edits: []string{"= shared.Door", "struct { Open *bool; Ref *string }"}},
		"a struct becomes an alias":     {edits: []string{"type Door struct", "type Door = Hatch\ntype Hatch struct"}},

		"a removed type":   {[]string{"type Time = meta.Time", ""}, []string{ns + "Time was removed"}},
		"a removed method": {[]string{"Paint", "paint"}, []string{ns + "Barn.Paint was removed"}},
		"a removed field, also behind an alias": {
			[]string{"Open *bool", ""}, []string{cluster + "Gate.Open was removed", ns + "Door.Open was removed"},
		},
		"an alias becomes a lesser struct": {[]string{"= shared.Door", "struct{}"}, []string{cluster + "Gate.Open was removed"}},
		"a field's type":                   {[]string{"Door *Door", "Door []Door"}, []string{ns + "Barn.Door changed from *Door to []Door"}},
		"a field's named type":             {[]string{"Door *Door", "Door *Barn"}, []string{ns + "Barn.Door changed from *Door to *Barn"}},
		"a field parts from its type's name": {
			[]string{"= shared.Door", "struct { Open *bool }", "Gate *Gate", "Gate *shared.Door"},
			[]string{cluster + "Shed.Gate changed from *Gate to *shared.Door"},
		},
		"a tag": {
			[]string{"size,omitzero", "size"}, []string{ns + "Barn.Size changed from *float64 `json:\"size,omitzero\"` to *float64 `json:\"size\"`"},
		},
		"a field is no longer embedded": {
			[]string{"meta.ObjectMeta", "ObjectMeta meta.ObjectMeta"},
			[]string{ns + "Barn.ObjectMeta changed from embedded meta.ObjectMeta `json:\"metadata\"` to meta.ObjectMeta `json:\"metadata\"`"},
		},
		"a signature":       {[]string{"colour string", "colour int"}, []string{ns + "Barn.Paint changed from (*) func(string) (error) to (*) func(int) (error)"}},
		"a constraint":      {[]string{"Find[T any]", "Find[T comparable]"}, []string{ns + "Find changed from func[any](string, string) to func[comparable](string, string)"}},
		"a constant":        {[]string{`"Barn"`, `"Shed"`}, []string{ns + `Barn_Kind changed from const = "Barn" to const = "Shed"`}},
		"a counted one":     {[]string{"High", "Higher; High"}, []string{ns + "High changed from const at iota 2 to const at iota 3"}},
		"a variable":        {[]string{`"v1"`, `"v2"`}, []string{ns + `Version changed from var = meta.Parse("v1") to var = meta.Parse("v2")`}},
		"a foreign alias":   {[]string{"meta.Time", "meta.Date"}, []string{ns + "Time changed from type = meta.Time to type = meta.Date"}},
		"a type argument":   {[]string{"Of[Door]", "Of[Barn]"}, []string{ns + "Doors changed from type = list.Of[Door] to type = list.Of[Barn]"}},
		"the module's path": {[]string{"module example.com", "module example.org"}, []string{"apis/go.mod: it no longer declares the module example.com/apis"}},
	} {
		got, err := CompareGo(goFiles(goModule), goFiles(goModule, tc.edits...))
		if err != nil || !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %q, %v; want %q", reason, got, err, tc.want)
		}
	}
}

func TestCompareGoOfWholeFiles(t *testing.T) {
	without := func(name string) map[string][]byte {
		texts := maps.Clone(goModule)
		delete(texts, name)
		return goFiles(texts)
	}
	if got, err := CompareGo(without("apis/go.mod"), nil); got != nil || err != nil {
		t.Errorf("a base that is no module: got %q, %v", got, err)
	}
	if got, err := CompareGo(goFiles(goModule), without("apis/cluster/types.go")); err != nil || !slices.Equal(got, []string{"apis/cluster: the package is gone"}) {
		t.Errorf("a removed package: got %q, %v", got, err)
	}
	if _, err := CompareGo(goFiles(goModule), goFiles(goModule, "type Shed", "typo Shed")); err == nil || !strings.Contains(err.Error(), "cannot read apis/cluster/types.go") {
		t.Errorf("a broken file: got %v", err)
	}
}
