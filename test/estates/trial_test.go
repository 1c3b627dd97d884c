package estates

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/estate"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// An outcome is how far a resource has come: the step that it fails, if any.
type outcome string

const (
	passes      outcome = "passes"
	hasNoKind   outcome = "no-kind"
	failsImport outcome = "import"
	failsCheck  outcome = "check"
	failsPlan   outcome = "plan"
)

// A result is what has become of one resource.
type result struct {
	*estate.Resource

	outcome outcome
	// said is xpazure's own account of a failure.
	said string
	kind kind.Entry
	// defaulted says that its read asked for something that the recording lacks.
	defaulted bool
}

func (r *result) fail(at outcome, format string, args ...any) {
	if r.outcome == passes {
		r.outcome, r.said = at, fmt.Sprintf(format, args...)
	}
}

func passing(results []*result) []*result {
	return slices.DeleteFunc(slices.Clone(results), func(r *result) bool { return r.outcome != passes })
}

// A trial runs xpazure against one estate.
type trial struct {
	t                 *testing.T
	server            *estate.Server
	azure             *simulator.Simulator
	dir, subscription string
	results           []*result
}

func newTrial(t *testing.T, e *estate.Estate) *trial {
	t.Helper()
	tr := &trial{t: t, server: estate.NewServer(e), dir: t.TempDir(), subscription: e.Subscription}
	var err error
	tr.azure, err = simulator.Start(simulator.Options{Dir: tr.dir, Intercept: tr.server.Intercept})
	must(t, err)
	t.Cleanup(tr.azure.Close)
	credentials, err := tr.server.Furnish(tr.azure)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(tr.dir, "azure.json"), []byte(values.Format(credentials)), 0o600))
	for _, r := range e.Resources {
		tr.results = append(tr.results, &result{Resource: r, outcome: passes})
	}
	return tr
}

// run tries each resource without those that it mentions, so that its manifest has
// their IDs and names. Then it tries all that pass at once, so that it has references.
func (tr *trial) run() {
	for _, group := range strangers(tr.results) {
		tr.try(group)
		tr.blame(group, tr.server.TakeLacking())
	}
	tr.try(passing(tr.results))
	if writes := tr.azure.CallsWhere(simulator.Call.IsWrite); len(writes) > 0 {
		tr.t.Errorf("xpazure wrote to Azure: %s", writes)
	}
}

// strangers divides resources into few groups, in each of which none mentions another.
func strangers(results []*result) (groups [][]*result) {
	for _, r := range results {
		i := slices.IndexFunc(groups, func(group []*result) bool {
			return !slices.ContainsFunc(group, func(other *result) bool {
				return other.Recording == r.Recording && (r.Mentions(other.Resource) || other.Mentions(r.Resource))
			})
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], r)
	}
	return groups
}

// blame marks the resources of a group for whose reads the rules have answered some paths.
func (tr *trial) blame(group []*result, paths []string) {
	for _, path := range paths {
		asked := arm.ParseID(path)
		for _, r := range group {
			id := arm.ParseID(r.ID)
			below := !id.Is(arm.ResourceGroupType) && asked.Within(id.Top())
			r.defaulted = r.defaulted || below || strings.Contains(strings.ToLower(string(r.Read)), path+`"`)
		}
	}
}

