package prune

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// An importer has the types of the packages under azurerm's path. Of any other it has
// only the name: those would have to be compiled first, and none can hold one of
// azurerm's types.
type importer map[string]*types.Package

var errOnlyName = errors.New("only its name is known")

func (i importer) Import(path string) (*types.Package, error) {
	if p := i[path]; p != nil && p.Complete() {
		return p, nil
	}
	return i[path], errOnlyName
}

// read cuts a package into parts, if it is azurerm's or may import its internal packages.
// The packages that it imports must have been read.
func (s *Source) read(p *packages.Package, checked importer) error {
	if !strings.HasPrefix(p.PkgPath+"/", Azurerm+"/") {
		checked[p.PkgPath] = types.NewPackage(p.PkgPath, p.Name)
		return nil
	}
	var trees []*ast.File
	for _, path := range p.GoFiles {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		tree, err := parser.ParseFile(s.positions, path, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", p.PkgPath, err)
		}
		relative, err := filepath.Rel(p.Module.Dir, path)
		if err != nil {
			return err
		}
		trees = append(trees, tree)
		s.files[p.PkgPath] = append(s.files[p.PkgPath], &file{path: relative, text: text, imports: map[string][]*part{}})
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}, Defs: map[*ast.Ident]types.Object{}}
	// What depends on an unknown type stays unresolved, and the compiler checks all of it later.
	config := types.Config{Importer: checked, Error: func(error) {}}
	checked[p.PkgPath], _ = config.Check(p.PkgPath, s.positions, trees, info)

	typed := typedResources(trees)
	for i, f := range s.files[p.PkgPath] {
		c := cutter{Source: s, pkg: p, file: f, uses: info.Uses, defs: info.Defs, typed: typed, imported: map[string]string{}}
		c.cut(trees[i])
		slices.SortStableFunc(f.parts, func(a, b *part) int { return a.from - b.from })
	}
	return nil
}
