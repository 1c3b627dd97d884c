package unknown

import (
	"regexp"
	"strings"
)

// variable matches the start of a substitution: a name, or # and a name for its length, and then
// the end or an operator of Flux's. Terraform's ${var.name} and the like are no match.
var variable = regexp.MustCompile(`\$+\{#?[A-Za-z_]\w*(\}|[:=\-,^#%/+?][^}]*\})`)

// HasVariable reports whether a text holds a variable that Flux would substitute, in any of
// its forms, such as ${VAR} or ${VAR:=default}. The escape $${VAR} is none.
func HasVariable(text string) bool {
	for strings.Contains(text, "${") {
		at := variable.FindStringIndex(text)
		if at == nil {
			return false
		}
		// Each $$ stands for one $.
		dollars := strings.IndexByte(text[at[0]:], '{')
		if dollars%2 == 1 {
			return true
		}
		text = text[at[0]+dollars:]
	}
	return false
}
