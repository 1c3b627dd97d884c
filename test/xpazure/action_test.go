package xpazure

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

// An action is what a runner reads of action.yml.
type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			If, Run string
			Env     map[string]string
		}
	}
}

var expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

// runAction takes the action's steps as a runner would, and returns the outcome of the last. The values are by their names in expressions.
func (s *site) runAction(status int, given map[string]string) (o outcome) {
	s.t.Helper()
	if runtime.GOOS != "linux" {
		s.t.Skip("The action is for Linux runners.")
	}
	text, err := os.ReadFile(filepath.Join(repository, "action.yml"))
	must(s.t, err)
	var a action
	must(s.t, yaml.Unmarshal(text, &a))
	known := map[string]string{"github.action_ref": "v1.2.3", "github.action_repository": "acme/provider-azure", "github.event.pull_request.number": "7"}
	maps.Copy(known, given)
	evaluate := func(text string) string {
		return expression.ReplaceAllStringFunc(text, func(match string) string {
			first, second, _ := strings.Cut(expression.FindStringSubmatch(match)[1], " || ")
			return cmp.Or(known[first], known[second])
		})
	}
	for name, input := range a.Inputs {
		if _, set := known["inputs."+name]; !set {
			known["inputs."+name] = evaluate(input.Default)
		}
	}
	for _, file := range []string{"path", "output", "summary", "calls"} {
		s.write(file, "")
	}
	for i, step := range a.Runs.Steps {
		runner := s.shell
		runner.binary = "bash"
		runner.env = append(runner.env, "GITHUB_ACTION_PATH="+repository, "GITHUB_REPOSITORY=acme/estate", "RUNNER_OS=Linux", "RUNNER_ARCH=X64", "RUNNER_TEMP="+s.t.TempDir(),
			"GITHUB_PATH="+filepath.Join(s.dir, "path"), "GITHUB_OUTPUT="+filepath.Join(s.dir, "output"), "GITHUB_STEP_SUMMARY="+filepath.Join(s.dir, "summary"),
			"PATH="+strings.Join(append(strings.Fields(s.read("path")), filepath.Join(s.dir, "bin"), os.Getenv("PATH")), ":"))
		for name, value := range step.Env {
			runner.env = append(runner.env, name+"="+evaluate(value))
		}
		if i < len(a.Runs.Steps)-1 {
			runner.run(0, "-c", step.Run)
		} else {
			o = runner.run(status, "-c", step.Run)
		}
	}
	return o
}

func (s shell) bash(script string) string {
	s.t.Helper()
	s.binary, s.env = "bash", []string{"PATH=" + os.Getenv("PATH")}
	return strings.TrimSpace(s.run(0, "-ec", script).stdout)
}

func TestTheActionReviewsAPullRequest(t *testing.T) {
	s := newSite(t)
	kept, data := documents(group, storage("location: westeurope")), container("data", "", "")
	s.apply(documents(kept, data))
	s.settle(documents(kept, data))
	p := s.asPipeline()

	// The release's xpazure leads to the one under test. gh serves that release, and has a comment once one was posted.
	p.program("release/xpazure", fmt.Sprintf(`exec %q "$@"`, p.binary))
	p.bash("cd bin/release; tar -czf xpazure_v1.2.3_linux_amd64.tar.gz xpazure; sha256sum *.gz >checksums_v1.2.3.txt")
	p.program("gh", `echo "$@" >>"$HOME/calls"
for last; do :; done
case "$*" in
release*) cp "$HOME"/bin/release/*_v1.2.3* . ;;
*--paginate*) if [ -e "$HOME/comment" ]; then echo 42; fi ;;
*) cp "${last#body=@}" "$HOME/comment" ;;
esac`)
	const folder = "my $(estate)"
	p.write(folder+"/kept.yaml", s.expand(kept))
	p.write(folder+"/data.yaml", s.expand(data))
	base := p.bash("git init -q; git add my*; git -c user.name=test -c user.email=test@example.com commit -qm base; git rev-parse HEAD")
	inputs := map[string]string{
		"github.event.pull_request.base.sha": base, "inputs.files": folder + "\r\n\n", "inputs.plan-args": "--namespace\n  " + s.name,
		"inputs.client-id": p.credentials.ClientID, "inputs.tenant-id": p.credentials.TenantID,
	}
	saved := func(file string) outcome { return outcome{t: t, stdout: p.read(file)} }

	p.runAction(0, inputs).has("No changes")
	saved("output").has("changes=false")
	saved("calls").has("release download v1.2.3 --repo acme/provider-azure", "POST repos/acme/estate/issues/7/comments")

	must(t, os.Remove(filepath.Join(s.dir, folder, "data.yaml")))
	p.runAction(3, inputs).has("::error::Merging this would destroy data")
	saved("calls").has("PATCH repos/acme/estate/issues/comments/42").lacks("POST")
	saved("comment").has("[!CAUTION]", "- Container "+s.name+"/data will be deleted")
	saved("summary").has("[!CAUTION]")
	inputs["inputs.fail-on-destroy"] = "false"
	p.runAction(0, inputs)
	saved("output").has("changes=true", "destroys=true")
	inputs["inputs.fail-on-destroy"] = "no"
	p.runAction(1, inputs).has("fail-on-destroy must be true or false")

	// A mistake is annotated, and the plan of the commit before does not stay.
	inputs["inputs.fail-on-destroy"] = "true"
	p.write(folder+"/data.yaml", s.expand(strings.Replace(data, "forProvider", "forProvidr", 1)))
	p.runAction(1, inputs).has("::error file=" + folder + "/data.yaml")
	saved("comment").has("There is no plan").lacks("CAUTION")
}
