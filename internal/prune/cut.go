package prune

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"golang.org/x/tools/go/packages"
)

// A cutter finds the parts of one file, and what each needs.
type cutter struct {
	*Source

	pkg        *packages.Package
	file       *file
	uses, defs map[*ast.Ident]types.Object
	// typed has the resource of each of the package's types that is one.
	typed map[string]string
	// imported has the path of each import, by its name in the file.
	imported map[string]string
}

func (c cutter) local(id string) name { return name{in: c.pkg.PkgPath, id: id} }

// importOf names an import of this file.
func (c cutter) importOf(id string) name { return c.local(c.file.path + " " + id) }

func (c cutter) cut(tree *ast.File) {
	for _, spec := range tree.Imports {
		c.cutImport(spec)
	}
	for _, decl := range tree.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			c.add(c.function(decl), decl, decl.Doc, c.within(decl))
		case *ast.GenDecl:
			if decl.Tok != token.IMPORT {
				c.add(&part{names: c.declared(decl)}, decl, decl.Doc, c.within(decl))
			}
		}
	}
}

func (c cutter) cutImport(spec *ast.ImportSpec) {
	path, _ := strconv.Unquote(spec.Path.Value) // It was parsed.
	id := c.pkg.Imports[path].Name
	if spec.Name != nil {
		id = spec.Name.Name
	}
	p := &part{names: []name{c.importOf(id)}, needs: []name{{in: path}}}
	if id == "_" {
		p.names = []name{c.local("")}
	}
	c.imported[id], c.file.imports[path] = path, append(c.file.imports[path], p)
	// Go takes a bare "import ()", but no bare "import".
	from := spec.Pos()
	if line := c.positions.File(from).LineStart(c.positions.Position(from).Line); c.file.text[c.offset(line)] == 'i' {
		from = line
	}
	c.place(p, from, spec.End())
}

// function keeps a method with its type, as an assertion may ask for it while the program runs.
func (c cutter) function(decl *ast.FuncDecl) *part {
	switch receiver := receiverOf(decl); {
	case isRegistration(receiver):
		return &part{names: []name{{in: ofMethods, id: decl.Name.Name}}, gate: c.local(receiver)}
	case receiver != "":
		return &part{names: []name{c.local(receiver)}}
	case decl.Name.Name == "init":
		return &part{names: []name{c.local("")}}
	}
	return &part{names: []name{c.local(decl.Name.Name)}}
}

// receiverOf returns the name of a method's type, or "" for a function.
func receiverOf(decl *ast.FuncDecl) string {
	if decl.Recv != nil {
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if id, ok := node.(*ast.Ident); ok {
				return id.Name
			}
		}
	}
	return ""
}

// declared returns the names of a group of types, constants or variables. One that
// calls a function as the program starts stays for as long as its package does.
func (c cutter) declared(decl *ast.GenDecl) (names []name) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, c.local(spec.Name.Name))
		case *ast.ValueSpec:
			for _, id := range spec.Names {
				if id.Name != "_" {
					names = append(names, c.local(id.Name))
				}
			}
			if decl.Tok == token.VAR && c.calls(spec) {
				names = append(names, c.local(""))
			}
		}
	}
	return names
}

func (c cutter) calls(spec *ast.ValueSpec) (found bool) {
	ast.Inspect(spec, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			found = found || !c.onlyMakes(node)
		}
		return true
	})
	return found
}

// onlyMakes reports whether a call is new(T) or (*T)(nil), as in an assertion that T has some methods.
func (c cutter) onlyMakes(call *ast.CallExpr) bool {
	callee := ast.Unparen(call.Fun)
	if pointer, ok := callee.(*ast.StarExpr); ok {
		callee = pointer.X
	}
	id, _ := callee.(*ast.Ident)
	_, isType := c.uses[id].(*types.TypeName)
	return isType || c.uses[id] == types.Universe.Lookup("new")
}

// add makes a part of a node. Those of inner become parts of their own, which it doesn't need.
func (c cutter) add(p *part, node ast.Node, doc *ast.CommentGroup, inner map[ast.Node]*part) {
	p.needs = append(p.needs, c.local(""))
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		if own := inner[n]; own != nil {
			c.add(own, n, nil, nil)
			return false
		}
		p.needs = append(p.needs, c.needsOf(n)...)
		selector, isSelector := n.(*ast.SelectorExpr)
		if isSelector {
			ast.Inspect(selector.X, visit)
		}
		return !isSelector
	}
	ast.Inspect(node, visit)

	from, to := node.Pos(), node.End()
	if doc != nil { // It may hold a directive.
		from = doc.Pos()
	}
	if end := c.offset(to); end < len(c.file.text) && c.file.text[end] == ',' {
		to++
	}
	c.place(p, from, to)
}

// needsOf returns what a node needs by itself. Where types don't tell, names do.
func (c cutter) needsOf(node ast.Node) (needs []name) {
	switch node := node.(type) {
	case *ast.Ident:
		object := c.uses[node]
		if (object == nil && c.defs[node] == nil) || (object != nil && object.Pkg() != nil && object.Parent() == object.Pkg().Scope()) {
			return []name{c.local(node.Name)}
		}
	case *ast.SelectorExpr:
		if qualifier, ok := node.X.(*ast.Ident); ok && c.isImport(qualifier) {
			return []name{c.importOf(qualifier.Name), {in: c.imported[qualifier.Name], id: node.Sel.Name}}
		}
		return memberNeeds(c.uses[node.Sel])
	case *ast.InterfaceType:
		for _, method := range node.Methods.List {
			for _, id := range method.Names {
				needs = append(needs, name{in: ofMethods, id: id.Name})
			}
		}
	case *ast.BasicLit:
		if resource := textOf(node); resource != "" && !isPruned(c.pkg) {
			return []name{{in: ofResources, id: resource}}
		}
	}
	return needs
}

func (c cutter) isImport(id *ast.Ident) bool {
	_, isPackage := c.uses[id].(*types.PkgName)
	return c.imported[id.Name] != "" && (isPackage || c.uses[id] == nil)
}

// place enters a part. All of our own code is kept.
func (c cutter) place(p *part, from, to token.Pos) {
	if p.from, p.to = c.offset(from), c.offset(to); !isPruned(c.pkg) {
		p.names, p.gate = []name{c.local("")}, name{}
	}
	c.file.parts = append(c.file.parts, p)
	for _, n := range p.names {
		c.parts[n] = append(c.parts[n], p)
	}
	if p.gate != (name{}) {
		c.parts[p.gate] = append(c.parts[p.gate], p)
	}
}

func (c cutter) offset(at token.Pos) int { return c.positions.File(at).Offset(at) }

// textOf returns the value of a string literal, or "" for any other node.
func textOf(node ast.Node) (text string) {
	if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		text, _ = strconv.Unquote(literal.Value) // It was parsed.
	}
	return text
}
