package plan

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/xpazure/console"
)

const (
	// maxComment is a little under the 65,536 characters that a comment may have on GitHub.
	maxComment = 60_000
	// maxLine cuts a long value, so that one can't crowd out all other objects.
	maxLine = 1_000
)

var (
	backticks    = regexp.MustCompile("`+")
	indentedSign = regexp.MustCompile(`^ {4}([-+~]) `)
)

// Markdown writes the report as a comment for a pull request. All that comes from a manifest, the cluster or
// Azure stands in a code block, where it is no link, mention or markup. What destroys data comes first.
func (r Report) Markdown(out io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "### %s\n", r.headline())
	if r.Destroys > 0 {
		fmt.Fprintf(&b, "\n> [!CAUTION]\n> %s\n", r.caution())
	}
	room, omitted := maxComment, 0
	section := func(title string, folded bool, texts []string) {
		var body strings.Builder
		for _, text := range texts {
			// A fence may grow as long as the longest line.
			if body.Len()+len(text)+2*maxLine > room {
				omitted++
				continue
			}
			body.WriteString(text)
		}
		if body.Len() == 0 {
			return
		}
		layout, start := "\n**%s**\n\n%s", b.Len()
		if folded {
			layout = "\n<details><summary>%s</summary>\n\n%s\n</details>\n"
		}
		fmt.Fprintf(&b, layout, title, fenced(body.String()))
		room -= b.Len() - start
	}
	section("Destroys data", false, r.texts(func(item Item) bool { return item.Destroys }))
	section("Cannot be planned", false, r.texts(func(item Item) bool { return !item.Destroys && item.Action == Fail }))
	var notes []string
	for _, note := range r.Notes {
		notes = append(notes, forDiff("# "+console.Printable(note)+"\n"))
	}
	section("Notes", false, notes)
	section("Changes", false, r.texts(func(item Item) bool { return !item.Destroys && item.Action != Fail && !item.isQuiet() }))
	section("Unchanged, as far as is known", true, r.texts(func(item Item) bool { return item.isQuiet() && item.hasMoreToSay() }))
	if omitted > 0 {
		fmt.Fprintf(&b, "\nA comment has no room for %d more. The text and JSON formats have all.\n", omitted)
	}
	_, err := io.WriteString(out, b.String())
	return err
}

// isQuiet reports whether the apply is not known to ask anything of an item's resource.
func (item Item) isQuiet() bool {
	return !item.Destroys && (item.Action == None || (item.Action == Unknown && !slices.ContainsFunc(item.Changes, func(c Change) bool { return !c.Doubtful })))
}

func (r Report) texts(chosen func(Item) bool) (texts []string) {
	for _, item := range r.Items {
		if chosen(item) {
			var text strings.Builder
			item.print(console.NewPrinter(&text))
			texts = append(texts, forDiff(text.String()))
		}
	}
	return texts
}

// forDiff cuts long lines, and moves each sign to the start of its line, where it gives the colour.
func forDiff(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if len(line) > maxLine {
			line = strings.ToValidUTF8(line[:maxLine-4], "") + "...\n"
		}
		line = indentedSign.ReplaceAllString(line, "$1     ")
		if rest, isUpdate := strings.CutPrefix(line, "~"); isUpdate {
			line = "!" + rest
		}
		b.WriteString(line)
	}
	return b.String()
}

// fenced makes a code block whose fence is longer than any run of backticks in it.
func fenced(text string) string {
	length := 3
	for _, run := range backticks.FindAllString(text, -1) {
		length = max(length, len(run)+1)
	}
	fence := strings.Repeat("`", length)
	return fence + "diff\n" + text + fence + "\n"
}
