// Package affected tells which members of the family a change can affect.
package affected

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// everyMember holds the prefixes of what builds, packages or tests all members.
var everyMember = []string{
	"go.mod", "go.sum", "internal/azurerm/go.", "Makefile", "LICENSE", "scripts/", ".ci/", ".github/",
	"cmd/build/", "internal/prune/", "apis/go.", "cmd/generate/", "internal/generator/",
	"release/", "package/crossplane.yaml", "internal/testkit/sandbox/", "internal/testkit/simulator/", "test/",
}

// entraAlone holds the prefixes of the plugin's pin and notices. Every member
// compiles the pin, as part of a package that they all import, but only one uses it.
var entraAlone = []string{"internal/model/family/plugin.go", "package/azuread/"}

// generatedExamples has a folder for each member. An example there only borrows other members' kinds.
const generatedExamples = "examples/generated/"

// records say how each kind has fared. They change with a member's kinds.
var records = []string{"test/examples/unfinished.txt", "test/examples/lives.txt", "test/estates/met.txt"}

var apiGroup = regexp.MustCompile(`[a-z0-9.]*azure(ad)?\.(m\.)?upbound\.io`)

// Members returns, in the list's order, the members whose binary, CRDs or
// examples the changed paths can affect. Paths are relative to the repository.
func Members(ctx context.Context, repository string, changed []string) ([]string, error) {
	members, err := family.Load(repository)
	if err != nil {
		return nil, err
	}
	inputs, err := goInputs(ctx, repository, members)
	if err != nil {
		return nil, err
	}
	affected := []string{}
	for _, member := range members {
		if slices.ContainsFunc(changed, func(file string) bool {
			if hasPrefix(file, entraAlone) {
				return member.Name == family.Entra
			}
			return isShared(file) || inputs[member.Name].has(file) || slices.Contains(servedBy(repository, file), member.Name)
		}) {
			affected = append(affected, member.Name)
		}
	}
	return affected, nil
}

func isShared(file string) bool {
	return !slices.Contains(records, file) && hasPrefix(file, everyMember)
}

func hasPrefix(file string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(file, prefix) })
}

// servedBy returns the members of the API groups in a CRD or an example. A
// CRD's name tells its group even when the file is gone.
func servedBy(repository, file string) []string {
	var text []byte
	switch {
	case path.Dir(file) == family.CRDDir:
		text = []byte(path.Base(file))
	case strings.HasPrefix(file, generatedExamples):
		return []string{path.Base(path.Dir(file))}
	case strings.HasPrefix(file, "examples/"):
		text, _ = os.ReadFile(filepath.Join(repository, file)) // A removed example affects nothing.
	}
	var members []string
	for _, group := range apiGroup.FindAll(bytes.ToLower(text), -1) {
		if member, _, ok := family.ParseGroup(string(group)); ok {
			members = append(members, member)
		}
	}
	return members
}

// inputs are what a binary is compiled from. Folders stand for their Go files,
// so that removed files and those of other platforms count too.
type inputs struct {
	folders  map[string]bool
	embedded []string // Patterns, as in go:embed.
}

func (in inputs) has(file string) bool {
	if strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") && in.folders[path.Dir(file)] {
		return true
	}
	for name := file; name != "." && name != "/"; name = path.Dir(name) {
		for _, pattern := range in.embedded {
			if matches, _ := path.Match(pattern, name); matches {
				return true
			}
		}
	}
	return false
}

func goInputs(ctx context.Context, repository string, members []family.Member) (map[string]inputs, error) {
	root, err := filepath.Abs(repository)
	if err != nil {
		return nil, err
	}
	var mains []string
	for _, member := range members {
		mains = append(mains, "./"+path.Clean(member.Main))
	}
	loaded, err := packages.Load(&packages.Config{
		Context: ctx,
		Dir:     root,
		Mode:    packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedEmbedPatterns,
	}, mains...)
	if err != nil {
		return nil, fmt.Errorf("cannot load the import graph: %w", err)
	}
	relative := func(name string) string { return strings.TrimPrefix(name, root+"/") }
	all := map[string]inputs{}
	for _, member := range members {
		i := slices.IndexFunc(loaded, func(p *packages.Package) bool { return relative(p.Dir) == path.Clean(member.Main) })
		if i < 0 {
			return nil, fmt.Errorf("cannot find %s, the main package of %s", member.Main, member.Name)
		}
		in := inputs{folders: map[string]bool{}}
		for p := range packages.Postorder(loaded[i : i+1]) {
			// A graph with holes would leave members out.
			if len(p.Errors) > 0 {
				return nil, fmt.Errorf("cannot load the import graph of %s: %w", member.Name, p.Errors[0])
			}
			in.folders[relative(p.Dir)] = true
			for _, pattern := range p.EmbedPatterns {
				in.embedded = append(in.embedded, strings.Replace(relative(pattern), "/all:", "/", 1))
			}
		}
		all[member.Name] = in
	}
	return all, nil
}
