package lifecycle

import (
	"fmt"
	"strings"
)

// A Failure lists what went wrong in one step.
type Failure struct {
	Findings []Finding
}

// A Finding is one failing object, or one thing in Azure.
type Finding struct {
	// Subject is an object's kind, name and place in the manifest, or "Azure".
	Subject string
	Cause   string
}

func (f *Failure) Error() string {
	var text strings.Builder
	for _, finding := range f.Findings {
		fmt.Fprintf(&text, "\n  %s: %s", finding.Subject, finding.Cause)
	}
	return text.String()
}

const azureSubject = "Azure"

// failed returns a *Failure, or nil if there is no finding.
func failed(findings []Finding) error {
	if len(findings) == 0 {
		return nil
	}
	return &Failure{Findings: findings}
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
