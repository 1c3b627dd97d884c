package check

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// A Severity says whether a finding stops an object from working.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// A Finding is one thing wrong in a file.
type Finding struct {
	Severity Severity `json:"severity"`
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	// Object and Path are absent if the file itself is at fault.
	Object kinds.Key `json:"object,omitzero"`
	// Resource is a composed object's name within its Composition.
	Resource string `json:"resource,omitempty"`
	// ResourceKind is set if Object is that Composition. Path is then the composed object's.
	ResourceKind string `json:"resourceKind,omitempty"`
	Path         string `json:"path,omitempty"`
	Message      string `json:"message"`
}

// about starts a finding in an object.
func about(o manifest.Object) Finding {
	return Finding{File: o.File, Object: kinds.KeyOf(o.Unstructured), Resource: o.GetAnnotations()[admission.ResourceName]}
}

// of completes a finding.
func (f Finding) of(fault admission.Fault, line int) Finding {
	f.Severity, f.Line, f.Path, f.Message = Error, line, fault.Path, fault.Message
	if fault.Warning {
		f.Severity = Warning
	}
	return f
}

// subject names the finding's object. One with no name goes by its name in its Composition.
func (f Finding) subject() string {
	object, resource := strings.TrimRight(f.Object.String(), " /"), ""
	if f.Resource != "" {
		resource = " (" + f.Resource + ")"
	}
	switch {
	case f.ResourceKind != "":
		return object + ": " + f.ResourceKind + resource
	case f.Object.Name == "" && f.Resource != "":
		return f.Object.Kind + resource
	}
	return object
}

// String has the form that editors and CI systems link to its line.
func (f Finding) String() string {
	var parts []string
	add := func(when bool, part string) {
		if when {
			parts = append(parts, part)
		}
	}
	add(f.File != "", manifest.Place(f.File, f.Line))
	add(true, string(f.Severity))
	add(f.Object.Kind != "", f.subject())
	add(f.Path != "", f.Path)
	return strings.Join(append(parts, f.Message), ": ")
}

// A Report is the outcome of a check.
type Report struct {
	// Checked counts the family's objects and the Compositions in which one was read, and Skipped all others.
	Checked  int       `json:"checked"`
	Skipped  int       `json:"skipped"`
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
	Findings []Finding `json:"findings"`
	// Notes say what could not be checked.
	Notes []string `json:"notes,omitempty"`
}

func (r *Report) add(findings ...Finding) {
	for _, f := range findings {
		if f.Severity == Warning {
			r.Warnings++
		} else {
			r.Errors++
		}
	}
	r.Findings = append(r.Findings, findings...)
}

func unreadable(err error) Finding {
	if fault, ok := errors.AsType[*manifest.Error](err); ok {
		return Finding{Severity: Error, File: fault.File, Line: fault.Line, Message: fault.Err.Error()}
	}
	return Finding{Severity: Error, Message: err.Error()}
}

// Print writes the report for a person.
func (r Report) Print(out console.Printer) {
	for _, f := range r.Findings {
		out.Line(map[Severity]console.Style{Error: console.Red, Warning: console.Yellow}[f.Severity], "%s", f)
	}
	for _, note := range r.Notes {
		out.Line(console.Yellow, "note: %s", note)
	}
	r.printTotals(out)
}

// Annotate writes the report as workflow commands of GitHub Actions, and then its totals.
func (r Report) Annotate(out console.Printer) {
	for _, f := range r.Findings {
		a := console.Annotation{Level: string(f.Severity), Line: f.Line, Title: cmp.Or(f.subject(), "xpazure check"), Message: f.Message}
		if f.Path != "" {
			a.Message = f.Path + ": " + a.Message
		}
		if f.File != "" {
			// A run's log shows only the message, and a pull request only the first few annotations.
			a.Message += " (" + manifest.Place(f.File, f.Line) + ")"
		}
		if f.File != "" && f.File != "<stdin>" {
			a.File = filepath.ToSlash(filepath.Clean(f.File))
		}
		out.Annotate(a)
	}
	for _, note := range r.Notes {
		out.Annotate(console.Annotation{Level: "notice", Title: "xpazure check", Message: note})
	}
	r.printTotals(out)
}

func (r Report) printTotals(out console.Printer) {
	skipped := ""
	if r.Skipped > 0 {
		skipped = fmt.Sprintf(" Skipped %s of other APIs.", console.Count(r.Skipped, "object"))
	}
	if len(r.Findings) == 0 {
		out.Line(console.Green, "Checked %s: no findings.%s", console.Count(r.Checked, "object"), skipped)
		return
	}
	out.Blank()
	out.Line(console.Bold, "Checked %s: %s, %s.%s", console.Count(r.Checked, "object"), console.Count(r.Errors, "error"), console.Count(r.Warnings, "warning"), skipped)
}
