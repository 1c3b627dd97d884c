// Package console writes for a person: colour on a terminal only, and nothing
// from a manifest or from Azure that a terminal would obey.
package console

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// A Style is an ANSI graphic rendition.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
)

// A Printer writes lines.
type Printer struct {
	out    io.Writer
	colour bool
}

// NewPrinter returns a Printer that colours if out is a terminal and NO_COLOR is not set.
func NewPrinter(out io.Writer) Printer {
	return Printer{out: out, colour: isTerminal(out) && os.Getenv("NO_COLOR") == ""}
}

func isTerminal(out io.Writer) bool {
	f, ok := out.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// Line writes exactly one line, which no pipeline takes for a command, whatever the arguments hold.
func (p Printer) Line(style Style, format string, args ...any) {
	text := inert(Printable(fmt.Sprintf(format, args...)))
	if p.colour && style != Plain {
		text = "\x1b[" + string(style) + "m" + text + "\x1b[0m"
	}
	fmt.Fprintln(p.out, text)
}

// Blank writes an empty line.
func (p Printer) Blank() { fmt.Fprintln(p.out) }

// Printable replaces line breaks and other control characters with spaces.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Count writes a number with its noun, which takes a regular plural.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// JSON writes a report for a pipeline.
func JSON[T any](out io.Writer, report T) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(report); err != nil {
		return err
	}
	// With an escape the value is the same, and no command for a pipeline's runner.
	_, err := io.WriteString(out, logCommand.ReplaceAllString(text.String(), `##$1\u005b`))
	return err
}

// YAML writes objects as one manifest.
func YAML(out io.Writer, objects []*unstructured.Unstructured) error {
	for _, o := range objects {
		text, err := yaml.Marshal(o.Object)
		if err == nil {
			_, err = fmt.Fprintf(out, "---\n%s", text)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s %q: %w", o.GetKind(), o.GetName(), err)
		}
	}
	return nil
}
