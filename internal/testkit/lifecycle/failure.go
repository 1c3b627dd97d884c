package lifecycle

import (
	"fmt"
	"strings"
)

// A StepError lists what went wrong in one step.
type StepError struct {
	Findings []Finding
}

// A Finding is one failing object, or one thing in Azure.
type Finding struct {
	// Subject is an object's kind, name and place in the manifest, or "Azure".
	Subject string
	Cause   string
}

func (e *StepError) Error() string {
	var text strings.Builder
	for _, finding := range e.Findings {
		fmt.Fprintf(&text, "\n  %s: %s", finding.Subject, finding.Cause)
	}
	return text.String()
}

const azureSubject = "Azure"

// failed returns a *StepError, or nil if there is no finding.
func failed(findings []Finding) error {
	if len(findings) == 0 {
		return nil
	}
	return &StepError{Findings: findings}
}

// findIn returns a finding for each object for which cause gives one.
func findIn(objects []*object, cause func(*object) string) []Finding {
	var findings []Finding
	for _, o := range objects {
		if text := cause(o); text != "" {
			findings = append(findings, Finding{Subject: o.String(), Cause: text})
		}
	}
	return findings
}
