package gotypes

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/providerazure/provider-azure/apis"

var moduleDir = filepath.Join(repository, "apis")

// goIn runs the go command in a folder, and returns its output.
func goIn(t *testing.T, dir string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "GOWORK=off")
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return string(out)
}

func read(t *testing.T, elements ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(elements...))
	must(t, err)
	return string(content)
}

func TestTheModuleGraphIsFreeOfAzurerm(t *testing.T) {
	t.Parallel()
	graph := goIn(t, moduleDir, "mod", "graph")
	if !strings.Contains(graph, module+" github.com/crossplane/crossplane-runtime/") {
		t.Fatalf("this is not the module's graph:\n%s", graph)
	}
	if edges := regexp.MustCompile(`(?m)^.*(azurerm|terraform|upjet|go-azure|provider-azure@).*$`).FindAllString(graph, -1); edges != nil {
		t.Errorf("the graph has:\n%s", strings.Join(edges, "\n"))
	}
}

func TestTheModuleRequiresWhatTheProvidersDo(t *testing.T) {
	t.Parallel()
	type version struct{ Path, Version string }
	var apis, root struct {
		Require []version
		Replace []struct{ Old version }
	}
	must(t, json.Unmarshal([]byte(goIn(t, moduleDir, "mod", "edit", "-json")), &apis))
	must(t, json.Unmarshal([]byte(goIn(t, repository, "mod", "edit", "-json")), &root))
	if apis.Replace != nil {
		t.Errorf("apis/go.mod replaces %v, which its importers won't", apis.Replace)
	}
	for _, own := range apis.Require {
		if i := slices.IndexFunc(root.Require, func(v version) bool { return v.Path == own.Path }); i >= 0 && root.Require[i] != own {
			t.Errorf("apis/go.mod has another version than go.mod; run: go -C apis get %s@%s", own.Path, root.Require[i].Version)
		}
	}
}

func TestProvidersImportNoKindsTypes(t *testing.T) {
	t.Parallel()
	var got []string
	for pkg := range strings.FieldsSeq(goIn(t, repository, "list", "-buildvcs=false", "-deps", "./cmd/provider/...")) {
		if dir, ok := strings.CutPrefix(pkg, module+"/"); ok {
			got = append(got, dir)
		}
	}
	slices.Sort(got)
	// The versioned packages hold the configuration kinds of the family and of Entra.
	want := []string{"cluster/azuread/v1beta1", "cluster/v1beta1", "namespaced/azuread/v1beta1", "namespaced/v1beta1", "providerconfig", "reference"}
	if !slices.Equal(got, want) {
		t.Errorf("of apis/ the providers import %q, want %q", got, want)
	}
}

// The page's own text is the program, in a module that knows only apis/.
func TestTheDocumentedExampleRunsInAnotherModule(t *testing.T) {
	t.Parallel()
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```.*?```yaml\n(.*?)```").FindStringSubmatch(read(t, repository, "docs/go-types.md"))
	if blocks == nil {
		t.Fatal("the page has no program followed by its output")
	}
	apis, err := filepath.Abs(moduleDir)
	must(t, err)
	// The requirements are those that `go get` would copy.
	dir, goMod := t.TempDir(), strings.Replace(read(t, apis, "go.mod"), module, "example.com/user", 1)
	for name, content := range map[string]string{
		"main.go": blocks[1],
		"go.mod":  goMod + fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", module, apis),
		"go.sum":  read(t, apis, "go.sum"),
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	if got := goIn(t, dir, "run", "-buildvcs=false", "-ldflags=-s -w", "."); got != blocks[2] {
		t.Errorf("the example prints:\n%s\nbut the page says:\n%s", got, blocks[2])
	}
}
