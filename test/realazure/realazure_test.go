// Package realazure tests the command behind `make real-azure`, on the simulator alone.
package realazure

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// A subscription lies in a simulator of its own, and in another tenant than the examples name.
type subscription struct {
	*testing.T
	*simulator.Simulator

	command, dir string
	credentials  simulator.Credentials
	// before is what its other users have there.
	before []string
}

func (s *subscription) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func newSubscription(t *testing.T, command string) *subscription {
	t.Helper()
	s := &subscription{T: t, command: command, dir: t.TempDir()}
	var err error
	s.Simulator, err = simulator.Start(simulator.Options{Dir: s.dir, Strict: true})
	s.must(err)
	t.Cleanup(s.Close)
	s.credentials = s.AddPrincipal(simulator.Principal{TenantID: uuid.NewString()})
	document, err := json.Marshal(s.credentials)
	s.must(err)
	s.must(os.WriteFile(filepath.Join(s.dir, "azure.json"), document, 0o600))
	s.putGroup("records", nil)
	return s
}

func (s *subscription) putGroup(name string, tags map[string]any) {
	s.must(s.Put("/subscriptions/"+s.credentials.SubscriptionID+"/resourceGroups/"+name, map[string]any{"location": "westeurope", "tags": tags}))
	s.before = append(s.before, name)
}

// start runs the command, which can reach only the simulator. Wait returns its output and whether it succeeded.
func (s *subscription) start(verb string, args ...string) (process *os.Process, wait func() (string, bool)) {
	s.Helper()
	args = append([]string{verb, "--credentials=" + filepath.Join(s.dir, "azure.json"), "--metadata-host=" + s.Host(), "--run=test"}, args...)
	if verb == "azure" {
		args = append(args, "--logs="+s.dir, "--limit=5m", "--provider-env=GO_AZURE_SDK_SKIP_POLLING_DELAY=true")
	}
	assets, err := sandbox.Assets(s.Context())
	s.must(err)
	var output strings.Builder
	cmd := exec.CommandContext(s.Context(), s.command, args...)
	cmd.Env = append(s.Env(), "PATH="+os.Getenv("PATH"), "HOME="+s.dir, "KUBEBUILDER_ASSETS="+assets, "TEST_PROVIDERS="+os.Getenv("TEST_PROVIDERS"))
	cmd.Stdout, cmd.Stderr = &output, &output
	s.must(cmd.Start())
	return cmd.Process, func() (string, bool) {
		err := cmd.Wait()
		s.Log("\n" + output.String())
		return output.String(), err == nil
	}
}

// expect waits for the command, and checks how it ended.
func (s *subscription) expect(wait func() (string, bool), success bool, parts ...string) string {
	s.Helper()
	output, succeeded := wait()
	if succeeded != success || strings.Contains(output, s.credentials.ClientSecret) {
		s.Errorf("its success is %t, want %t; or it shows the secret", succeeded, success)
	}
	for _, part := range parts {
		if !strings.Contains(output, part) {
			s.Errorf("its output lacks %q", part)
		}
	}
	return output
}

func (s *subscription) run(success bool, parts []string, verb string, args ...string) string {
	s.Helper()
	_, wait := s.start(verb, args...)
	return s.expect(wait, success, parts...)
}

// expectOnlyOthers checks that Azure has all that the run did not make, and nothing else.
func (s *subscription) expectOnlyOthers() {
	s.Helper()
	var left []string
	for _, id := range s.IDs() {
		left = append(left, filepath.Base(id))
	}
	if slices.Sort(left); !slices.Equal(left, slices.Sorted(slices.Values(s.before))) {
		s.Errorf("Azure has %q, want %q", left, s.before)
	}
}

func TestTheCommand(t *testing.T) {
	command := filepath.Join(t.TempDir(), "lifecycle")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", command, "../../cmd/lifecycle").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for name, scene := range map[string]func(*subscription){
		"a failure, and then a whole life":          failureThenLife,
		"Ctrl-C, and a deletion that Azure refuses": interrupted,
		"refusals": refusals,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scene(newSubscription(t, command))
		})
	}
}

func failureThenLife(s *subscription) {
	s.run(false, []string{"InvalidSpec", "FAIL     testdata/invalid.yaml", "ok       testdata/records.yaml", "ok    restart the providers", "ok    import"},
		"azure", "testdata/invalid.yaml", "testdata/records.yaml")
	s.expectOnlyOthers()
	for _, call := range s.Calls() {
		if call.IsWrite() && strings.Contains(call.Host+call.Path, "records") {
			s.Errorf("a name was not replaced: %s", call)
		}
	}
	log, err := os.ReadFile(filepath.Join(s.dir, "test", "2-records.yaml", "managedidentity.log"))
	if s.must(err); !strings.Contains(string(log), "CreatedExternalResource") || strings.Contains(string(log), s.credentials.ClientSecret) {
		s.Errorf("the log that was kept lacks the create, or shows the secret:\n%s", log)
	}
}

func interrupted(s *subscription) {
	s.Inject(simulator.Fault{Method: http.MethodPut, Path: "/userAssignedIdentities/", Hold: true, After: true})
	allow := s.Inject(simulator.Fault{Method: http.MethodDelete, PathRegexp: regexp.MustCompile(`(?i)/resourceGroups/\w+$`), Status: http.StatusForbidden})
	process, wait := s.start("azure", "testdata/records.yaml", "testdata/invalid.yaml")
	identity := ""
	for deadline := time.Now().Add(5 * time.Minute); identity == "" && time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if ids := slices.DeleteFunc(s.IDs(), func(id string) bool { return !strings.Contains(id, "/userAssignedIdentities/") }); len(ids) > 0 {
			identity = slices.Min(ids)
		}
	}
	s.must(process.Signal(syscall.SIGINT))
	s.expect(wait, false, "are left in Azure", "AuthorizationFailed", "    "+identity+"\n", "not run  testdata/invalid.yaml", "RUN=test AZURE_FLAGS='--metadata-host="+s.Host()+"'")
	s.run(false, []string{"the run test exists already"}, "azure", "testdata/records.yaml")

	allow()
	s.must(s.Put(identity+"/providers/Microsoft.Authorization/locks/keep", map[string]any{"properties": map[string]any{"level": "CanNotDelete"}}))
	s.putGroup("copy", map[string]any{"provider-azure-run": "test"})
	s.run(true, []string{"Azure has no resource group of this run"}, "clean-up")
	s.expectOnlyOthers()

	// A name is no proof that the run made a group.
	s.putGroup(filepath.Base(identity), nil)
	s.run(false, []string{"leaves it alone"}, "clean-up")
	s.expectOnlyOthers()
}

func refusals(s *subscription) {
	s.run(false, []string{"nothing was made", "policy.yaml", "could change the subscription"}, "azure", "testdata/records.yaml", "../../examples/policy.yaml")
	s.run(false, []string{"--credentials must name a file"}, "azure", "testdata/records.yaml", "--credentials=")
	s.run(false, []string{"the run's name"}, "clean-up", "--run=")
	if writes := s.Counts().Writes; writes > 0 {
		s.Errorf("Azure got %d writes", writes)
	}
}
