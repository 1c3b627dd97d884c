package manifest_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// swollen is a small document that is within the limits by itself, and expands to 60 MiB.
var swollen = "a: &a " + strings.Repeat("x", 60<<10) + "\nb: [" + strings.Repeat("*a,", 1<<10) + "]\n---\n"

func TestTheLimitsCountForTheWholeInput(t *testing.T) {
	maps := "a: &a [" + strings.Repeat("{},", 1000) + "]\nb: [" + strings.Repeat("*a,", 1000) + "]\n---\n"
	for reason, tc := range map[string]struct{ in, fault string }{
		"text adds up over documents":    {strings.Repeat(swollen, 30), "f:76: with its aliases expanded, the whole input would take more than the limit of 1.5 GiB"},
		"so do maps, which have no text": {strings.Repeat(maps, 5), "the whole input would take more"},
		"values are counted before they are parsed": {
			"[" + strings.Repeat("1,", manifest.MaxValues), "f:1: with its aliases expanded, the document has more than the limit of 5 million",
		},
		"and with their aliases":         {"a: &a [" + strings.Repeat("1,", 3000) + "]\nb: [" + strings.Repeat("*a,", 3000) + "]", "limit of 5 million"},
		"an alias is as deep as it ends": {"a: &a " + nested(150, "") + "\nb: " + nested(150, "*a"), "limit of 200 levels"},
	} {
		objects, err := manifest.Parse("f", strings.NewReader(tc.in))
		if len(objects) > 0 || len(manifest.Faults(err)) != 1 || !errors.As(err, new(*manifest.LimitError)) || !strings.Contains(err.Error(), tc.fault) {
			t.Errorf("%s: got %d objects and the error %.300v, want %q", reason, len(objects), err, tc.fault)
		}
	}
}

func nested(depth int, inner string) string {
	return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
}

func TestFilesShareTheLimit(t *testing.T) {
	dir := t.TempDir()
	// A byte-order mark keeps these documents from being decoded, once they are counted.
	half := strings.Repeat(strings.Replace(swollen, "\nb:", "\n\uFEFFb:", 1), 15)
	for name, text := range map[string]string{"a.yaml": object("a"), "b.yaml": half, "c.yaml": half, "d.yaml": object("d")} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	objects, err := manifest.Read(nil, dir)
	if got := places(objects); got != "a@1" || !strings.Contains(fmt.Sprint(err), "c.yaml:31: with its aliases expanded, the whole input") {
		t.Errorf("got the objects %q and the error %v", got, err)
	}
}

func TestAnItemOfAListHasItsLines(t *testing.T) {
	objects, err := manifest.Parse("f", strings.NewReader(`apiVersion: v1
kind: List
items:
- `+jsonObject("a")+`
- apiVersion: v1
  kind: SecretList
  items:
  - metadata: {name: b}
    type: x
    type: z
`))
	if got := places(objects); err != nil || got != "a@4 b@8" {
		t.Fatalf("got the objects %q and the error %v", got, err)
	}
	if got := fmt.Sprint(objects[1].LineOf("type"), objects[0].RepeatedKeys(), objects[1].RepeatedKeys()); got != "10 [] [type]" {
		t.Errorf("got the line and the repeated keys %s", got)
	}
}

func TestATabInTheIndentationIsNamed(t *testing.T) {
	const text = `apiVersion: v1
kind: "A"
# A comment.
spec:
  plain: one
  list:
    - a
    - b: {c: 1}
      d: 'e'
  block: |
    text
  last: 1
`
	rapid.Check(t, func(t *rapid.T) {
		lines := strings.Split(text, "\n")
		i := rapid.SampledFrom([]int{0, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11}).Draw(t, "line")
		content := strings.TrimLeft(lines[i], " ")
		spaces := rapid.IntRange(0, max(0, len(lines[i])-len(content)-2)).Draw(t, "spaces")
		lines[i] = strings.Repeat(" ", spaces) + "\t" + content
		saved := object("a") + "---\n" + strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
		_, err := manifest.Parse("f", strings.NewReader(saved))
		if want := fmt.Sprintf("f:%d: broken YAML: a tab in the indentation", i+5); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Fatalf("got the error %v, want %q", err, want)
		}
	})
	_, err := manifest.Parse("f", strings.NewReader("a: |\n  x\n  \tlegal\nb: @\nc: |\n  x\n  \tlegal\n"))
	if want := "f:4: broken YAML: found character"; !strings.HasPrefix(fmt.Sprint(err), want) {
		t.Errorf("got the error %v beside tabs in text, want %q", err, want)
	}
}
