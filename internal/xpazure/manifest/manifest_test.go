package manifest_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// object is three lines of YAML.
func object(name string) string {
	return "apiVersion: v1\nkind: Secret\nmetadata: {name: " + name + "}\n"
}

func jsonObject(name string) string {
	return `{"apiVersion":"v1","kind":"Secret","metadata":{"name":"` + name + `"}}`
}

func cr(text string) string { return strings.ReplaceAll(text, "\n", "\r") }

func places(objects []manifest.Object) string {
	var all []string
	for _, o := range objects {
		all = append(all, fmt.Sprintf("%s@%d", o.GetName(), o.Line))
	}
	return strings.Join(all, " ")
}

func TestParse(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(object("a"))
	bomb := "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 100) + "]\n"
	for reason, tc := range map[string]struct{ in, want, fault string }{
		"empty documents and comments are skipped": {in: "---\n# x\n---\n\n" + object("a") + "--- # y\n" + object("b") + "---", want: "a@5 b@9"},
		"an empty file has no objects":             {},
		"PowerShell writes UTF-16":                 {in: utf16, want: "a@1"},
		"cat keeps each file's byte-order mark":    {in: "\uFEFF" + object("a") + "---\n\uFEFF" + object("b"), want: "a@1 b@5"},
		"a mark before a separator hides it":       {in: object("a") + "\uFEFF---\n" + object("b"), fault: "f:4: broken YAML: kubectl cannot read a byte-order mark"},
		"so does one after a lone CR":              {in: cr(object("a") + "\uFEFF---\n" + object("b")), fault: "byte-order mark"},
		"lone CRs may end one document's lines":    {in: cr("\n" + object("a")), want: "a@2"},
		"but kubectl sees no separator there":      {in: cr(object("a") + "---\n" + object("b")), fault: "end lines with LF or CRLF"},
		"nor after the end of a document":          {in: object("a") + "...\n" + object("b"), fault: "f:1: broken YAML: kubectl would ignore what follows"},
		"a separator stands alone":                 {in: object("a") + "---\n--- " + jsonObject("b"), want: "a@1", fault: "f: broken YAML: kubectl allows only a comment after ---"},
		"a last line may fill a buffer":            {in: fmt.Sprintf("%4096s", jsonObject("a")), want: "a@1"},
		"Latin-1 is not guessed at":                {in: object("Z\xfcrich"), fault: "UTF-8"},
		"JSON may follow a separator":              {in: object("a") + "---\n" + jsonObject("b") + "\n" + jsonObject("c"), want: "a@1 b@5 c@6"},
		"a later fault has the file's line":        {in: object("a") + "---\n---\nkind: A\nx: [1\n", want: "a@1", fault: "f:8: broken YAML"},
		"a List is flattened":                      {in: "apiVersion: v1\nkind: List\nitems:\n- " + jsonObject("a") + "\n- " + jsonObject("b"), want: "a@4 b@5"},
		"a typed list lends its type":              {in: "apiVersion: v1\nkind: SecretList\nitems:\n- metadata: {name: a}", want: "a@4"},
		"an empty List has no objects":             {in: "apiVersion: v1\nkind: List\nitems:\n"},
		"a kind may end in List":                   {in: "apiVersion: x/v1\nkind: AllowList\nmetadata: {name: a}", want: "a@1"},
		"jq prints one value after another":        {in: jsonObject("a") + "\n\n" + jsonObject("b") + "\n", want: "a@1 b@3"},
		"JSON has escapes that YAML lacks":         {in: "\n" + jsonObject(`\ud83d\ude00`), want: "😀@2"},
		"flow YAML looks like JSON":                {in: "{apiVersion: v1, kind: Secret, metadata: {name: a}}", want: "a@1"},
		"a broken document hides no other":         {in: object("a") + "---\na: b\n\tc: d\n---\n" + object("b"), want: "a@1 b@8", fault: "f:6: broken YAML"},
		"wrong indentation is on its own line":     {in: object("a") + "spec:\n  a: {}\n b: 2\n", fault: "f:6: broken YAML"},
		"cut-off JSON is reported":                 {in: jsonObject("a") + "\n{\"a\":", want: "a@1", fault: "broken YAML"},
		"a map needs a kind":                       {in: "\napiVersion: v1\n", fault: "f:2: not a Kubernetes object: it has no kind"},
		"prose is no object":                       {in: "hello", fault: "f:1: not a Kubernetes object"},
		"items must be a list":                     {in: "apiVersion: v1\nkind: List\nitems: 3", fault: "must be a list"},
		"nesting is limited":                       {in: "a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), fault: "limit of 200 levels"},
		"an alias to itself nests without end":     {in: "a: &a [*a]", fault: "limit of 200 levels"},
		"aliases count at their full size":         {in: bomb, fault: "limit of 64 MiB"},
		"size is limited":                          {in: strings.Repeat("#", manifest.MaxBytes+1), fault: "f: the file is larger than the limit of 64 MiB"},
	} {
		t.Run(reason, func(t *testing.T) {
			objects, err := manifest.Parse("f", strings.NewReader(tc.in))
			if got := places(objects); got != tc.want {
				t.Errorf("got objects %q, want %q", got, tc.want)
			}
			if (err != nil) != (tc.fault != "") || !strings.Contains(fmt.Sprint(err), tc.fault) {
				t.Errorf("got error %v, want %q", err, tc.fault)
			}
		})
	}
}

