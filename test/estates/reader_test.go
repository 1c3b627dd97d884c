package estates

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// planAsReader plans what has passed as a pipeline would: against itself as the base, and with no right to list
// keys. Nothing has changed, so each resource must be unchanged or unknown.
func (tr *trial) planAsReader() (unchanged, unknown int) {
	tr.t.Helper()
	objects, _ := tr.importAll(passing(tr.results))
	must(tr.t, os.WriteFile(filepath.Join(tr.dir, "base.json"), []byte(asList(objects)), 0o600))
	defer tr.azure.Inject(simulator.Fault{Method: http.MethodPost, Status: http.StatusForbidden, Code: "AuthorizationFailed"})()
	var planned struct {
		Items []struct {
			Object          kinds.Key
			Action, Message string
			Changes         json.RawMessage
			Destroys        bool
		}
	}
	tr.xpazure(&planned, objects, "plan", "-f", "-", "--base", "base.json", "--credentials", "azure.json", "--no-cluster")
	for _, item := range planned.Items {
		switch {
		case item.Destroys || !slices.Contains([]string{"none", "unknown"}, item.Action):
			tr.t.Errorf("%s: %s: %s %s", item.Object, item.Action, item.Message, item.Changes)
		case item.Action == "none":
			unchanged++
		default:
			tr.t.Logf("%s is unknown: %s", item.Object, item.Message)
			unknown++
		}
	}
	return unchanged, unknown
}
