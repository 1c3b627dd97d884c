package tf

import (
	"regexp"
	"strings"
)

var (
	// idDump is how azurerm prints an ID: `Storage Account (Subscription: "s"\nName: "n")`.
	idDump = regexp.MustCompile(`\((?:[\w -]+: "[^"]*"(?:\n| / )?)*?[\w -]+: ("[^"]*")\)`)
	// accountDump is how it prints a storage account's data plane.
	accountDump = regexp.MustCompile(`"?Account \\?"([^"\\]*)\\?" \(IsEdgeZone[^)]*\)"?`)
	// goDump is how it prints a pointer or a nil error.
	goDump    = regexp.MustCompile(`:? ?(?:%!\w\([^)]*\)|<nil>|&\{[^}]*\}|0x[0-9a-f]{6,})`)
	sentences = regexp.MustCompile(`(?s).*?(?:\.\s+|\n\s*|$)`)
)

// Tidy takes Go dumps, echoed replies and advice about Terraform out of one of a provider's errors.
func Tidy(text string) string {
	// A reply that azurerm did not expect is the whole resource, in Azure's terms.
	text, _, _ = strings.Cut(text, ` with response: {"id":`)
	text = accountDump.ReplaceAllString(text, `"$1"`)
	text = goDump.ReplaceAllString(idDump.ReplaceAllString(text, "$1"), "")
	kept := sentences.ReplaceAllStringFunc(text, func(sentence string) string {
		if strings.Contains(strings.ToLower(sentence), "terraform") {
			return ""
		}
		return sentence
	})
	if strings.TrimSpace(kept) == "" {
		kept = text
	}
	return strings.Join(strings.Fields(kept), " ")
}
