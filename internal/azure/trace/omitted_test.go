package trace_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/azure/trace"
)

func TestAReadGetsTheDefaultsOfWhatItsReplyOmits(t *testing.T) {
	for path, want := range map[string]string{
		"/Things/t":         `"p":{"absent":"On","acl":[9007199254740993],"other":1}`,
		"/things/t/rules/r": `"p": {"acl": [9007199254740993], "other": 1}`,
	} {
		traced := &trace.Trace{Reading: true, Omitted: trace.Omitted{ID: "/things/t", Defaults: map[string]any{"p.absent": "On", "p.other": 2, "p.b.c": 3}}}
		resp, err := over(&holder{status: http.StatusOK}).RoundTrip(httptest.NewRequestWithContext(traced.Context(t.Context()), http.MethodGet, "https://arm.test"+path, nil))
		if err != nil {
			t.Fatal(err)
		}
		got, _ := io.ReadAll(resp.Body) // It is in memory.
		if resp.Body.Close(); !strings.Contains(string(got), want) {
			t.Errorf("%s: azurerm got %s, want it to have %s", path, got, want)
		}
		if own := traced.Of(path).Reply(); strings.Contains(string(own), "absent") {
			t.Errorf("%s: the trace has %s, which is not Azure's own reply", path, own)
		}
	}
}
