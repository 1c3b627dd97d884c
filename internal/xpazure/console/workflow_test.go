package console

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAnnotate(t *testing.T) {
	for want, a := range map[string]Annotation{
		"::notice::done": {Level: "notice", Line: 3, Message: "done"},
		"::error file=a%2Cb%3A%25.yaml,line=3,title=A%3A%3Ab::100%250A a::b": {Level: "error", File: "a,b:%.yaml", Line: 3, Title: "A::b", Message: "100%0A\na::b"},
	} {
		var out strings.Builder
		if NewPrinter(&out).Annotate(a); out.String() != want+"\n" {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	}
}

func TestTextIsNeverACommand(t *testing.T) {
	pieces := rapid.SampledFrom([]string{":", "::", "#", "##[", "##vso[", "[", " ", "\u00a0", "\n", "\r", `\`, "error", ","})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		var line, annotation, report strings.Builder
		NewPrinter(&line).Line(Plain, "%s", text)
		NewPrinter(&annotation).Annotate(Annotation{Level: "error", File: text, Title: text, Message: text})
		var read string
		if err := JSON(&report, text); err != nil || json.Unmarshal([]byte(report.String()), &read) != nil || read != text {
			t.Fatalf("%q came back as %q: %v", text, read, err)
		}
		for _, out := range []string{line.String(), strings.Replace(annotation.String(), "::", "", 1), report.String()} {
			if strings.Count(out, "\n") != 1 || strings.Contains(out, "##[") || strings.Contains(out, "##vso[") || strings.HasPrefix(strings.TrimSpace(out), "::") {
				t.Fatalf("%q gives %q", text, out)
			}
		}
	})
}
