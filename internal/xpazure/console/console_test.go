package console

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestLine(t *testing.T) {
	for reason, tc := range map[string]struct {
		colour     bool
		style      Style
		text, want string
	}{
		"a pipe gets no colour":            {false, Red, "a", "a\n"},
		"a terminal does":                  {true, Red, "a", "\x1b[31ma\x1b[0m\n"},
		"plain text needs none":            {true, Plain, "a", "a\n"},
		"a value can't start a line":       {false, Plain, "a\r\nb", "a  b\n"},
		"nor give the terminal an order":   {true, Bold, "\x1b[2J\u009b2J\a", "\x1b[1m [2J 2J \x1b[0m\n"},
		"letters of any script are intact": {false, Plain, "Zürich 東京 100%", "Zürich 東京 100%\n"},
	} {
		var out strings.Builder
		Printer{out: &out, colour: tc.colour}.Line(tc.style, "%s", tc.text)
		if out.String() != tc.want {
			t.Errorf("%s: got %q, want %q", reason, out.String(), tc.want)
		}
	}
}

func TestAFileIsNoTerminal(t *testing.T) {
	t.Setenv("NO_COLOR", "")
	t.Setenv("TERM", "xterm")
	file, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if NewPrinter(file).colour {
		t.Error("a file gets colour")
	}
}

func TestCount(t *testing.T) {
	for n, want := range []string{"0 errors", "1 error", "2 errors"} {
		if got := Count(n, "error"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestJSONEscapesControlsButNotHTML(t *testing.T) {
	const want = "{\n  \"file\": \"<stdin>\\u001b\"\n}\n"
	var out strings.Builder
	if err := JSON(&out, map[string]string{"file": "<stdin>\x1b"}); err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", out.String(), err, want)
	}
}

func TestYAML(t *testing.T) {
	const want = "---\nkind: A\nzone: \"1\"\n---\nenabled: \"no\"\nkind: B\n"
	var out strings.Builder
	err := YAML(&out, []*unstructured.Unstructured{
		{Object: map[string]any{"kind": "A", "zone": "1"}},
		{Object: map[string]any{"kind": "B", "enabled": "no"}},
		{Object: map[string]any{"kind": "C", "metadata": map[string]any{"name": "c"}, "spec": func() {}}},
	})
	if out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
	if err == nil || !strings.HasPrefix(err.Error(), `cannot write C "c"`) {
		t.Errorf("an object that is no data gave the error %v", err)
	}
}
