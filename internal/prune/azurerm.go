package prune

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"
)

// This file has all that the pruner knows of azurerm's layout. A form that it doesn't
// recognise is kept whole, so a new azurerm can make a binary larger, but not wrong.

const clientsPackage = Azurerm + "/internal/clients"

// isRegistration reports whether a type lists what a service offers. Only such methods
// of it are kept as some code that is left calls, or names in an interface.
func isRegistration(typeName string) bool {
	return typeName == "Registration" || typeName == "autoRegistration"
}

func clientField(id string) name { return name{in: clientsPackage, id: "." + id} }

// memberNeeds returns what selecting a field or a method needs.
func memberNeeds(member types.Object) []name {
	switch member := member.(type) {
	case *types.Var:
		if member.Pkg() != nil && member.Pkg().Path() == clientsPackage {
			return []name{clientField(member.Name())}
		}
	case *types.Func:
		return []name{{in: ofMethods, id: member.Name()}}
	}
	return nil
}

// within returns the nodes of a declaration that are parts of their own.
func (c cutter) within(decl ast.Decl) map[ast.Node]*part {
	if c.pkg.PkgPath == clientsPackage {
		return c.serviceClients(decl)
	}
	if method, ok := decl.(*ast.FuncDecl); ok && isRegistration(receiverOf(method)) && strings.HasSuffix(method.Name.Name, "Resources") {
		return c.listedResources(method)
	}
	return nil
}

// serviceClients finds the fields of clients.Client that point to a service's client, and
// the statements that set them. Both have one name, so no field stays that nothing sets.
func (c cutter) serviceClients(decl ast.Decl) map[ast.Node]*part {
	found := map[ast.Node]*part{}
	for node := range ast.Preorder(decl) {
		switch node := node.(type) {
		case *ast.StructType:
			for _, field := range node.Fields.List {
				if len(field.Names) == 1 && isServiceClient(field.Type) {
					found[field] = &part{names: []name{clientField(field.Names[0].Name)}}
				}
			}
		case *ast.FuncDecl:
			for _, statement := range node.Body.List {
				if field := c.fieldBuiltBy(statement); field != "" {
					found[statement] = &part{names: []name{clientField(field)}}
				}
			}
		}
	}
	return found
}

// isServiceClient reports whether a type has the form *service.Client.
func isServiceClient(typ ast.Expr) bool {
	pointer, ok := typ.(*ast.StarExpr)
	if !ok {
		return false
	}
	named, ok := pointer.X.(*ast.SelectorExpr)
	return ok && strings.HasSuffix(named.Sel.Name, "Client")
}

// fieldBuiltBy returns F for "client.F, err = service.NewClient(o)", which may begin an
// if statement, and "" for any other statement.
func (c cutter) fieldBuiltBy(statement ast.Stmt) string {
	if check, ok := statement.(*ast.IfStmt); ok && check.Else == nil {
		statement = check.Init
	}
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok {
		return ""
	}
	field, isField := assignment.Lhs[0].(*ast.SelectorExpr)
	call, isCall := assignment.Rhs[0].(*ast.CallExpr)
	if !isField || !isCall || len(memberNeeds(c.uses[field.Sel])) == 0 {
		return ""
	}
	if callee, ok := call.Fun.(*ast.SelectorExpr); !ok || !strings.HasPrefix(callee.Sel.Name, "New") {
		return ""
	}
	return field.Sel.Name
}

// listedResources finds the entries of a service's lists of resources. Each is kept if
// our code has its resource's name in a string.
func (c cutter) listedResources(method *ast.FuncDecl) map[ast.Node]*part {
	found := map[ast.Node]*part{}
	for node := range ast.Preorder(method) {
		list, ok := node.(*ast.CompositeLit)
		if !ok {
			continue
		}
		for _, entry := range list.Elts {
			if resource := c.resourceOf(entry); resource != "" {
				found[entry] = &part{names: []name{{in: ofResources, id: resource}}, gate: c.local(receiverOf(method))}
			}
		}
	}
	return found
}

// resourceOf names the resource of `"azurerm_x": resourceX()` or of `XResource{}`.
func (c cutter) resourceOf(entry ast.Expr) string {
	switch entry := entry.(type) {
	case *ast.KeyValueExpr:
		return textOf(entry.Key)
	case *ast.CompositeLit:
		if typ, ok := entry.Type.(*ast.Ident); ok {
			return c.typed[typ.Name]
		}
	}
	return ""
}

// typedResources returns, for each type whose ResourceType only returns a string, that string.
func typedResources(trees []*ast.File) map[string]string {
	typed := map[string]string{}
	for _, tree := range trees {
		for _, decl := range tree.Decls {
			method, ok := decl.(*ast.FuncDecl)
			if !ok || method.Name.Name != "ResourceType" || len(method.Body.List) != 1 {
				continue
			}
			if only, ok := method.Body.List[0].(*ast.ReturnStmt); ok && len(only.Results) == 1 {
				typed[receiverOf(method)] = textOf(only.Results[0])
			}
		}
	}
	return typed
}

// recaser knows the ID formats of those of Azure's SDK packages that are linked.
const recaser = "github.com/hashicorp/go-azure-helpers/resourcemanager/recaser"

// refuseRegistries fails if what is left would behave differently for lack of the rest.
func refuseRegistries(needed map[name]bool) error {
	for n := range needed {
		if n.in == recaser && n.id != "" && !strings.HasPrefix(n.id, "Register") {
			return fmt.Errorf("it calls recaser.%s, whose answer depends on which services are linked", n.id)
		}
	}
	return nil
}
