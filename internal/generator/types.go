package generator

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/generator/gotypes"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// schemeFile registers all kinds for tests. It is outside apis/, where a member
// changes only its own folders.
const schemeFile = "internal/testkit/apischeme/zz_scheme.go"

// A typesPackage holds the kinds of one API group and version.
type typesPackage struct {
	Group, Version string
	Namespaced     bool
	Kinds          []*kind.Kind
}

// A typesFile holds the types of one kind.
type typesFile struct {
	*typesPackage
	gotypes.Types
	Name, Description string
	// SharedDir holds the kind's namespaced types.
	SharedDir string
}

// writeTypes writes the Go types of each kind's stored versions. The providers
// read objects as unstructured; the types are for other programs.
func (r *run) writeTypes() error {
	packages := map[string]*typesPackage{}
	for _, m := range r.members {
		for _, k := range m.Kinds {
			for _, namespaced := range scopes {
				dir, gvk := typesDir(k, namespaced), k.GVK(namespaced)
				if packages[dir] == nil {
					packages[dir] = &typesPackage{Group: gvk.Group, Version: gvk.Version, Namespaced: namespaced}
				}
				packages[dir].Kinds = append(packages[dir].Kinds, k)
			}
		}
	}
	imports := map[string]string{}
	for _, dir := range slices.Sorted(maps.Keys(packages)) {
		imports[strings.NewReplacer("apis/", "", "/", "").Replace(dir)] = dir
		if err := r.writeTypesPackage(dir, packages[dir]); err != nil {
			return err
		}
	}
	return r.renderGo(schemeFile, "scheme.go.tmpl", imports)
}

func (r *run) writeTypesPackage(dir string, p *typesPackage) error {
	register := path.Join(dir, "zz_register.go")
	if err := r.renderGo(register, "register.go.tmpl", p); err != nil {
		return err
	}
	names := goNames{}
	if err := names.claim(r.files[register], "the package itself"); err != nil {
		return err
	}
	var mistakes []error
	for _, k := range p.Kinds {
		types, err := gotypes.For(k, p.Namespaced)
		if err != nil {
			mistakes = append(mistakes, kind.Mistake(k.Declared, "%v", err))
			continue
		}
		file := path.Join(dir, "zz_"+k.Singular()+"_types.go")
		data := typesFile{typesPackage: p, Types: types, Name: k.Name, Description: crd.DescribeKind(k), SharedDir: typesDir(k, true)}
		if err := r.renderGo(file, "types.go.tmpl", data); err != nil {
			return err
		}
		if err := names.claim(r.files[file], k.Resource); err != nil {
			mistakes = append(mistakes, kind.Mistake(k.Declared, "%v; rename the newer kind with Kind", err))
		}
	}
	return errors.Join(mistakes...)
}

func typesDir(k *kind.Kind, namespaced bool) string {
	scope, group := "cluster", k.Member
	if namespaced {
		scope = "namespaced"
	}
	if group == family.Root {
		group = "azure"
	}
	if k.Group != "" {
		group = path.Join(k.Member, k.Service())
	}
	return path.Join("apis", scope, group, k.GVK(namespaced).Version)
}

// goNames has the owner of each name that a package declares.
type goNames map[string]string

// claim adds the names that a file declares, and fails on one that is taken.
func (names goNames) claim(source []byte, owner string) error {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return fmt.Errorf("cannot read the types of %s: %w", owner, err)
	}
	for _, id := range declaredIn(file) {
		if other, taken := names[id.Name]; taken {
			return fmt.Errorf("its Go name %s is taken by %s", id.Name, other)
		}
		names[id.Name] = owner
	}
	return nil
}

func declaredIn(file *ast.File) (names []*ast.Ident) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.TypeSpec:
			names = append(names, node.Name)
		case *ast.ValueSpec:
			names = append(names, node.Names...)
		case *ast.FuncDecl:
			if node.Recv == nil {
				names = append(names, node.Name)
			}
		}
		return false
	})
	return names
}
