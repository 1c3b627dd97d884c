package composition

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"text/template/parse"
)

const (
	// maxWork limits the bytes and nodes of all variants of one template.
	maxWork = 64 << 20
	// maxChoices limits the conditions that lead to a branch, added up over all branches.
	maxChoices = 1 << 20
	// maxCalls limits how deeply definitions are followed into each other.
	maxCalls = 16
)

var errTooLarge = errors.New("its template has too many branches for its size")

// A choice tells, for some of a template's if, with and range, whether to take the body or the else.
type choice map[*parse.BranchNode]bool

// eachVariant writes a template's text in enough ways to show each branch twice: with all other
// conditions true, and with all others false. The body of a range is written once.
func eachVariant(tree *parse.Tree, defined map[string]*parse.Tree, read func(output) error) error {
	e := explorer{defined: defined, entered: map[*parse.ListNode]bool{}, choices: []choice{{}}}
	if e.explore(tree.Root, choice{}); e.size > maxChoices {
		return errTooLarge
	}
	work := 0
	for _, forced := range e.choices {
		for _, others := range []bool{true, false} {
			w := writer{defined: defined, forced: forced, others: others, alike: map[string]bool{}, work: &work, out: output{names: map[int]string{}}}
			for branch, taken := range forced {
				condition, negated := conditionOf(branch)
				work += len(condition)
				w.alike[condition] = w.alike[condition] || taken != negated
			}
			if w.list(tree.Root); work > maxWork {
				return errTooLarge
			}
			if err := read(w.out); err != nil {
				return err
			}
		}
	}
	return nil
}

// An explorer finds the choices that lead to each branch.
type explorer struct {
	defined map[string]*parse.Tree
	entered map[*parse.ListNode]bool
	choices []choice
	size    int
}

func (e *explorer) explore(list *parse.ListNode, way choice) {
	if e.entered[list] {
		return
	}
	e.entered[list] = true
	for _, node := range list.Nodes {
		if call, ok := callOf(node, e.defined); ok {
			e.explore(call.body, way)
		}
		branch := branchOf(node)
		for _, taken := range []bool{true, false} {
			if branch == nil || sideOf(branch, taken) == nil {
				continue
			}
			if e.size += len(way) + 1; e.size > maxChoices {
				return
			}
			further := maps.Clone(way)
			further[branch] = taken
			e.choices = append(e.choices, further)
			e.explore(sideOf(branch, taken), further)
		}
	}
}

func branchOf(node parse.Node) *parse.BranchNode {
	switch node := node.(type) {
	case *parse.IfNode:
		return &node.BranchNode
	case *parse.WithNode:
		return &node.BranchNode
	case *parse.RangeNode:
		return &node.BranchNode
	}
	return nil
}

func sideOf(branch *parse.BranchNode, taken bool) *parse.ListNode {
	if taken {
		return branch.List
	}
	return branch.ElseList
}

// conditionOf returns a text that is equal for branches that ask the same, or the opposite.
func conditionOf(branch *parse.BranchNode) (_ string, negated bool) {
	condition, negated := strings.CutPrefix((&parse.PipeNode{Cmds: branch.Pipe.Cmds}).String(), "not ")
	return strings.Trim(condition, "()"), negated
}

// A call writes the text of a definition.
type call struct {
	body *parse.ListNode
	// indent is added to each line, and newline says that a line break comes first.
	indent  int
	newline bool
}

// callOf reads {{ template "name" }}, and {{ include "name" . }} with or without indent or nindent.
func callOf(node parse.Node, defined map[string]*parse.Tree) (c call, ok bool) {
	name := ""
	switch node := node.(type) {
	case *parse.TemplateNode:
		name = node.Name
	case *parse.ActionNode:
		commands := node.Pipe.Cmds
		if len(node.Pipe.Decl) > 0 || len(commands) > 2 {
			return c, false
		}
		name = textArgument(commands[0], "include")
		if len(commands) == 2 {
			function := functionOf(commands[1])
			width, isNumber := commands[1].Args[len(commands[1].Args)-1].(*parse.NumberNode)
			if !isNumber || (function != "indent" && function != "nindent") || width.Int64 < 0 || width.Int64 > 1000 {
				return c, false
			}
			c.indent, c.newline = int(width.Int64), function == "nindent"
		}
	}
	if name == "" || defined[name] == nil {
		return c, false
	}
	c.body = defined[name].Root
	return c, true
}

func functionOf(command *parse.CommandNode) string {
	if function, ok := command.Args[0].(*parse.IdentifierNode); ok {
		return function.Ident
	}
	return ""
}

// textArgument returns the first argument of a command that calls a function, if that is a literal text.
func textArgument(command *parse.CommandNode, function string) string {
	if functionOf(command) != function || len(command.Args) < 2 {
		return ""
	}
	if text, ok := command.Args[1].(*parse.StringNode); ok {
		return text.Text
	}
	return ""
}

// A writer writes one variant.
type writer struct {
	defined map[string]*parse.Tree
	// A branch is taken as forced has it, else as alike has its condition, else if others is true.
	forced choice
	alike  map[string]bool
	others bool

	out           output
	indent, calls int
	work          *int
}

func (w *writer) list(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		const nodeWork = 16
		if *w.work += nodeWork; *w.work > maxWork {
			return
		}
		w.node(node)
	}
}

func (w *writer) node(node parse.Node) {
	at := int(node.Position())
	if branch := branchOf(node); branch != nil {
		w.list(sideOf(branch, w.takes(branch)))
		return
	}
	if c, ok := callOf(node, w.defined); ok && w.calls < maxCalls {
		if c.newline {
			w.put('\n', at)
		}
		w.pad(c.indent, at)
		w.indent, w.calls = w.indent+c.indent, w.calls+1
		w.list(c.body)
		w.indent, w.calls = w.indent-c.indent, w.calls-1
		return
	}
	switch node := node.(type) {
	case *parse.TextNode:
		for i, b := range node.Text {
			w.put(b, at+i)
		}
	case *parse.TemplateNode:
		w.put(valueMark, at)
	case *parse.ActionNode:
		w.action(node.Pipe, at)
	}
}

func (w *writer) takes(branch *parse.BranchNode) bool {
	if taken, isForced := w.forced[branch]; isForced {
		return taken
	}
	condition, negated := conditionOf(branch)
	*w.work += len(condition)
	if holds, isAlike := w.alike[condition]; isAlike {
		return holds != negated
	}
	return w.others != negated
}

func (w *writer) action(pipe *parse.PipeNode, at int) {
	*w.work += len(pipe.Cmds)
	switch last := pipe.Cmds[len(pipe.Cmds)-1]; {
	case len(pipe.Decl) > 0:
	case functionOf(last) == "setResourceNameAnnotation":
		w.out.names[at] = textArgument(last, "setResourceNameAnnotation")
		w.put(nameMark, at)
	case slices.ContainsFunc(pipe.Cmds, func(command *parse.CommandNode) bool { return functionOf(command) == "nindent" }):
		w.put(linesMark, at)
	default:
		w.put(valueMark, at)
	}
}

func (w *writer) put(b byte, origin int) {
	if *w.work++; *w.work > maxWork {
		return
	}
	if w.out.add(b, origin); b == '\n' {
		w.pad(w.indent, origin)
	}
}

func (w *writer) pad(width, origin int) {
	for range width {
		w.put(' ', origin)
	}
}