func TestValuesAreThoseOfKubernetes(t *testing.T) {
	objects, err := manifest.Parse("f", strings.NewReader(object("a")+
		"spec: {bool: no, octal: 0644, date: 2026-01-02, big: 9007199254740993, float: 1.5, 80: x, twice: 1, twice: 2}"))
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]any{
		"bool": false, "octal": int64(420), "date": "2026-01-02", "big": int64(9007199254740993),
		"float": 1.5, "80": "x", "twice": int64(2),
	}
	if diff := cmp.Diff(want, objects[0].Object["spec"]); diff != "" {
		t.Error(diff)
	}
}

func TestLineOf(t *testing.T) {
	objects, err := manifest.Parse("f", strings.NewReader("# first\n---\n"+object("a")+`base: &base
  sku: Basic
spec:
  <<: *base
  rules:
    - port: 1
    - name: b
      port: 2
  tags:
    a.b/c: x
    7: y
`))
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]int{
		"": 3, "status": 3, "spec": 8, "spec.sku": 7, "spec.rules[1]": 12, "spec.rules[1].port": 13,
		"spec.rules[5].port": 10, "spec.tags[a.b/c]": 15, "spec.tags[7]": 16, "spec.absent.deeper": 8, "[": 3,
	} {
		if got := objects[0].LineOf(path); got != want {
			t.Errorf("LineOf(%q) = %d, want %d", path, got, want)
		}
	}
}

func TestRepeatedKeys(t *testing.T) {
	objects, err := manifest.Parse("f", strings.NewReader(object("a")+"base: &b {x: 1}\nspec: {<<: *b, x: 2, z: 1, z: 2, rules: [{}, {port: 1, port: 2}]}"))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"spec.z", "spec.rules[1].port"}, objects[0].RepeatedKeys()); diff != "" {
		t.Error(diff)
	}
}

func TestRead(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.yaml": object("a"), "sub/b.YML": object("b"), "sub/c.json": jsonObject("c"), "sub/broken.yaml": "a: [",
		"README.md": "prose", ".git/x.yaml": "prose", ".hidden.yaml": "prose", "empty/.keep": "",
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	objects, err := manifest.Read(strings.NewReader(object("in")), "-", dir, dir+"/./a.yaml", dir+"/absent.yaml", dir+"/empty")
	if got, want := places(objects), "in@1 a@1 b@1 c@1"; got != want {
		t.Errorf("got objects %q, want %q", got, want)
	}
	faults := manifest.Faults(err)
	var broken *manifest.Error
	if len(faults) != 3 || !errors.As(faults[0], &broken) || broken.File != dir+"/sub/broken.yaml" ||
		!errors.Is(faults[1], os.ErrNotExist) || !strings.Contains(faults[2].Error(), "holds no .yaml") {
		t.Errorf("want a broken file, an absent file and an empty folder, got %q", faults)
	}
}

func TestHowAFileIsSavedChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text string
		var want []string
		for i := range rapid.IntRange(0, 5).Draw(t, "objects") {
			text += rapid.SampledFrom([]string{"---\n", "---\n---\n", "--- # x\n\n", "...\n---\n# y\n"}).Draw(t, "separator")
			name := fmt.Sprint("o", i)
			want = append(want, fmt.Sprintf("%s@%d", name, strings.Count(text, "\n")+1))
			text += object(name) + "text: |\n  one\n  ---\n"
		}
		text = strings.TrimPrefix(text, "...")
		text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
		saved, err := rapid.SampledFrom([]encoding.Encoding{
			unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		}).Draw(t, "encoding").NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		objects, err := manifest.Parse("f", strings.NewReader(saved))
		if got := places(objects); err != nil || got != strings.Join(want, " ") {
			t.Fatalf("got %q and error %v, want %q", got, err, want)
		}
		for _, o := range objects {
			if got := o.LineOf("text"); got != o.Line+3 {
				t.Fatalf("%s starts at line %d, and its fourth line is %d", o.GetName(), o.Line, got)
			}
			if o.Object["text"] != "one\n---\n" {
				t.Fatalf("the block of %s is %q", o.GetName(), o.Object["text"])
			}
		}
	})
}
