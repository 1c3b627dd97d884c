package composition

import (
	"bytes"
	"fmt"
	"regexp"
)

// Marks hold the places of actions in a variant's text. YAML has no use for these characters.
const (
	// valueMark may be a value, a part of one, or whole lines.
	valueMark = 1 + iota
	// linesMark is lines that start after this one.
	linesMark
	// nameMark is the annotation with the resource's name.
	nameMark

	blanks = " \t\r\n\x01\x02\x03"
)

// An output is text that a template has written.
type output struct {
	text []byte
	// origins has the template's offset for each byte. Where two don't follow each other, an action had its say.
	origins []int
	// names has, by the origin of a nameMark, the resource's name if that is a literal.
	names map[int]string
}

func (o *output) add(b byte, origin int) {
	o.text, o.origins = append(o.text, b), append(o.origins, origin)
}

// documents cuts the text at each line of ---, which it leaves out.
func (o *output) documents() (all []output) {
	start, at := 0, 0
	cut := func(next int) {
		all, start = append(all, output{o.text[start:at], o.origins[start:at], o.names}), next
	}
	for line := range bytes.Lines(o.text) {
		// An action that writes whole documents may stand right before it.
		if bytes.HasPrefix(bytes.TrimLeft(line, "\x01\x02"), []byte("---")) {
			cut(at + len(line))
		}
		at += len(line)
	}
	cut(at)
	return all
}

// finished matches a line to which an action can add nothing but further lines.
var finished = regexp.MustCompile(`(^\s*(- +)*[^\s:]+:|["'\]}|>])$`)

// asYAML replaces each mark with a word if it is within a value or key, and else with a space.
// What an action adds to a map or a list is so left out.
func (o *output) asYAML() output {
	filled, at := output{names: o.names}, 0
	for line := range bytes.Lines(o.text) {
		content := bytes.TrimRight(line, blanks)
		isFinished := len(content) == 0 || (bytes.IndexByte(line[len(content):], valueMark) >= 0 && finished.Match(content) && line[len(content)] != ' ')
		for i, b := range line {
			origin := o.origins[at+i]
			switch {
			case b < valueMark || b > nameMark:
				filled.add(b, origin)
			case b != valueMark || (isFinished && i >= len(content)):
				filled.add(' ', origin)
			default:
				for _, letter := range fmt.Appendf(nil, "action%d", origin) {
					filled.add(letter, origin)
				}
			}
		}
		at += len(line)
	}
	return filled
}

// isVerbatim reports whether a stretch of the text is one stretch of the template.
func (o *output) isVerbatim(start, end int) bool {
	for i := start + 1; i < end; i++ {
		if o.origins[i] != o.origins[i-1]+1 {
			return false
		}
	}
	return true
}
