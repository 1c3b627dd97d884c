package meaning

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// lostLink follows the text of a link that was left out, as it led into Terraform's docs.
const lostLink = "\x00"

// plain returns a paragraph as one line of text. Code keeps its backticks, and a
// link's address follows it in parentheses.
func plain(paragraph ast.Node, source []byte) string {
	return strings.Join(strings.Fields(inlines(paragraph, source)), " ")
}

func inlines(parent ast.Node, source []byte) string {
	var out strings.Builder
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			value := n.Value(source)
			if !n.IsRaw() {
				value = util.ResolveEntityNames(util.UnescapePunctuations(value))
			}
			out.Write(value)
			if n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte(' ')
			}
		case *ast.CodeSpan:
			out.WriteString("`" + inlines(n, source) + "`")
		case *ast.AutoLink:
			out.Write(n.URL(source))
		case *ast.Link:
			out.WriteString(link(inlines(n, source), string(n.Destination)))
		case *ast.RawHTML: // Mostly a placeholder, such as <name>.
			if tag := string(n.Segments.Value(source)); strings.HasPrefix(tag, "<br") || strings.HasPrefix(tag, "<!--") {
				out.WriteByte(' ')
			} else {
				out.WriteString(tag)
			}
		default:
			out.WriteString(inlines(n, source))
		}
	}
	return out.String()
}

func link(label, address string) string {
	switch {
	case !strings.HasPrefix(address, "http"), strings.Contains(address, "terraform"), strings.Contains(address, "hashicorp"):
		return label + lostLink
	case label == address:
		return address
	}
	return label + " (" + address + ")"
}
