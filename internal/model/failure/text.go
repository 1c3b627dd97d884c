package failure

import (
	"regexp"
	"strings"
)

// maxMessage bounds a message, in bytes, well under what a condition may hold.
const maxMessage = 4096

var (
	lineBreaks = regexp.MustCompile(`\s*[\r\n]\s*`)
	// idDump is how azurerm prints an ID: `Storage Account (Subscription: "s"\nName: "n")`.
	idDump = regexp.MustCompile(`\((?:[\w -]+: "[^"]*"(?:\n| / )?)*?[\w -]+: ("[^"]*")\)`)
	// accountDump is how it prints a storage account's data plane.
	accountDump = regexp.MustCompile(`"?Account \\?"([^"\\]*)\\?" \(IsEdgeZone[^)]*\)"?`)
	// goDump is how it prints a pointer or a nil error.
	goDump    = regexp.MustCompile(`:? ?(?:%!\w\([^)]*\)|<nil>|&\{[^}]*\}|0x[0-9a-f]{6,})`)
	sentences = regexp.MustCompile(`(?s).*?(?:\.\s+|\n\s*|$)`)
)

func oneLine(text string) string {
	text = lineBreaks.ReplaceAllString(strings.TrimSpace(text), "; ")
	if len(text) > maxMessage {
		text = strings.ToValidUTF8(text[:maxMessage], "") + "..."
	}
	return text
}

// Tidy takes Go dumps and advice about Terraform out of one of azurerm's errors.
func Tidy(text string) string {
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
