package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/entrakinds"
)

func TestFindingsInWhatIsHandedToApplications(t *testing.T) {
	set := entrakinds.WithoutPlugin(t)
	password := func(name, publish string) string {
		return object("applications", "Password", name, "{forProvider: {applicationIdRef: {name: a}}, writeConnectionSecretToRef: {name: s}, publish: {"+publish+"}}")
	}
	for document, want := range map[string]string{
		password("a", "configMap: {name: app, keys: {ID: status.atProvider.keyId}}, secretKeys: {SECRET: attribute.value}"): "",

		password("a", "configMap: {name: app, keys: {ID: status.atProvider.kyId}}"):      `error spec.publish.configMap.keys.ID: status.atProvider has no field "kyId"`,
		password("a", "configMap: {name: app, keys: {SECRET: status.atProvider.value}}"): "error spec.publish.configMap.keys.SECRET: status.atProvider.value is sensitive",
		password("a", "secretKeys: {attribute.value: status.atProvider.keyId}"):          "error spec.publish.secretKeys[attribute.value]: that key is kept",
		password("a", "secretKeys: {A: attribute.value, A: status.atProvider.keyId}"):    "warning spec.publish.secretKeys.A: it is written twice",
		password("a, annotations: {azure.upbound.io/rotate-password: now}", ""):          "warning metadata.annotations[azure.upbound.io/rotate-password]: a new value would be refused",
	} {
		report, err := checked(t, set, entrakinds.Parse(t, document))
		var got string
		for _, f := range report.Findings {
			got += fmt.Sprintf("%s %s: %s\n", f.Severity, f.Path, f.Message)
		}
		if err != nil || len(report.Findings) != min(len(want), 1) || !strings.HasPrefix(got, want) {
			t.Errorf("%s got %s, %v\nwant %s", document, got, err, want)
		}
	}
}
