package derive

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/providerazure/provider-azure/internal/model/values"
)

var (
	importLine = regexp.MustCompile(`(?m)^terraform import\s+\S+\s+(\S.*)$`)
	codeBlock  = regexp.MustCompile("(?s)```(?:hcl|terraform)\\s*\n(.*?)```")
)

// A page holds the facts of a resource's page in azurerm's docs.
type page struct {
	// imports are the IDs of its import lines.
	imports []string
	// wires are what its examples fill the resource's arguments from, by path.
	wires map[string][]wire
}

// A wire is an attribute of another resource.
type wire struct{ resource, attribute string }

func readPage(docs fs.FS, resource string) (page, error) {
	p := page{wires: map[string][]wire{}}
	text, err := fs.ReadFile(docs, strings.TrimPrefix(resource, "azurerm_")+".html.markdown")
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil
	}
	if err != nil {
		return p, fmt.Errorf("cannot read azurerm's page on %s: %w", resource, err)
	}
	for _, line := range importLine.FindAllSubmatch(text, -1) {
		p.imports = append(p.imports, strings.Trim(string(line[1]), "\"', \r"))
	}
	for _, code := range codeBlock.FindAllSubmatch(text, -1) {
		file, faults := hclsyntax.ParseConfig(code[1], resource, hcl.InitialPos)
		body, ok := file.Body.(*hclsyntax.Body)
		if faults.HasErrors() || !ok {
			continue // A fragment is no evidence.
		}
		for _, block := range body.Blocks {
			if block.Type == "resource" && len(block.Labels) > 0 && block.Labels[0] == resource {
				p.addWires(block.Body, "")
			}
		}
	}
	return p, nil
}

func (p page) addWires(body *hclsyntax.Body, at string) {
	for name, attribute := range body.Attributes {
		expressions := []hclsyntax.Expression{attribute.Expr}
		if list, ok := attribute.Expr.(*hclsyntax.TupleConsExpr); ok {
			expressions = list.Exprs
		}
		path := values.Join(at, name)
		for _, expression := range expressions {
			if w, ok := wireOf(expression); ok && !slices.Contains(p.wires[path], w) {
				p.wires[path] = append(p.wires[path], w)
			}
		}
	}
	for _, block := range body.Blocks {
		p.addWires(block.Body, values.Join(at, block.Type))
	}
}

// wireOf reads an expression of the form azurerm_resource.label.attribute.
func wireOf(expression hclsyntax.Expression) (wire, bool) {
	e, ok := expression.(*hclsyntax.ScopeTraversalExpr)
	if !ok || len(e.Traversal) != 3 || !strings.HasPrefix(e.Traversal.RootName(), "azurerm_") {
		return wire{}, false
	}
	attribute, ok := e.Traversal[2].(hcl.TraverseAttr)
	return wire{e.Traversal.RootName(), attribute.Name}, ok
}
