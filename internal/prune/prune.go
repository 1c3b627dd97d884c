// Package prune leaves out of one program the parts of azurerm that it can't reach.
//
// The linker can't: azurerm's clients.Client has a field for every service, and each
// service's Registration leads to all of its resources and data sources. So a program
// is built with an overlay in which such parts are blank. Nothing is added or changed,
// and a part goes together with its name, so code that still needs it doesn't compile.
package prune

import (
	"bytes"
	"context"
	"fmt"
	"go/token"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"
)

// Azurerm is the path of the module that is pruned.
const Azurerm = "github.com/hashicorp/terraform-provider-azurerm"

// A Source is the code of some programs, and of azurerm as far as they import it.
type Source struct {
	positions *token.FileSet
	mains     map[string]*packages.Package
	// module is azurerm's.
	module *packages.Module
	// files are those of the packages under azurerm's path, by package.
	files map[string][]*file
	// parts has each part under every name that can cause it to be kept.
	parts map[name][]*part
}

// Load reads the programs that the patterns name in the module at dir. The
// environment says for which platform.
func Load(ctx context.Context, dir string, env []string, patterns ...string) (*Source, error) {
	mains, err := packages.Load(&packages.Config{
		Context: ctx, Dir: dir, Env: env, BuildFlags: []string{"-buildvcs=false"},
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
	}, patterns...)
	if err != nil {
		return nil, fmt.Errorf("cannot load the import graph: %w", err)
	}
	s := &Source{positions: token.NewFileSet(), mains: map[string]*packages.Package{}, files: map[string][]*file{}, parts: map[name][]*part{}}
	for _, main := range mains {
		s.mains[main.Dir] = main
	}
	checked := importer{}
	for p := range packages.Postorder(mains) {
		if len(p.Errors) > 0 {
			return nil, fmt.Errorf("cannot load the import graph: %w", p.Errors[0])
		}
		if isPruned(p) {
			s.module = p.Module
		}
		if err := s.read(p, checked); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func isPruned(p *packages.Package) bool { return p.Module != nil && p.Module.Path == Azurerm }

// A Program is what is left of azurerm for one main package.
type Program struct {
	// Files are the files that have lost something, by their path in azurerm's module.
	// Each line keeps its number, so that a stack trace matches azurerm's source.
	Files map[string][]byte
	// Libraries are the packages that it needs and that no pruning changes, sorted.
	Libraries []string
}

// Prune returns the program whose main package is in a folder.
func (s *Source) Prune(dir string) (Program, error) {
	main := s.mains[dir]
	if main == nil {
		return Program{}, fmt.Errorf("no package in %s was loaded", dir)
	}
	r := reach{parts: s.parts, needed: map[name]bool{}, kept: map[*part]bool{}}
	libraries := map[string]bool{}
	for p := range packages.Postorder([]*packages.Package{main}) {
		if !isPruned(p) && s.files[p.PkgPath] != nil {
			r.need(name{in: p.PkgPath})
		}
	}
	if err := refuseRegistries(r.needed); err != nil {
		return Program{}, err
	}
	program := Program{Files: map[string][]byte{}}
	s.link(main, r, libraries, program.Files)
	maps.DeleteFunc(libraries, func(_ string, unchanged bool) bool { return !unchanged })
	program.Libraries = slices.Sorted(maps.Keys(libraries))
	return program, nil
}

// link goes through the imports that are left, and blanks the files of each package on
// the way. It notes and reports whether a package is free of azurerm.
func (s *Source) link(p *packages.Package, r reach, free map[string]bool, blanked map[string][]byte) bool {
	if is, seen := free[p.PkgPath]; seen {
		return is
	}
	is := !isPruned(p)
	for path, imported := range p.Imports {
		if !isPruned(p) || slices.ContainsFunc(s.files[p.PkgPath], func(f *file) bool { return f.keepsImport(path, r.kept) }) {
			is = s.link(imported, r, free, blanked) && is
		}
	}
	for _, f := range s.files[p.PkgPath] {
		if text := f.without(r.kept); isPruned(p) && !bytes.Equal(text, f.text) {
			blanked[f.path] = text
		}
	}
	free[p.PkgPath] = is
	return is
}
