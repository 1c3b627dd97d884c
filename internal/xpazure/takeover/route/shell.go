package route

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/alias"
)

const wait = "kubectl wait --timeout=10m"

// These test a pod's container, in jq.
const (
	runsOurs      = `.image | contains("/` + alias.Prefix + `provider-")`
	runsReference = runsOurs + " | not"
	runsDry       = `(.args // []) | index("` + dryRunFlag + `")`
)

// quote makes one word of any text.
func quote[T ~string](text T) string {
	return "'" + strings.ReplaceAll(string(text), "'", `'\''`) + "'"
}

func toJSON[T rule | manifest | []string | string](value T) string {
	data, _ := json.Marshal(value) // These types always have a JSON form.
	return string(data)
}

// A manifest is a Provider, or a patch of one.
type manifest struct {
	APIVersion string            `json:"apiVersion,omitempty"`
	Kind       string            `json:"kind,omitempty"`
	Metadata   *manifestMetadata `json:"metadata,omitempty"`
	Spec       manifestSpec      `json:"spec"`
}

type manifestMetadata struct {
	Name        string            `json:"name"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

type manifestSpec struct {
	Package                  reference `json:"package"`
	SkipDependencyResolution *bool     `json:"skipDependencyResolution,omitempty"`
}

func newProvider(metadata manifestMetadata, pkg reference) manifest {
	return manifest{APIVersion: "pkg.crossplane.io/v1", Kind: "Provider", Metadata: &metadata, Spec: manifestSpec{Package: pkg}}
}

func apply[T rule | manifest](object T) string {
	return fmt.Sprintf("printf %%s %s | kubectl apply -f -", quote(toJSON(object)))
}

// deleteAll deletes the objects of some roles.
func deleteAll(resource string, roles ...role) string {
	names := make([]string, len(roles))
	for i, r := range roles {
		names[i] = string(r)
	}
	return fmt.Sprintf("kubectl delete %s -l %s", resource, quote(roleLabel+" in ("+strings.Join(names, ",")+")"))
}

// orFail is the end of a command that explains why its test has failed.
func orFail(message string) string { return fmt.Sprintf("|| { echo %s >&2; false; }", quote(message)) }

// awaitField waits until a field of a Provider's status has a value, which is a shell word.
func awaitField(m *member, field, word string) string {
	return fmt.Sprintf("%s provider.pkg %s --for=jsonpath='{.status.%s}'=%s", wait, quote(m.provider), field, word)
}

// awaitRevisions waits for the current revisions. A Provider's own condition may still be that of the one before.
func awaitRevisions(members []*member) (commands []string) {
	var names []string
	for _, m := range members {
		names = append(names, quote(m.provider))
	}
	for _, condition := range []string{"RevisionHealthy", "RuntimeHealthy"} {
		commands = append(commands, fmt.Sprintf("%s providerrevision $(kubectl get provider.pkg %s -o jsonpath='{..currentRevision}') --for=condition=%s", wait, strings.Join(names, " "), condition))
	}
	return commands
}

// awaitNoPod waits until no pod of the members passes a test. A kubectl that fails proves nothing.
func awaitNoPod(members []*member, test string) []string {
	if len(members) == 0 {
		return nil
	}
	var names []string
	for _, m := range members {
		names = append(names, m.provider)
	}
	program := fmt.Sprintf(`[.items[] | select(.status.phase != "Failed" and .status.phase != "Succeeded") | .spec.containers[] | select(.name == %q and (%s))] | length`, runtimeContainer, test)
	// With -o json kubectl prints an empty list even if it fails.
	return []string{fmt.Sprintf(`(tries=0; until pods=$(kubectl get pod --all-namespaces -l %s -o json) && test "$(printf %%s "$pods" | jq %s)" = 0; do `+
		`test $((tries += 1)) -lt 300 || { echo 'The former pods are still there after 10 minutes.' >&2; exit 1; }; sleep 2; done)`,
		quote(podLabel+" in ("+strings.Join(names, ",")+")"), quote(program))}
}
