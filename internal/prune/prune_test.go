package prune_test

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/providerazure/provider-azure/internal/prune"
)

// checkout unpacks a small azurerm and some programs that use it.
func checkout(t *testing.T) (root string, source *prune.Source) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/checkout.txtar")
	must(t, err)
	for i, f := range archive.Files {
		archive.Files[i].Data = bytes.ReplaceAll(f.Data, []byte("AZURERM"), []byte(prune.Azurerm))
	}
	files, err := txtar.FS(archive)
	must(t, err)
	root, err = filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.CopyFS(root, files))
	source, err = prune.Load(t.Context(), root, nil, "./cmd/...")
	must(t, err)
	return root, source
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run runs the program barn. It finds azurerm as the overlay of a real checkout would.
func run(t *testing.T, root string, source *prune.Source, program *prune.Program) (string, error) {
	t.Helper()
	overlay := ""
	if program != nil {
		must(t, os.WriteFile(filepath.Join(root, "go.mod"), bytes.SplitAfter(read(t, root, "go.mod"), []byte("// Not when pruned:\n"))[0], 0o600))
		var err error
		overlay, err = source.WriteOverlay(*program, root, filepath.Join(root, ".cache/barn"))
		must(t, err)
	}
	cmd := exec.CommandContext(t.Context(), "go", "run", "-buildvcs=false", "-overlay="+overlay, "./cmd/barn")
	cmd.Dir = root
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return text
}

func TestAPrunedProgramDoesTheSame(t *testing.T) {
	root, source := checkout(t)
	const want = "loud plugin started\nfarm started\nfarm's table filled\nazurerm_barn: barn of farm, under road-lock, on line 34\nazurerm_silo: updatable\n"
	if got, err := run(t, root, source, nil); err != nil || got != want {
		t.Fatalf("unpruned: %v\n%s", err, got)
	}
	program, err := source.Prune(filepath.Join(root, "cmd/barn"))
	must(t, err)
	if got, err := run(t, root, source, &program); err != nil || got != want {
		t.Errorf("pruned: %v\n%s", err, got)
	}

	var left strings.Builder
	for _, file := range []string{"clients/client", "services/farm/barn", "services/farm/fence", "services/farm/registration", "services/farm/typed", "services/road/road"} {
		path := "internal/" + file + ".go"
		text, original := program.Files[path], read(t, root, "azurerm", path)
		if bytes.Count(text, []byte("\n")) != bytes.Count(original, []byte("\n")) {
			t.Errorf("%s has other line numbers", path)
		}
		rest := original
		for _, c := range text {
			_, after, found := bytes.Cut(rest, []byte{c})
			if rest = after; !found {
				t.Fatalf("%s has gained text", path)
			}
		}
		left.Write(text)
	}
	for text, reason := range map[string]string{
		"Road *":            "a client that only a dropped resource selects, though kept code selects a namesake",
		"client.Road":       "the statement that sets it",
		"resourceFence":     "an untyped resource that is not named",
		"PondResource":      "a typed one",
		"dataSourceBarn":    "a data source",
		"func BuildRoad":    "the rest of a service that lends a constant",
		`"example.com/tar"`: "the import that only that needs",
	} {
		if strings.Contains(left.String(), text) {
			t.Errorf("%s was kept: %s", text, reason)
		}
	}
	if !slices.Contains(program.Libraries, "example.com/hay") || slices.Contains(program.Libraries, "example.com/tar") ||
		slices.ContainsFunc(program.Libraries, func(path string) bool { return strings.HasPrefix(path, prune.Azurerm) }) {
		t.Errorf("the libraries are %q", program.Libraries)
	}
}

func TestAProgramIsPrunedAloneAsAmongOthers(t *testing.T) {
	root, all := checkout(t)
	alone, err := prune.Load(t.Context(), root, nil, "./cmd/barn")
	must(t, err)
	_, err = all.Prune(filepath.Join(root, "cmd/fence"))
	must(t, err)
	a, err := all.Prune(filepath.Join(root, "cmd/barn"))
	must(t, err)
	b, err := alone.Prune(filepath.Join(root, "cmd/barn"))
	must(t, err)
	if !maps.EqualFunc(a.Files, b.Files, bytes.Equal) || !slices.Equal(a.Libraries, b.Libraries) {
		t.Error("the result depends on what else is built")
	}
}

func TestLeavingOutTooMuchDoesNotCompile(t *testing.T) {
	root, source := checkout(t)
	program, err := source.Prune(filepath.Join(root, "cmd/barn"))
	must(t, err)
	delete(program.Files, "internal/services/farm/fence.go") // As if its use of the road had been missed.
	if out, err := run(t, root, source, &program); err == nil || !strings.Contains(out, "has no field or method Road") {
		t.Errorf("got %v:\n%s", err, out)
	}
}

func TestARegistryOfLinkedServicesIsRefused(t *testing.T) {
	root, source := checkout(t)
	if _, err := source.Prune(filepath.Join(root, "cmd/pond")); err == nil || !strings.Contains(err.Error(), "recaser.ReCase") {
		t.Errorf("got %v", err)
	}
}
