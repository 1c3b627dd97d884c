package estates

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// importSubscription finds an estate by its subscription's ID alone. It asks for what the other steps
// don't, observers in cluster scope, and demands that all pass the check and that no listing fails.
func (tr *trial) importSubscription() {
	tr.t.Helper()
	var imported struct {
		Items           []*unstructured.Unstructured
		Skipped, Failed []struct{ ID, Reason string }
	}
	tr.xpazure(&imported, nil, "import", "/subscriptions/"+tr.subscription, "--scope", "cluster", "--credentials", "azure.json", "--no-cluster")
	for _, l := range imported.Failed {
		if strings.Contains(l.Reason, "xpazure check") || strings.HasPrefix(l.Reason, "cannot list it") {
			tr.t.Errorf("%s: %s", l.ID, l.Reason)
		} else {
			tr.t.Logf("%s: %s", l.ID, l.Reason)
		}
	}
	var checked struct{ Checked, Errors int }
	tr.xpazure(&checked, imported.Items, "check", "-f", "-")
	if checked.Checked == 0 || checked.Checked != len(imported.Items) || checked.Errors > 0 {
		tr.t.Errorf("of %d manifests, the check took %d and found %d errors", len(imported.Items), checked.Checked, checked.Errors)
	}
	tr.t.Logf("An estate of %d resources gives %d manifests; %d skipped, %d failed.", len(tr.results), len(imported.Items), len(imported.Skipped), len(imported.Failed))
}
