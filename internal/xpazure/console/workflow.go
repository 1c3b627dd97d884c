package console

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// logCommand starts a command anywhere in a line, for GitHub Actions or Azure Pipelines.
var logCommand = regexp.MustCompile(`(?i)##(vso)?\[`)

// inert puts a space in whatever a pipeline's runner would obey in a line of its log.
func inert(line string) string {
	if strings.Contains(line, "##") {
		line = logCommand.ReplaceAllString(line, "##$1 [")
	}
	// The runner skips white space, and compares texts in a way that ignores invisible characters.
	start := strings.TrimLeftFunc(line, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) || unicode.IsMark(r) })
	if rest, ok := strings.CutPrefix(start, ":"); ok && !strings.HasPrefix(rest, " ") {
		return line[:len(line)-len(rest)] + " " + rest
	}
	return line
}

// An Annotation is a message that GitHub Actions shows with a run, and at a line of a pull request.
type Annotation struct {
	// Level is error, warning or notice.
	Level string
	// File, Line and Title are optional.
	File           string
	Line           int
	Title, Message string
}

var (
	messageEscapes  = strings.NewReplacer("%", "%25")
	propertyEscapes = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// Annotate writes one workflow command, whatever the annotation holds.
func (p Printer) Annotate(a Annotation) {
	var properties []string
	add := func(when bool, name, value string) {
		if when {
			properties = append(properties, name+"="+inert(propertyEscapes.Replace(Printable(value))))
		}
	}
	add(a.File != "", "file", a.File)
	add(a.File != "" && a.Line > 0, "line", fmt.Sprint(a.Line))
	add(a.Title != "", "title", a.Title)
	fmt.Fprintf(p.out, "::%s::%s\n", strings.TrimSpace(a.Level+" "+strings.Join(properties, ",")), messageEscapes.Replace(inert(Printable(a.Message))))
}
