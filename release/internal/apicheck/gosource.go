package apicheck

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A goAPI is what a module declares. It comes from the syntax alone, so reading
// it takes neither the module's dependencies nor a build.
type goAPI struct {
	// exported has the names of each package that others can import.
	exported     map[string][]string
	declarations map[goName]goDeclaration
	// aliases has those that stand for a plain name.
	aliases map[goName]goName
}

// A goName is an identifier with the import path of its package.
type goName struct{ pkg, name string }

// A goDeclaration has its own text under "", and each exported field's or method's under ".Name".
type goDeclaration map[string]goText

// A goText is a piece of source, taken apart into the names in it and the rest.
type goText struct {
	source, shape string
	names         []goName
}

// resolve follows the aliases that lead to a declaration of the module.
func (api goAPI) resolve(name goName) goName {
	for range len(api.aliases) { // A cycle must end too.
		target, ok := api.aliases[name]
		if !ok || api.declarations[target] == nil {
			break
		}
		name = target
	}
	return name
}

func parseGo(module string, files map[string][]byte) (goAPI, error) {
	api := goAPI{exported: map[string][]string{}, declarations: map[goName]goDeclaration{}, aliases: map[goName]goName{}}
	for name, content := range files {
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
			continue
		}
		syntax, err := parser.ParseFile(token.NewFileSet(), name, content, parser.SkipObjectResolution)
		if err != nil {
			return goAPI{}, fmt.Errorf("cannot read %s: %w", name, err)
		}
		f := goFile{api: api, pkg: module + strings.TrimPrefix(path.Dir(name), GoDir), imports: importsOf(syntax)}
		for _, d := range syntax.Decls {
			f.add(d)
		}
	}
	for id := range api.declarations {
		if token.IsExported(id.name) && !slices.Contains(strings.Split(id.pkg, "/"), "internal") {
			api.exported[id.pkg] = append(api.exported[id.pkg], id.name)
		}
	}
	return api, nil
}

func importsOf(file *ast.File) map[string]string {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		pkg := strings.Trim(spec.Path.Value, `"`)
		if spec.Name != nil {
			imports[spec.Name.Name] = pkg
		} else {
			imports[path.Base(pkg)] = pkg
		}
	}
	return imports
}

// A goFile adds its declarations to an API.
type goFile struct {
	api     goAPI
	pkg     string
	imports map[string]string
}

func (f goFile) add(d ast.Decl) {
	switch d := d.(type) {
	case *ast.FuncDecl:
		if d.Recv == nil {
			f.note(d.Name.Name, "", signature(d.Type))
		} else if receiver := d.Recv.List[0].Type; d.Name.IsExported() {
			_, pointer := receiver.(*ast.StarExpr)
			text := signature(d.Type)
			if pointer {
				text = "(*) " + text
			}
			f.note(baseName(receiver), "."+d.Name.Name, text)
		}
	case *ast.GenDecl:
		for i, spec := range d.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				f.addType(spec)
			case *ast.ValueSpec:
				f.addValues(d.Tok, i, spec)
			}
		}
	}
}

func (f goFile) addType(spec *ast.TypeSpec) {
	name, header := spec.Name.Name, "type"+typeParameters(spec.TypeParams)+" "
	if spec.Assign.IsValid() {
		if target := f.text(types.ExprString(spec.Type)); target.shape == placeholder {
			f.api.aliases[goName{f.pkg, name}] = target.names[0]
		}
		header += "= "
	}
	s, ok := spec.Type.(*ast.StructType)
	if !ok {
		f.note(name, "", header+types.ExprString(spec.Type))
		return
	}
	f.note(name, "", header+"struct")
	for _, field := range s.Fields.List {
		text := types.ExprString(field.Type)
		if field.Tag != nil {
			text += " " + field.Tag.Value
		}
		if field.Names == nil {
			f.note(name, "."+baseName(field.Type), "embedded "+text)
		}
		for _, id := range field.Names {
			if id.IsExported() {
				f.note(name, "."+id.Name, text)
			}
		}
	}
}

// addValues adds the constants or variables at one position in their group.
func (f goFile) addValues(keyword token.Token, position int, spec *ast.ValueSpec) {
	for i, id := range spec.Names {
		text := keyword.String()
		if spec.Type != nil {
			text += " " + types.ExprString(spec.Type)
		}
		if i < len(spec.Values) {
			text += " = " + types.ExprString(spec.Values[i])
		} else if keyword == token.CONST {
			text += fmt.Sprintf(" at iota %d", position)
		}
		f.note(id.Name, "", text)
	}
}

func (f goFile) note(name, member, source string) {
	id := goName{f.pkg, name}
	if f.api.declarations[id] == nil {
		f.api.declarations[id] = goDeclaration{}
	}
	f.api.declarations[id][member] = f.text(source)
}

// placeholder stands for a name in a shape.
const placeholder = "·"

// literalOrName matches a quoted text, or an exported name with its qualifier.
var literalOrName = regexp.MustCompile("`[^`]*`" + `|"(?:[^"\\]|\\.)*"|\b(?:\w+\.)?[A-Z]\w*`)

func (f goFile) text(source string) goText {
	text := goText{source: source}
	text.shape = literalOrName.ReplaceAllStringFunc(source, func(match string) string {
		if match[0] == '"' || match[0] == '`' {
			return match
		}
		id := goName{f.pkg, match}
		if qualifier, name, ok := strings.Cut(match, "."); ok {
			id = goName{cmp.Or(f.imports[qualifier], qualifier), name}
		}
		text.names = append(text.names, id)
		return placeholder
	})
	return text
}

// signature leaves out the names of the parameters, on which no caller depends.
func signature(fn *ast.FuncType) string {
	return strings.TrimSuffix(fmt.Sprintf("func%s(%s) (%s)", typeParameters(fn.TypeParams), typesOf(fn.Params), typesOf(fn.Results)), " ()")
}

func typeParameters(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	return "[" + typesOf(list) + "]"
}

func typesOf(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	var all []string
	for _, field := range list.List {
		all = append(all, slices.Repeat([]string{types.ExprString(field.Type)}, max(1, len(field.Names)))...)
	}
	return strings.Join(all, ", ")
}

// baseName returns the T of a receiver or embedded field such as *pkg.T[A].
func baseName(typ ast.Expr) string {
	name, _, _ := strings.Cut(types.ExprString(typ), "[")
	return name[strings.LastIndexAny(name, "*.")+1:]
}
