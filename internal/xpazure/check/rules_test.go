package check

import (
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/entrakinds"
)

func TestAnIgnoredFieldThatNoKindHas(t *testing.T) {
	config := object("", "ClusterProviderConfig", "p", `{credentials: {source: None}, ignoreChanges: [owners, "web.redirectUris, onwers"]}`)
	report, err := checked(t, entrakinds.WithoutPlugin(t), entrakinds.Parse(t, config))
	if f := report.Findings; err != nil || len(f) != 1 || f[0].Severity != Error || f[0].Path != "spec.ignoreChanges[1]" || !strings.Contains(f[0].Message, `"onwers"`) {
		t.Errorf("got %+v and %v", f, err)
	}
}
