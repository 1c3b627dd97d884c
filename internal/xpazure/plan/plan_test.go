package plan

import (
	"io"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/testkit/entrakinds"
	"github.com/providerazure/provider-azure/internal/xpazure/cluster"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
)

func TestWithoutThePluginAnObjectFailsBeforeAnySignIn(t *testing.T) {
	p := Planner{Kinds: entrakinds.WithoutPlugin(t), Cluster: cluster.Flags{}.None(), Progress: console.StartProgress(io.Discard, "")}
	report, err := p.Apply(t.Context(), Input{Manifests: entrakinds.Parse(t,
		entrakinds.Object("applications", "Application", "web", "{forProvider: {displayName: web}}"),
		entrakinds.Object("serviceprincipals", "Principal", "web", "{forProvider: {clientIdRef: {name: web}}}"),
	)})
	if err != nil || report.Summary[Fail] != 2 {
		t.Fatalf("got %+v, %v", report, err)
	}
	for _, item := range report.Items {
		if item.Reason != failure.PluginFailed || !strings.Contains(item.Message, "archive and image") {
			t.Errorf("%s: %s: %s", item.Object, item.Reason, item.Message)
		}
	}
}
