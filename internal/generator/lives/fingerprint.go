package lives

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"io/fs"
	"path"
	"strconv"

	"github.com/providerazure/provider-azure/internal/model/kind"
)

// Examples is the folder of the generated examples.
const Examples = "examples/generated"

// Name returns the path of a kind's example in that folder.
func Name(e kind.Entry) string { return e.Member + "/" + e.FileName() + ".yaml" }

// Fingerprints returns, by example, a digest of it and of its kind's declaration with all that this
// names in its package. Comments and layout don't count.
func Fingerprints(repository fs.FS, entries []kind.Entry) (map[string]string, error) {
	declared, err := readDeclarations(repository)
	if err != nil {
		return nil, fmt.Errorf("cannot read the declarations: %w", err)
	}
	all := map[string]string{}
	for _, e := range entries {
		example, err := fs.ReadFile(repository, path.Join(Examples, Name(e)))
		if err != nil {
			return nil, fmt.Errorf("cannot read an example; run `make generate`: %w", err)
		}
		digest := sha256.New()
		digest.Write(example)
		if d, ok := declared[e.Resource]; ok {
			d.names.write(digest, d.call, map[string]bool{})
		}
		all[Name(e)] = hex.EncodeToString(digest.Sum(nil)[:4])
	}
	return all, nil
}

// A declaration is a call of Resource, and the names of its package.
type declaration struct {
	call  *ast.CallExpr
	names names
}

// names has the functions, variables and constants of a package, with the variables of its function Resources.
type names map[string]ast.Node

func readDeclarations(repository fs.FS) (map[string]declaration, error) {
	files, _ := fs.Glob(repository, "config/*/*.go") // The pattern is well formed.
	declared, packages := map[string]declaration{}, map[string]names{}
	for _, file := range files {
		source, err := fs.ReadFile(repository, file)
		if err != nil {
			return nil, err
		}
		tree, err := parser.ParseFile(token.NewFileSet(), file, source, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		if packages[path.Dir(file)] == nil {
			packages[path.Dir(file)] = names{}
		}
		own := packages[path.Dir(file)]
		ast.Inspect(tree, func(n ast.Node) bool {
			if call, ok := n.(*ast.CallExpr); ok && resourceOf(call) != "" {
				declared[resourceOf(call)] = declaration{call: call, names: own}
				return false
			}
			return own.add(n)
		})
	}
	return declared, nil
}

// resourceOf returns the resource that a call declares, or "".
func resourceOf(call *ast.CallExpr) string {
	if function, ok := call.Fun.(*ast.Ident); !ok || function.Name != "Resource" || len(call.Args) == 0 {
		return ""
	}
	name, ok := call.Args[0].(*ast.BasicLit)
	if !ok {
		return ""
	}
	resource, _ := strconv.Unquote(name.Value) // It compiles, so it is a string.
	return resource
}

// add enters what a node defines, and reports whether declarations may lie in the node.
func (all names) add(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.FuncDecl:
		all[n.Name.Name] = n
		return n.Type.Results != nil && isList(n.Type.Results.List[0].Type, "Declaration")
	case *ast.ValueSpec:
		for _, name := range n.Names {
			all[name.Name] = n
		}
	case *ast.AssignStmt:
		for _, left := range n.Lhs {
			if name, ok := left.(*ast.Ident); ok {
				all[name.Name] = n
			}
		}
	}
	return true
}

func isList(e ast.Expr, of string) bool {
	list, ok := e.(*ast.ArrayType)
	return ok && fmt.Sprint(list.Elt) == of
}

// write writes the words of a node, and of each definition that it leads to.
func (all names) write(w io.Writer, node ast.Node, seen map[string]bool) {
	for n := range ast.Preorder(node) {
		switch n := n.(type) {
		case *ast.BasicLit:
			fmt.Fprintln(w, n.Value)
		case *ast.BinaryExpr:
			fmt.Fprintln(w, n.Op)
		case *ast.UnaryExpr:
			fmt.Fprintln(w, n.Op)
		case *ast.Ident:
			if fmt.Fprintln(w, n.Name); all[n.Name] != nil && !seen[n.Name] {
				seen[n.Name] = true
				all.write(w, all[n.Name], seen)
			}
		}
	}
}
