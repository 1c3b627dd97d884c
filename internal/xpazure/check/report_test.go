package check

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

var (
	logs    = kinds.Key{Group: "storage.example", Kind: "Account", Namespace: "prod", Name: "logs"}
	mistake = Finding{Severity: Error, File: "a.yaml", Line: 7, Object: logs, Path: "spec.tier", Message: "unknown field"}
)

func reportOf(checked, skipped int, findings ...Finding) Report {
	r := Report{Checked: checked, Skipped: skipped}
	r.add(findings...)
	return r
}

func TestAFindingSaysOnlyWhatIsKnown(t *testing.T) {
	cause := errors.New("too large")
	for reason, tc := range map[string]struct {
		finding Finding
		want    string
	}{
		"a field's has every part":    {mistake, "a.yaml:7: error: Account prod/logs: spec.tier: unknown field"},
		"an object may lack its name": {Finding{Severity: Warning, Object: kinds.Key{Kind: "Account", Namespace: "prod"}, Message: "m"}, "warning: Account prod: m"},
		"a document's has no object":  {unreadable(&manifest.Error{File: "a.yaml", Line: 3, Err: cause}), "a.yaml:3: error: too large"},
		"a file's has no line":        {unreadable(&manifest.Error{File: "a.yaml", Err: cause}), "a.yaml: error: too large"},
		"any other has no place":      {unreadable(cause), "error: too large"},
	} {
		if got := tc.finding.String(); got != tc.want {
			t.Errorf("%s: got %q, want %q", reason, got, tc.want)
		}
	}
}

func TestText(t *testing.T) {
	warning := Finding{Severity: Warning, File: "b.yaml", Line: 1, Message: "100%\nsure"}
	for reason, tc := range map[string]struct {
		report Report
		want   string
	}{
		"a clean check is one line":    {reportOf(1, 0), "Checked 1 object: no findings.\n"},
		"other APIs' objects are told": {reportOf(0, 2), "Checked 0 objects: no findings. Skipped 2 objects of other APIs.\n"},
		"each finding is one line, above the totals": {reportOf(3, 1, warning, mistake, warning), `b.yaml:1: warning: 100% sure
a.yaml:7: error: Account prod/logs: spec.tier: unknown field
b.yaml:1: warning: 100% sure

Checked 3 objects: 1 error, 2 warnings. Skipped 1 object of other APIs.
`},
	} {
		var out strings.Builder
		tc.report.Print(console.NewPrinter(&out))
		if diff := cmp.Diff(tc.want, out.String()); diff != "" {
			t.Errorf("%s:\n%s", reason, diff)
		}
	}
}

func TestJSON(t *testing.T) {
	const want = `{
  "checked": 1,
  "skipped": 0,
  "errors": 2,
  "warnings": 0,
  "findings": [
    {
      "severity": "error",
      "file": "a.yaml",
      "line": 7,
      "object": {
        "group": "storage.example",
        "kind": "Account",
        "namespace": "prod",
        "name": "logs"
      },
      "path": "spec.tier",
      "message": "unknown field"
    },
    {
      "severity": "error",
      "message": "no such file"
    }
  ]
}
`
	var out strings.Builder
	if err := console.JSON(&out, reportOf(1, 0, mistake, unreadable(errors.New("no such file")))); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}