// try takes resources through import, check and plan, each as far as it passes.
func (tr *trial) try(group []*result) {
	objects, owners := tr.importAll(group)
	var checked struct {
		Findings []struct {
			Severity, Path, Message string
			Object                  kinds.Key
		}
	}
	tr.xpazure(&checked, objects, "check", "-f", "-")
	for _, f := range checked.Findings {
		if f.Severity == "error" {
			owners[f.Object].fail(failsCheck, "%s: %s", f.Path, f.Message)
		}
	}
	tr.server.TakeLacking() // An import also reads as the kinds that it then rules out.
	var planned struct {
		Items []struct {
			Object          kinds.Key
			Action, Message string
			Changes         json.RawMessage
		}
	}
	tr.xpazure(&planned, objects, "plan", "-f", "-", "--credentials", "azure.json", "--no-cluster")
	if len(planned.Items) != len(objects) {
		tr.t.Fatalf("the plan has %d items for %d objects", len(planned.Items), len(objects))
	}
	for _, item := range planned.Items {
		if item.Action != "none" {
			owners[item.Object].fail(failsPlan, "%s: %s %s", item.Action, item.Message, strings.Join(strings.Fields(string(item.Changes)), " "))
		}
	}
}

// importAll returns the manifests of resources, and the result that each belongs to.
func (tr *trial) importAll(group []*result) ([]*unstructured.Unstructured, map[kinds.Key]*result) {
	tr.t.Helper()
	args := []string{"import", "--manage", "--contents=false", "-n", "default", "--credentials", "azure.json", "--no-cluster"}
	unseen := map[string]*result{}
	for _, r := range group {
		// Such an ID would end the whole import.
		if in := arm.ParseID(r.ID).Subscription; in != "" && !strings.EqualFold(in, tr.subscription) {
			r.fail(failsImport, "it is in another subscription than the rest of its recording")
		} else {
			args, unseen[r.ID] = append(args, r.ID), r
		}
	}
	take := func(id string) *result {
		r := unseen[id]
		if delete(unseen, id); r == nil {
			tr.t.Fatalf("the import reports %s twice, or unasked", id)
		}
		return r
	}
	var imported struct {
		Items   []*unstructured.Unstructured
		Sources []struct {
			ID     string
			Object kinds.Key
		}
		Skipped, Failed []struct{ ID, Reason string }
	}
	if len(unseen) > 0 {
		tr.xpazure(&imported, nil, args...)
	}
	owners := map[kinds.Key]*result{}
	for i, source := range imported.Sources {
		r := take(source.ID)
		if showsSecret(values.Format(imported.Items[i].Object)) {
			r.fail(failsImport, "its manifest has a secret")
		}
		r.kind, _, _ = catalog.Find(schema.GroupKind{Group: source.Object.Group, Kind: source.Object.Kind})
		owners[source.Object] = r
	}
	for _, l := range imported.Skipped {
		take(l.ID).fail(hasNoKind, "%s", l.Reason)
	}
	for _, l := range imported.Failed {
		take(l.ID).fail(failsImport, "%s", l.Reason)
	}
	for _, r := range unseen {
		r.fail(failsImport, "the import says nothing of it")
	}
	return imported.Items, owners
}

// showsSecret reports whether a text has what the recordings put in the place of a key. They mask public SSH keys too.
func showsSecret(text string) bool {
	return strings.Count(text, "{KEY}") > strings.Count(text, "ssh-rsa {KEY}")
}

// xpazure runs a command with objects on its input, and decodes its report.
func (tr *trial) xpazure(report any, objects []*unstructured.Unstructured, args ...string) {
	tr.t.Helper()
	if args[0] != "import" && len(objects) == 0 {
		return
	}
	repository, err := sandbox.Repository()
	must(tr.t, err)
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(tr.t.Context(), filepath.Join(repository, "bin", "xpazure"), append(args, "-o", "json")...)
	cmd.Dir, cmd.Env = tr.dir, append(tr.azure.Env(), "HOME="+tr.dir)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(asList(objects)), &stdout, &stderr
	status := cmd.Run() // The report has each failure that the status stands for.
	if err := json.Unmarshal(stdout.Bytes(), report); err != nil {
		tr.t.Fatalf("xpazure %s gave no report (%v): %v\n%s", args[0], status, err, &stderr)
	}
}

func asList(objects []*unstructured.Unstructured) string {
	return values.Format(map[string]any{"apiVersion": "v1", "kind": "List", "items": objects})
}
