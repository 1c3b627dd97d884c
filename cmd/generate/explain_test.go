package main

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/generator"
	"github.com/providerazure/provider-azure/internal/model/family"
)

const repository = "../.."

var explainOnce = sync.OnceValues(func() (*generator.Explanation, error) {
	log.SetOutput(io.Discard)
	return explain(context.Background(), os.DirFS(repository))
})

// explained is what the pinned azurerm gives. All tests share it.
func explained(t *testing.T) *generator.Explanation {
	t.Helper()
	e, err := explainOnce()
	must(t, err)
	return e
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestNearlyEveryFieldHasAMeaning(t *testing.T) {
	e := explained(t)
	if got := e.Tally.Values; got.Percent() < 95 || got.All < len(e.Kinds) {
		t.Errorf("%v fields have a meaning", got)
	}
}

// description matches the first line of one. The others are indented further.
var description = regexp.MustCompile(`^( *)description: \S`)

// withoutDescriptions returns a CRD's other lines, which is much quicker than parsing it.
func withoutDescriptions(text []byte) (lines []string) {
	inside := ""
	for line := range strings.Lines(string(text)) {
		switch {
		case inside != "" && (strings.HasPrefix(line, inside) || line == "\n"), strings.HasPrefix(line, "#"):
		case strings.Contains(line, "description: ") && description.MatchString(line):
			inside = description.FindStringSubmatch(line)[1] + " "
		default:
			inside, lines = "", append(lines, line)
		}
	}
	return lines
}

func TestOnlyDescriptionsDifferFromTheCommittedCRDs(t *testing.T) {
	t.Parallel()
	files := maps.Clone(explained(t).Files)
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return !strings.HasPrefix(name, "crds/") })
	committed, err := os.ReadDir(filepath.Join(repository, family.CRDDir))
	must(t, err)
	if len(files) != len(committed) {
		t.Errorf("got %d CRDs, want %d", len(files), len(committed))
	}
	for _, file := range committed {
		text, err := os.ReadFile(filepath.Join(repository, family.CRDDir, file.Name()))
		must(t, err)
		if want, got := withoutDescriptions(text), withoutDescriptions(files["crds/"+file.Name()]); !slices.Equal(want, got) {
			t.Fatalf("%s: -committed +explained:\n%s", file.Name(), cmp.Diff(want, got))
		}
	}
}

func TestCRDsFitTheLimits(t *testing.T) {
	t.Parallel()
	// etcd takes 1.5 MiB in a request, and Crossplane reads 200 MiB of a package. A CRD is
	// stored as JSON, which is shorter than its YAML.
	const etcd, crossplane = 3 << 19, 200 << 20
	members, err := family.Load(repository)
	must(t, err)
	for _, m := range members {
		stream := 0
		for _, name := range m.CRDs {
			size := len(explained(t).Files["crds/"+name])
			if stream += size; size == 0 || size > etcd {
				t.Errorf("%s has %d bytes", name, size)
			}
		}
		if stream > crossplane {
			t.Errorf("the CRDs of %s have %d bytes", m.Name, stream)
		}
	}
}

func TestNoDescriptionSpeaksOfTerraform(t *testing.T) {
	t.Parallel()
	address := regexp.MustCompile(`https://\S+`)
	for name, text := range explained(t).Files {
		if !strings.HasPrefix(name, "schemas/") || !strings.Contains(name, ".m.") {
			continue
		}
		words := strings.ToLower(address.ReplaceAllString(string(text), ""))
		for _, untrue := range []string{"terraform", "forces a new", "force a new", "ignore_changes", "defined below", "defined above", "documented below", "features` block", "(optional)", "(required)", "**note", `\u0000`} {
			if at := strings.Index(words, untrue); at >= 0 {
				t.Errorf("%s has %q", name, words[max(at-80, 0):min(at+80, len(words))])
			}
		}
	}
}

func TestAServersFieldsAreExplainedInOurNames(t *testing.T) {
	var definition extv1.CustomResourceDefinition
	must(t, yaml.Unmarshal(explained(t).Files["crds/dbforpostgresql.azure.upbound.io_flexibleservers.yaml"], &definition))
	for _, version := range definition.Spec.Versions {
		forProvider := version.Schema.OpenAPIV3Schema.Properties["spec"].Properties["forProvider"]
		if got := forProvider.Properties["skuName"].Description; !strings.Contains(got, "B_Standard_B1ms") || !strings.Contains(got, "Optional.") {
			t.Errorf("%s: skuName lacks an example or our facts: %q", version.Name, got)
		}
		all, err := json.Marshal(forProvider)
		must(t, err)
		if names := regexp.MustCompile("`[a-z]+_[a-z_]+`").FindAll(all, -1); names != nil || !strings.Contains(string(all), "`createMode`") {
			t.Errorf("%s: the descriptions name %s, or not createMode", version.Name, names)
		}
	}
}
